//! What the keys and the mouse do in the art editor, and the help that says so.

use glam::{IVec2, UVec2};

use super::drawing::CLEAR;
use super::{ArtEditor, TOOLS, Tool};
use crate::app::editor::document::{Document, Feedback};
use crate::input::{Button, Key, Mouse};

pub const KEYS: [(&str, &str); 23] = [
    ("a stencil", "is rows of letters; each letter is a role"),
    ("a palette", "colours the roles; one that is by hue differs for each sprite"),
    ("click, drag", "use the tool; the right button erases"),
    ("arrows, space", "move the cursor; use the tool there"),
    ("shift-arrows", "draw as the cursor moves"),
    ("p f l", "the tool: pencil, fill, line"),
    ("i", "the tool that picks up a role"),
    ("g", "the tool that shifts a part in this frame, or a lone stencil"),
    ("0 to 9, [ ]", "the role to paint; 0 erases"),
    ("enter", "change that role's colour"),
    ("r", "add a role"),
    ("c", "choose another palette, or edit all of this one"),
    ("m", "mirror it, or paint both halves at once"),
    ("z", "resize it"),
    ("+ -, wheel", "zoom; the middle button, or the cursor, scrolls"),
    ("a x", "add a frame; delete this one"),
    (", .", "the frame before, after; the one before shows as an onion skin"),
    ("tab, d", "the next part; its drawing in this frame"),
    ("s", "poses, their speed, and new parts"),
    ("v", "the preview alone"),
    ("n o", "a new stencil; open another"),
    ("w", "put it in the level"),
    ("esc, b", "back to the level"),
];

impl ArtEditor {
    pub fn keys(&self) -> Vec<(&'static str, &'static str)> {
        if self.shows_only_preview {
            return vec![("v", "back to drawing")];
        }
        let first = match self.tool {
            Tool::Shift => ("arrows", "shift it"),
            Tool::Line if self.stroke.is_some() => ("space", "end the line"),
            _ => ("space", "paint"),
        };
        let tools = TOOLS.into_iter().filter(|(tool, ..)| *tool != self.tool).map(|(_, key, name)| (key, name));
        let frames =
            self.is_figure().then_some([(", .", "frames"), ("tab", "part"), ("s", "poses")]).into_iter().flatten();
        let rest = [
            ("a", "add frame"),
            ("w", "to level"),
            ("u", "undo"),
            ("ctrl-s", "save"),
            ("esc", "back"),
            ("m", "mirror"),
            ("z", "resize"),
        ];
        let last = [("v", "preview"), ("n", "new"), ("o", "open"), ("+ -", "zoom"), ("q", "quit")];
        [("?", "help"), first].into_iter().chain(tools).chain(frames).chain(rest).chain(last).collect()
    }

    pub fn press(&mut self, key: Key, is_shifted: bool, document: &mut Document) -> Feedback {
        let (count, place) =
            (self.paints.roles.len(), self.paints.roles.iter().position(|&role| role == self.role).unwrap_or(0));
        let frames = self.frame.count(document.source());
        match key {
            Key::Left => return self.step_cursor(IVec2::NEG_X, is_shifted, document),
            Key::Right => return self.step_cursor(IVec2::X, is_shifted, document),
            Key::Up => return self.step_cursor(IVec2::NEG_Y, is_shifted, document),
            Key::Down => return self.step_cursor(IVec2::Y, is_shifted, document),
            Key::Char(' ') if self.stroke.is_some() => self.end_drag(document),
            Key::Char(' ') | Key::Delete | Key::Backspace => {
                self.begin(if key == Key::Char(' ') { self.role } else { CLEAR }, document)?;
                if self.tool == Tool::Line {
                    return Ok(Some("move to the line's other end, and press space".to_owned()));
                }
                self.end_drag(document);
            }
            Key::Char(digit @ '0'..='9') => {
                self.role = self.paints.roles.get(digit as usize - '0' as usize).copied().unwrap_or(self.role)
            }
            Key::Char('[') => self.role = self.paints.roles[(place + count - 1) % count],
            Key::Char(']') => self.role = self.paints.roles[(place + 1) % count],
            Key::Char(',' | '<') => self.go_to(self.frame.at((self.frame.index + frames - 1) % frames)),
            Key::Char('.' | '>') => self.go_to(self.frame.at((self.frame.index + 1) % frames)),
            Key::Char('+' | '=') => self.canvas.zoom(1, self.cursor),
            Key::Char('-' | '_') => self.canvas.zoom(-1, self.cursor),
            Key::Char('v') => self.shows_only_preview ^= true,
            Key::Char('x') => {
                document.edit("deleting a frame", |source| self.frame.remove(source))?;
                return Ok(Some("deleted the frame; u brings it back".to_owned()));
            }
            Key::Tab => {
                self.part = (self.part + if is_shifted { self.parts.len() - 1 } else { 1 }) % self.parts.len();
                self.cursor =
                    self.cursor.clamp(self.part().corner(), self.part().corner() + self.part().drawing.size - 1);
            }
            Key::Char(letter) => {
                self.tool = TOOLS.iter().find(|(_, key, _)| key.starts_with(letter)).map_or(self.tool, |tool| tool.0)
            }
            _ => {}
        }
        Ok(None)
    }

    pub fn point(&mut self, action: Mouse, cell: UVec2, document: &mut Document) -> Feedback {
        let at = self.canvas.pixel_at(cell);
        match action {
            Mouse::Press(Button::Middle) => self.pan_anchor = Some(at),
            Mouse::Drag(Button::Middle) => {
                if let Some(pan_anchor) = self.pan_anchor {
                    self.canvas.scroll(pan_anchor - at);
                }
            }
            Mouse::Press(button) if self.canvas.area.locate(cell).is_some() => {
                self.end_drag(document);
                self.cursor = at;
                // To shift a part, one takes hold of it.
                let held =
                    self.parts.iter().rposition(|part| part.role_at(at).is_some()).filter(|_| self.tool == Tool::Shift);
                self.part = held.unwrap_or(self.part);
                return self.begin(if button == Button::Left { self.role } else { CLEAR }, document);
            }
            Mouse::Drag(_) if self.stroke.is_some() => {
                self.cursor = at;
                return self.continue_stroke(document);
            }
            Mouse::Release(_) => self.end_drag(document),
            Mouse::ScrollUp => self.canvas.zoom(1, at),
            Mouse::ScrollDown => self.canvas.zoom(-1, at),
            _ => {}
        }
        Ok(None)
    }
}

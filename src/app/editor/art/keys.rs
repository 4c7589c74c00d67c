//! What the keys and the mouse do in the art editor, and the help that says so.

use glam::{IVec2, UVec2};

use super::drawing::CLEAR;
use super::{ArtEditor, TOOLS, Tool, menus};
use crate::app::editor::document::Document;
use crate::app::editor::layout::Layout;
use crate::app::editor::{Editor, Next, Outcome};
use crate::input::{Button, Event, Key, Mouse};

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
    (", .", "the frame before, after; the one before shows as a ghost"),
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

    fn press(&mut self, key: Key, is_shifted: bool, document: &mut Document) -> Outcome {
        let (count, place) =
            (self.paints.roles.len(), self.paints.roles.iter().position(|&role| role == self.role).unwrap_or(0));
        let frames = self.frame.count(document.source());
        match key {
            Key::Left => return self.step_cursor(IVec2::NEG_X, is_shifted, document),
            Key::Right => return self.step_cursor(IVec2::X, is_shifted, document),
            Key::Up => return self.step_cursor(IVec2::NEG_Y, is_shifted, document),
            Key::Down => return self.step_cursor(IVec2::Y, is_shifted, document),
            Key::Char(' ') if self.stroke.is_some() => self.let_go(document),
            Key::Char(' ') | Key::Delete | Key::Backspace => {
                self.begin(if key == Key::Char(' ') { self.role } else { CLEAR }, document)?;
                if self.tool == Tool::Line {
                    return Ok(Next::Say("move to the line's other end, and press space".to_owned()));
                }
                self.let_go(document);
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
                return Ok(Next::Say("deleted the frame; u brings it back".to_owned()));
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
        Ok(Next::Nothing)
    }

    fn point(&mut self, action: Mouse, cell: UVec2, document: &mut Document) -> Outcome {
        let at = self.canvas.pixel_at(cell);
        match action {
            Mouse::Press(Button::Middle) => self.grip = Some(at),
            Mouse::Drag(Button::Middle) => self.grip.into_iter().for_each(|grip| self.canvas.scroll(grip - at)),
            Mouse::Press(button) if self.canvas.area.locate(cell).is_some() => {
                self.let_go(document);
                self.cursor = at;
                // To shift a part, one takes hold of it.
                let held =
                    self.parts.iter().rposition(|part| part.role_at(at).is_some()).filter(|_| self.tool == Tool::Shift);
                self.part = held.unwrap_or(self.part);
                return self.begin(if button == Button::Left { self.role } else { CLEAR }, document);
            }
            Mouse::Drag(_) if self.stroke.is_some() => {
                self.cursor = at;
                return self.carry_on(document);
            }
            Mouse::Release(_) => self.let_go(document),
            Mouse::ScrollUp => self.canvas.zoom(1, at),
            Mouse::ScrollDown => self.canvas.zoom(-1, at),
            _ => {}
        }
        Ok(Next::Nothing)
    }
}

impl Editor {
    pub(in crate::app::editor) fn take_for_art(&mut self, event: Event) -> Outcome {
        let (layout, document) = (Layout::new(self.screen), &mut self.document);
        let Some(art) = &mut self.art else { return Ok(Next::Nothing) };
        art.arrange(document, layout);
        if let Some(index) =
            art.role_list().take(event, ArtEditor::role_area(layout)).filter(|_| matches!(event, Event::Mouse { .. }))
        {
            let was_chosen = std::mem::replace(&mut art.role, art.paints.roles[index]) == art.role;
            return if was_chosen { art.ask_for_color(document) } else { Ok(Next::Nothing) };
        }
        let (key, held) = match event {
            Event::Key(Key::Shift | Key::Control | Key::Alt, _) => return Ok(Next::Nothing),
            Event::Key(key, held) => (key, held),
            Event::Mouse { action, column, row, .. } if !art.shows_only_preview => {
                return art.point(action, UVec2::new(column, row), document);
            }
            _ => return Ok(Next::Nothing),
        };
        if key == Key::Escape && art.stroke.take().is_some() {
            document.cancel();
            return Ok(Next::Nothing);
        }
        match key {
            Key::Escape if art.shows_only_preview => art.shows_only_preview = false,
            Key::Escape | Key::Char('b') => self.art = None,
            Key::Enter => return art.ask_for_color(document),
            Key::Char('r') => return menus::ask_for_role(),
            Key::Char('c') => return art.ask_for_palette(document),
            Key::Char('m') => return art.ask_to_mirror(),
            Key::Char('z') => return art.ask_for_size(),
            Key::Char('a') => return art.ask_for_frame(),
            Key::Char('d') => return art.ask_for_drawing(document),
            Key::Char('s') => return art.ask_for_pose(document),
            Key::Char('n') => return menus::ask_for_stencil(document),
            Key::Char('o') => return self.list_art(),
            Key::Char('w') => return self.place_art(),
            _ => return art.press(key, held.shift, document),
        }
        Ok(Next::Nothing)
    }
}

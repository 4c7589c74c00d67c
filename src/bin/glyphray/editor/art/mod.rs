//! Editing pixel art: its state, and what the keys and the mouse do.

mod canvas;
mod drawing;
mod figure;
mod menus;
mod paints;
mod preview;

use glyphray::glam::{BVec2, IVec2, UVec2};
use glyphray::{Button, Event, Key, Mouse};

pub use self::figure::Subject;

use self::canvas::Canvas;
use self::drawing::{CLEAR, Drawing};
use self::figure::{Frame, Part};
use self::paints::Paints;
use super::document::Document;
use super::layout::Layout;
use super::source::Address;
use super::{Editor, Next, Outcome};

pub const KEYS: [(&str, &str); 21] = [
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

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Pencil,
    Fill,
    Line,
    Pick,
    Shift,
}

const TOOLS: [(Tool, &str, &str); 5] = [
    (Tool::Pencil, "p", "pencil"),
    (Tool::Fill, "f", "fill"),
    (Tool::Line, "l", "line"),
    (Tool::Pick, "i", "pick"),
    (Tool::Shift, "g", "shift"),
];

/// A drag, or a line that has one end.
struct Stroke {
    start: IVec2,
    last: IVec2,
    role: char,
    /// As it was at the start; for the pencil, as it is so far.
    part: Part,
}

pub struct ArtEditor {
    frame: Frame,
    /// The stencil that a figure was made from, to go back to if that is undone.
    origin: Subject,
    parts: Vec<Part>,
    /// The frame before, if there is another.
    ghost: Vec<Part>,
    part: usize,
    paints: Paints,
    revision: u64,
    canvas: Canvas,
    /// In the figure's pixels.
    cursor: IVec2,
    tool: Tool,
    role: char,
    is_symmetric: bool,
    stroke: Option<Stroke>,
    /// Where the middle button is holding the canvas.
    grip: Option<IVec2>,
    shows_only_preview: bool,
}

impl ArtEditor {
    fn new(document: &Document, subject: Subject) -> Result<Self, String> {
        let frame = Frame { pose: subject.poses(document.source()).swap_remove(0), index: 0, subject: subject.clone() };
        let parts = frame.parts(document.source());
        let paints = Paints::new(document, Paints::address_for(document, &subject, &parts), &subject, &parts);
        let largest =
            (0..parts.len()).max_by_key(|&index| (parts[index].is_shown, parts[index].drawing.size.element_product()));
        let part = largest.ok_or("its rows are at fault; the text of the file has to be mended")?;
        let mut art = Self {
            frame,
            origin: subject,
            cursor: parts[part].corner(),
            parts,
            ghost: Vec::new(),
            part,
            role: paints.roles.get(1).copied().unwrap_or('a'),
            paints,
            revision: 0,
            canvas: Canvas::default(),
            tool: Tool::Pencil,
            is_symmetric: false,
            stroke: None,
            grip: None,
            shows_only_preview: false,
        };
        art.follow(document);
        Ok(art)
    }

    /// Catches up with the document, and returns whether there is still something to draw on.
    pub fn follow(&mut self, document: &Document) -> bool {
        if std::mem::replace(&mut self.revision, document.revision) != document.revision {
            let (source, frame) = (document.source(), &mut self.frame);
            if source.get(&frame.subject.address()).is_none() {
                frame.subject = self.origin.clone();
            }
            frame.pose = Some(frame.subject.poses(source))
                .map(|mut poses| if poses.contains(&frame.pose) { frame.pose.clone() } else { poses.swap_remove(0) })
                .unwrap_or_default();
            let count = frame.count(source);
            frame.index = frame.index.min(count - 1);
            self.ghost = if count > 1 { frame.at((frame.index + count - 1) % count).parts(source) } else { Vec::new() };
            self.parts = frame.parts(source);
            self.part = self.part.min(self.parts.len().saturating_sub(1));
            self.paints = Paints::new(document, self.paints.address.clone(), &frame.subject, &self.parts);
        }
        !self.parts.is_empty()
    }

    fn go_to(&mut self, frame: Frame) {
        (self.frame, self.revision) = (frame, 0);
    }

    fn use_palette(&mut self, address: Address) {
        (self.paints.address, self.revision) = (address, 0);
    }

    fn part(&self) -> &Part {
        &self.parts[self.part]
    }

    fn is_figure(&self) -> bool {
        matches!(self.frame.subject, Subject::Figure(_))
    }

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
        let frames = self.is_figure().then_some([(", .", "frames"), ("tab", "part")]).into_iter().flatten();
        let rest = [
            ("a", "add frame"),
            ("w", "to level"),
            ("u", "undo"),
            ("ctrl-s", "save"),
            ("esc", "back"),
            ("m", "mirror"),
            ("z", "resize"),
        ];
        let last = [("s", "poses"), ("v", "preview"), ("n", "new"), ("o", "open"), ("+ -", "zoom"), ("q", "quit")];
        [("?", "help"), first].into_iter().chain(tools).chain(frames).chain(rest).chain(last).collect()
    }

    fn redraw(&self, document: &mut Document, what: &str, change: impl FnOnce(&Drawing) -> Drawing) -> Outcome {
        let rows = change(&self.part().drawing).quoted_rows();
        document.edit(what, |source| source.set_lines(&self.part().rows, &rows)).map(|()| Next::Nothing)
    }

    fn begin(&mut self, role: char, document: &mut Document) -> Outcome {
        let (part, at) = (self.part().clone(), self.cursor);
        if self.tool == Tool::Pick {
            let seen = self.parts.iter().rev().find_map(|part| part.role_at(at));
            (self.role, self.tool) = (part.role_at(at).or(seen).unwrap_or(CLEAR), Tool::Pencil);
            return Ok(Next::Nothing);
        }
        if self.tool != Tool::Shift
            && self.is_figure()
            && (!part.is_shown || part.drawing.get(at - part.corner()).is_none())
        {
            return Err(format!(
                "`{}` is not there: tab takes another part, z resizes this one, and d shows it",
                part.name
            ));
        }
        self.stroke = Some(Stroke { start: at, last: at, role, part });
        self.carry_on(document)
    }

    /// Shows what the stroke comes to, as far as the cursor.
    fn carry_on(&mut self, document: &mut Document) -> Outcome {
        let is_figure = self.is_figure();
        let Some(stroke) = &mut self.stroke else { return Ok(Next::Nothing) };
        let (mut part, last) = (stroke.part.clone(), std::mem::replace(&mut stroke.last, self.cursor));
        let [start, last, at] = [stroke.start, last, self.cursor].map(|at| at - part.corner());
        for mirror in [BVec2::FALSE, BVec2::new(true, false)].into_iter().take(1 + usize::from(self.is_symmetric)) {
            let [start, last, at] = [start, last, at].map(|at| part.drawing.opposite(at, mirror));
            match self.tool {
                Tool::Pencil => part.drawing.line(last, at, stroke.role),
                Tool::Line => part.drawing.line(start, at, stroke.role),
                Tool::Fill => part.drawing.fill(start, stroke.role),
                Tool::Pick | Tool::Shift => {}
            }
        }
        match self.tool {
            Tool::Pencil => stroke.part = part.clone(),
            Tool::Shift if is_figure && at != start => {
                (part.offset, part.is_shown) = (part.offset + at - start, true);
                return document.try_out(|source| self.frame.set(source, &part)).map(|()| Next::Nothing);
            }
            Tool::Shift => part.drawing = part.drawing.rolled(at - start),
            _ => {}
        }
        document.try_out(|source| source.set_lines(&part.rows, &part.drawing.quoted_rows())).map(|()| Next::Nothing)
    }

    fn end(&mut self, document: &mut Document) {
        self.stroke = None;
        document.settle(TOOLS[self.tool as usize].2);
    }

    fn step_cursor(&mut self, by: IVec2, draws: bool, document: &mut Document) -> Outcome {
        let is_whole = self.stroke.is_none() && (self.tool == Tool::Shift || draws && self.tool == Tool::Pencil);
        if is_whole {
            self.begin(self.role, document)?;
        }
        let (before, [low, high]) = (self.cursor, self.bounds());
        self.cursor = if self.tool == Tool::Shift { self.cursor + by } else { (self.cursor + by).clamp(low, high - 1) };
        let outcome = self.carry_on(document);
        if is_whole {
            self.end(document);
        }
        self.cursor = if self.tool == Tool::Shift { before } else { self.cursor };
        self.canvas.reveal(self.cursor);
        outcome
    }

    /// The corners of the box round all that is shown, and the part in hand.
    fn bounds(&self) -> [IVec2; 2] {
        let parts = self.parts.iter().chain(&self.ghost).filter(|part| part.is_shown).chain([self.part()]);
        parts.fold([IVec2::MAX, IVec2::MIN], |[low, high], part| {
            [low.min(part.corner()), high.max(part.corner() + part.drawing.size)]
        })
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
            Key::Char(' ') if self.stroke.is_some() => self.end(document),
            Key::Char(' ') | Key::Delete | Key::Backspace => {
                self.begin(if key == Key::Char(' ') { self.role } else { CLEAR }, document)?;
                if self.tool == Tool::Line {
                    return Ok(Next::Say("move to the line's other end, and press space".to_owned()));
                }
                self.end(document);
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
                self.end(document);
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
            Mouse::Release(_) => self.end(document),
            Mouse::ScrollUp => self.canvas.zoom(1, at),
            Mouse::ScrollDown => self.canvas.zoom(-1, at),
            _ => {}
        }
        Ok(Next::Nothing)
    }
}

impl Editor {
    pub(super) fn open_art(&mut self, subject: Subject) -> Outcome {
        self.art = Some(ArtEditor::new(&self.document, subject)?);
        Ok(Next::Nothing)
    }

    pub(super) fn take_for_art(&mut self, event: Event) -> Outcome {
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
        if !matches!(key, Key::Left | Key::Right | Key::Up | Key::Down | Key::Char(' ')) {
            art.end(document);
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

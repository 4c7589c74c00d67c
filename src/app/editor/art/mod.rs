//! Editing pixel art.

mod canvas;
mod display;
pub mod drawing;
pub mod figure;
mod keys;
pub mod palette;
mod preview;

use glam::{BVec2, IVec2};

use self::canvas::Canvas;
use self::drawing::{CLEAR, Drawing};
pub use self::figure::Asset;
use self::figure::{Frame, Part};
pub use self::keys::KEYS;
use self::palette::ActivePalette;
use super::document::{Document, Feedback};
use super::source::KeyPath;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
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
    pub frame: Frame,
    /// The stencil that a figure was made from, to go back to if that is undone.
    origin: Asset,
    parts: Vec<Part>,
    /// The frame before, if there is another.
    onion_skin: Vec<Part>,
    pub part: usize,
    pub paints: ActivePalette,
    revision: u64,
    pub canvas: Canvas,
    /// In the figure's pixels.
    cursor: IVec2,
    pub tool: Tool,
    pub role: char,
    pub is_symmetric: bool,
    stroke: Option<Stroke>,
    /// Where the middle button is holding the canvas.
    pan_anchor: Option<IVec2>,
    pub shows_only_preview: bool,
}

impl ArtEditor {
    /// It starts in the pose and the colours of `sprite`, or else of the first that shows it.
    pub fn new(document: &Document, asset: Asset, sprite: Option<KeyPath>) -> Result<Self, String> {
        let source = document.source();
        let sprite = sprite.or_else(|| asset.users(source).into_iter().next());
        let table = sprite.as_ref().and_then(|sprite| source.get(sprite));
        let pose = table
            .and_then(|table| table.text("pose"))
            .map_or_else(|| asset.poses(source).swap_remove(0), str::to_owned);
        let (frame, hue) =
            (Frame { pose, index: 0, asset: asset.clone() }, table.and_then(|table| table.number("hue")));
        let parts = frame.parts(source);
        let paints = ActivePalette::new(
            document,
            ActivePalette::key_path_for(document, &asset, sprite, &parts),
            hue.unwrap_or(0.0) as f32,
            &parts,
        );
        let largest =
            (0..parts.len()).max_by_key(|&index| (parts[index].is_shown, parts[index].drawing.size.element_product()));
        let part = largest.ok_or("its rows are at fault; the text of the file has to be mended")?;
        let mut art = Self {
            frame,
            origin: asset,
            cursor: parts[part].corner(),
            parts,
            onion_skin: Vec::new(),
            part,
            role: paints.roles.get(1).copied().unwrap_or('a'),
            paints,
            revision: 0,
            canvas: Canvas::default(),
            tool: Tool::Pencil,
            is_symmetric: false,
            stroke: None,
            pan_anchor: None,
            shows_only_preview: false,
        };
        art.follow(document);
        Ok(art)
    }

    /// Catches up with the document, and returns whether there is still something to draw on.
    pub fn follow(&mut self, document: &Document) -> bool {
        if std::mem::replace(&mut self.revision, document.revision) != document.revision {
            let (source, frame) = (document.source(), &mut self.frame);
            if source.get(&frame.asset.key_path()).is_none() {
                frame.asset = self.origin.clone();
            }
            let mut poses = frame.asset.poses(source);
            if !poses.contains(&frame.pose) {
                frame.pose = poses.swap_remove(0);
            }
            let count = frame.count(source);
            frame.index = frame.index.min(count - 1);
            self.onion_skin =
                if count > 1 { frame.at((frame.index + count - 1) % count).parts(source) } else { Vec::new() };
            self.parts = frame.parts(source);
            self.part = self.part.min(self.parts.len().saturating_sub(1));
            self.paints = ActivePalette::new(document, self.paints.key_path.clone(), self.paints.hue, &self.parts);
        }
        !self.parts.is_empty()
    }

    pub fn go_to(&mut self, frame: Frame) {
        if frame.pose != self.frame.pose {
            self.canvas.refit();
        }
        (self.frame, self.revision) = (frame, 0);
    }

    pub fn use_palette(&mut self, key_path: KeyPath) {
        (self.paints.key_path, self.revision) = (key_path, 0);
    }

    pub fn part(&self) -> &Part {
        &self.parts[self.part]
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.frame.asset, Asset::Figure(_))
    }

    pub fn redraw(&self, document: &mut Document, what: &str, change: impl FnOnce(&Drawing) -> Drawing) -> Feedback {
        let rows = change(&self.part().drawing).quoted_rows();
        document.edit(what, |source| source.set_lines(&self.part().rows, &rows)).map(|()| None)
    }

    fn begin(&mut self, role: char, document: &mut Document) -> Feedback {
        let (at, is_outside) = (self.cursor, self.part().drawing.get(self.cursor - self.part().corner()).is_none());
        let under_cursor = self.parts.iter().rposition(|part| part.role_at(at).is_some());
        self.part = under_cursor.filter(|_| is_outside && self.tool != Tool::Shift).unwrap_or(self.part);
        let part = self.part().clone();
        if self.tool == Tool::Pick {
            let seen = self.parts.iter().rev().find_map(|part| part.role_at(at));
            (self.role, self.tool) = (part.role_at(at).or(seen).unwrap_or(CLEAR), Tool::Pencil);
            return Ok(None);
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
        self.continue_stroke(document)
    }

    /// Shows what the stroke comes to, as far as the cursor.
    fn continue_stroke(&mut self, document: &mut Document) -> Feedback {
        let is_figure = self.is_figure();
        let Some(stroke) = &mut self.stroke else { return Ok(None) };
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
                return document.preview(|source| self.frame.set(source, &part)).map(|()| None);
            }
            Tool::Shift => part.drawing = part.drawing.rolled(at - start),
            _ => {}
        }
        document.preview(|source| source.set_lines(&part.rows, &part.drawing.quoted_rows())).map(|()| None)
    }

    /// Takes back a stroke that is under way, and returns whether there was one.
    pub fn cancel_stroke(&mut self, document: &mut Document) -> bool {
        self.stroke.take().inspect(|_| document.cancel()).is_some()
    }

    /// Ends a stroke where it is.
    pub fn end_drag(&mut self, document: &mut Document) {
        if self.stroke.take().is_some() {
            document.commit(TOOLS[self.tool as usize].2);
        }
    }

    fn step_cursor(&mut self, by: IVec2, draws: bool, document: &mut Document) -> Feedback {
        let is_whole = self.stroke.is_none() && (self.tool == Tool::Shift || draws && self.tool == Tool::Pencil);
        if is_whole {
            self.begin(self.role, document)?;
        }
        let (before, [low, high]) = (self.cursor, bounds_of(&self.parts, self.part()));
        self.cursor = if self.tool == Tool::Shift { self.cursor + by } else { (self.cursor + by).clamp(low, high - 1) };
        let outcome = self.continue_stroke(document);
        if is_whole {
            self.end_drag(document);
        }
        self.cursor = if self.tool == Tool::Shift { before } else { self.cursor };
        let (corner, size) = (self.part().corner() + by, self.part().drawing.size);
        self.canvas.reveal(if self.tool == Tool::Shift {
            corner + by.max(IVec2::ZERO) * (size - 1)
        } else {
            self.cursor
        });
        outcome
    }
}

/// The corners of the box round the parts that are shown, and the one in hand.
fn bounds_of(parts: &[Part], in_hand: &Part) -> [IVec2; 2] {
    let parts = parts.iter().filter(|part| part.is_shown).chain([in_hand]);
    parts.fold([IVec2::MAX, IVec2::MIN], |[low, high], part| {
        [low.min(part.corner()), high.max(part.corner() + part.drawing.size)]
    })
}

//! What the editor may be in the middle of.

use glam::{DVec3, Vec3};

use crate::app::editor::shapes::{Cage, Element, ElementKind};

/// The elements of the picked thing are being picked.
#[derive(Clone)]
pub struct Reshaping {
    pub kind: ElementKind,
    /// An edit may number them anew, so each is known by where it is. Tab changes the last.
    pub places: Vec<DVec3>,
    /// Whether the tools move the textures of the faces, and not the faces.
    pub aligns: bool,
}

impl Reshaping {
    /// The element that is nearest to each place.
    pub fn picked(&self, cage: &Cage) -> Vec<Element> {
        let (all, mut picked) = (cage.elements(self.kind), Vec::<Element>::new());
        for &place in &self.places {
            let nearest = all.iter().min_by(|a, b| a.at.distance(place).total_cmp(&b.at.distance(place)));
            picked.retain(|known| nearest.is_none_or(|nearest| nearest.index != known.index));
            picked.extend(nearest.cloned());
        }
        picked
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum SketchTool {
    /// It only moves the dot.
    Dot,
    Brush,
    Room,
    Clip,
    Frame,
}

/// A tool that takes two points. The dot is the one that is being placed.
#[derive(Clone, Copy)]
pub struct Sketch {
    pub tool: SketchTool,
    pub first: Option<Vec3>,
}

impl Sketch {
    pub fn name(self) -> &'static str {
        ["moving the dot", "drawing a brush", "drawing a room", "clipping", "picking by a frame"][self.tool as usize]
    }

    pub fn hint(self) -> &'static str {
        match (self.tool, self.first) {
            (SketchTool::Dot, _) => "The arrows, + and - move the dot, where new things go. Enter leaves it there.",
            (SketchTool::Clip, None) => {
                "Drag a line across it; or move the dot to one end with the arrows, and press enter."
            }
            (SketchTool::Clip, _) => "Move the dot to the other end of the cut, and press enter.",
            (_, None) => "Drag from corner to corner; or move the dot to one with the arrows, and press enter.",
            _ => "Move the dot to the opposite corner, and press enter.",
        }
    }
}

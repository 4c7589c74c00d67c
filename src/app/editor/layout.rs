//! Where things are on the screen.

use glam::{UVec2, Vec2};

use crate::app::widgets::Area;
use crate::engine::Screen;

#[derive(Clone, Copy)]
pub struct Layout {
    pub screen: Screen,
    pub title: Area,
    /// What the panels leave of the picture.
    pub view: Area,
    pub side: Area,
    pub keys: Area,
}

impl Layout {
    pub fn new(screen: Screen) -> Self {
        let mut view = Area::of(screen.cells);
        let (title, keys) = (view.cut_top(1), view.cut_bottom(if screen.cells.y < 12 { 1 } else { 2 }));
        let side = view.cut_right((screen.cells.x * 3 / 10).min(44));
        // It is kept for the status line, which the picture shows in while there is none.
        view.cut_bottom(1);
        Self { screen, title, view, side, keys }
    }

    pub fn pixels_a_cell(&self) -> Vec2 {
        self.screen.pixels.as_vec2() / self.screen.cells.max(UVec2::ONE).as_vec2()
    }

    pub fn pixels_of(&self, cells: UVec2) -> UVec2 {
        (cells.as_vec2() * self.pixels_a_cell()).as_uvec2()
    }

    /// The middle of an area, in the screen's pixels.
    pub fn middle_of(&self, area: Area) -> Vec2 {
        (area.corner.as_vec2() + area.size.as_vec2() / 2.0) * self.pixels_a_cell()
    }

    /// The cell that has a pixel, if it is in the view.
    pub fn cell_at(&self, pixel: Vec2) -> Option<UVec2> {
        let cell = (pixel / self.pixels_a_cell()).floor().as_ivec2().as_uvec2();
        self.view.locate(cell).map(|_| cell)
    }
}

//! Which part of the drawing is on the screen, and how large.

use glam::{IVec2, UVec2};

use crate::app::widgets::Area;

const MOST_ZOOM: i32 = 4;

#[derive(Default)]
pub struct Canvas {
    pub area: Area,
    /// The pixel at the area's top left.
    pub origin: IVec2,
    /// The rows of cells to a pixel; there are twice as many columns. 0 until it has been fitted.
    pub zoom: i32,
}

impl Canvas {
    pub fn cells_a_pixel(&self) -> IVec2 {
        IVec2::new(2, 1) * self.zoom.max(1)
    }

    fn pixels(&self) -> IVec2 {
        (self.area.size.as_ivec2() / self.cells_a_pixel()).max(IVec2::ONE)
    }

    pub fn refit(&mut self) {
        self.zoom = 0;
    }

    pub fn fit(&mut self, [low, high]: [IVec2; 2], cursor: IVec2) {
        self.zoom = (self.area.size.as_ivec2() / IVec2::new(2, 1) / (high - low)).min_element().clamp(1, MOST_ZOOM);
        self.origin = low - (self.pixels() - (high - low)) / 2;
        self.reveal(cursor);
    }

    pub fn pixel_at(&self, cell: UVec2) -> IVec2 {
        self.origin + (cell.as_ivec2() - self.area.corner.as_ivec2()).div_euclid(self.cells_a_pixel())
    }

    pub fn reveal(&mut self, pixel: IVec2) {
        self.origin = self.origin.clamp(pixel + 1 - self.pixels(), pixel);
    }

    pub fn scroll(&mut self, by: IVec2) {
        self.origin += by;
    }

    /// The pixel stays about where it is.
    pub fn zoom(&mut self, steps: i32, about: IVec2) {
        let cell = (about - self.origin) * self.cells_a_pixel();
        self.zoom = (self.zoom + steps).clamp(1, MOST_ZOOM);
        self.origin = about - cell / self.cells_a_pixel();
    }
}

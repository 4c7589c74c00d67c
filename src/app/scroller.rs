//! Looking round a canvas that may be larger than the screen, in whole art pixels.

use glam::{IVec2, UVec2, Vec2};

use crate::input::Key;
use crate::scene::View;

/// The share of the screen that a key scrolls by.
const SHARE_A_KEY: f32 = 0.125;
const MOST_ZOOM: u32 = 16;

pub struct Scroller {
    pub size: UVec2,
    /// The canvas point that is wanted in the middle of the screen.
    pub center: Vec2,
    /// Steps of zoom past the one at which the canvas just fits.
    closer: u32,
    /// Where the mouse last was, in pixels of the screen.
    grip: Vec2,
}

impl Scroller {
    /// The size of a flat level that does not say.
    pub const USUAL_CANVAS: UVec2 = UVec2::new(160, 90);

    pub fn new(size: UVec2) -> Self {
        Self { size, center: size.as_vec2() / 2.0, closer: 0, grip: Vec2::ZERO }
    }

    /// `view`, scrolled and zoomed for a screen of `pixels`. An edge of the canvas never comes in from the screen's.
    pub fn apply(&self, view: View, pixels: UVec2) -> View {
        let zoom = view.fitting(self.size, pixels).zoom + self.closer;
        let (shown, size) = ((pixels / zoom).as_ivec2(), self.size.as_ivec2());
        let wanted = (self.center - shown.as_vec2() / 2.0).floor().as_ivec2();
        let scroll = IVec2::select(shown.cmpge(size), (size - shown) / 2, wanted.min(size - shown).max(IVec2::ZERO));
        view.with_zoom(zoom).with_scroll(scroll)
    }

    /// Moves from where the view really is, so that pushing against an edge stores nothing up.
    pub fn slide(&mut self, by: Vec2, pixels: UVec2) {
        let zoom = self.apply(View::flat(), pixels).zoom;
        let half = (pixels / zoom).min(self.size).as_vec2() / 2.0;
        let within = |center: Vec2| center.clamp(half, self.size.as_vec2() - half);
        self.center = within(within(self.center) + by / zoom as f32);
    }

    /// Scrolls by an arrow key. Returns whether it was one.
    pub fn press(&mut self, key: Key, pixels: UVec2) -> bool {
        let direction = match key {
            Key::Left => Vec2::NEG_X,
            Key::Right => Vec2::X,
            Key::Up => Vec2::NEG_Y,
            Key::Down => Vec2::Y,
            _ => return false,
        };
        self.slide(direction * pixels.as_vec2() * SHARE_A_KEY, pixels);
        true
    }

    pub fn zoom(&mut self, steps: i32) {
        self.closer = self.closer.saturating_add_signed(steps).min(MOST_ZOOM);
    }

    /// Notes the pixel under the mouse. If it `drags`, the canvas goes with it.
    pub fn point(&mut self, pixel: UVec2, drags: bool, pixels: UVec2) {
        let at = pixel.as_vec2();
        let before = std::mem::replace(&mut self.grip, at);
        if drags {
            self.slide(before - at, pixels);
        }
    }
}

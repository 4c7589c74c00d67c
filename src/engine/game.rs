//! The whole contract between the engine and a game, in both directions.

use glam::{IVec2, UVec2};

use crate::grid::{Grid, GridFormat};
use crate::input::Event;
use crate::scene::{Scene, View};

/// A game, as the [`Engine`](crate::Engine) sees it. The engine holds none of its objects.
pub trait Game {
    /// Advances by [`Step::SECONDS`].
    fn step(&mut self, step: &mut Step<'_>);

    /// Adds the game's things to a scene that is as new, but for its time.
    fn draw(&self, scene: &mut Scene, moment: &Moment);

    /// Says how the scene is seen.
    fn view(&self, moment: &Moment) -> View;

    /// Ends a frame. What is written in `overlay`, which starts blank, shows as real characters over the picture.
    fn end_frame(&mut self, overlay: &mut Grid) {
        let _ = overlay;
    }

    /// Whether a frame now could differ from the last. While none could, a live game renders nothing.
    fn has_changed(&self) -> bool {
        true
    }

    /// Picks the size, the glyphs and the colours, given those that suit the screen.
    fn format(&self, offered: GridFormat) -> GridFormat {
        offered
    }
}

/// What a game is shown on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Screen {
    /// The size for flat sprites, at zoom 1.
    pub pixels: UVec2,
    /// The cells, unless the screen is of plain pixels.
    pub grid: Option<GridFormat>,
}

impl Screen {
    /// A screen of character cells.
    pub fn of_cells(format: GridFormat) -> Self {
        Self { pixels: format.pixels(), grid: Some(format) }
    }

    /// A screen of square pixels.
    pub fn of_pixels(width: u32, height: u32) -> Self {
        Self { pixels: UVec2::new(width, height), grid: None }
    }

    /// The width over the height, as it is seen.
    pub fn aspect(&self) -> f32 {
        self.grid.map_or(self.pixels.x as f32 / self.pixels.y as f32, |format| format.aspect())
    }

    /// The canvas pixel that `view` shows under the mouse.
    pub fn canvas_at(&self, view: &View, column: u32, row: u32) -> IVec2 {
        let pixel = UVec2::new(column, if self.grid.is_some() { row.saturating_mul(2) } else { row });
        view.scroll.saturating_add_unsigned(pixel / view.zoom.max(1))
    }
}

/// What a game is given for one step.
#[derive(Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// What the user did since the step before.
    pub events: &'a [Event],
    /// What the game is shown on.
    pub screen: Screen,
    /// The seconds that the steps before this one come to.
    pub time: f64,
    pub(super) has_quit: bool,
}

impl<'a> Step<'a> {
    pub(super) const RATE: f64 = 60.0;

    /// The length of every step, whatever the frame rate: a 60th of a second.
    pub const SECONDS: f32 = 1.0 / Self::RATE as f32;

    pub(super) fn new(events: &'a [Event], screen: Screen, time: f64) -> Self {
        Self { events, screen, time, has_quit: false }
    }

    /// Makes this step the last.
    pub fn quit(&mut self) {
        self.has_quit = true;
    }
}

/// What a game is given to draw a frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// What the frame is for.
    pub screen: Screen,
    /// The seconds since the last step ended. Carry things on by this much, and they move smoothly at any frame rate.
    pub since_step: f32,
}

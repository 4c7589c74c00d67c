//! The loop that runs a game: fixed steps, and frames between them. It needs no GPU and no terminal.

mod game;
#[cfg(feature = "terminal")]
mod live;

pub use game::{Game, Moment, Screen, Step};
#[cfg(feature = "terminal")]
pub use live::{PlayError, play};

use crate::grid::Grid;
use crate::input::Event;
use crate::scene::{Scene, View};

/// Runs a [`Game`] by a clock and input that you supply. The same ones give the same frames.
///
/// ```
/// use glyphray::glam::{ivec2, uvec2};
/// use glyphray::{Color, Engine, Game, Moment, Scene, Screen, Sprite, Step, View};
///
/// struct Dot(f32);
///
/// impl Game for Dot {
///     fn step(&mut self, _: &mut Step) {
///         self.0 += 10.0 * Step::SECONDS;
///     }
///     fn draw(&self, scene: &mut Scene, _: &Moment) {
///         scene.background = Some(Color::BLACK);
///         scene.add_sprite(Sprite::rectangle(uvec2(2, 2), Color::WHITE).at(ivec2(self.0 as i32, 5)));
///     }
///     fn view(&self, _: &Moment) -> View {
///         View::flat()
///     }
/// }
///
/// let mut engine = Engine::new(Dot(0.0), Screen::of_pixels(64, 32));
/// engine.tick([], 2.0);
/// assert_eq!(engine.game().0.round(), 20.0);
/// assert_eq!(engine.frame().scene.sprites().count(), 1);
/// ```
#[derive(Debug)]
pub struct Engine<G> {
    game: G,
    /// As it is offered, before the game has its say.
    screen: Screen,
    /// What has happened since the last step.
    events: Vec<Event>,
    steps: u64,
    now: f64,
    has_quit: bool,
    scene: Scene,
    overlay: Grid,
}

/// All that a [`Renderer`](crate::Renderer) needs to show a moment of a game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// What there is.
    pub scene: &'a Scene,
    /// How it is seen.
    pub view: View,
    /// What it is shown on.
    pub screen: Screen,
    /// The characters over the picture. It has no cells if the screen has none.
    pub overlay: &'a Grid,
}

impl<G: Game> Engine<G> {
    /// A game at time 0.
    pub fn new(game: G, screen: Screen) -> Self {
        let (scene, overlay) = (Scene::new(), Grid::default());
        Self { game, screen, events: Vec::new(), steps: 0, now: 0.0, has_quit: false, scene, overlay }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Whether the game has ended. It then takes no more steps.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Changes the screen, as after a resize.
    pub fn set_screen(&mut self, screen: Screen) {
        self.screen = screen;
    }

    fn screen(&self) -> Screen {
        self.screen.grid.map_or(self.screen, |offered| Screen::of_cells(self.game.format(offered)))
    }

    /// Takes every step that is due by `now`, in seconds. The first of them is given `events`; if none is
    /// due, they wait. [`Event::Quit`] and [`Event::Signal`] do not wait, and their step is the last.
    pub fn tick(&mut self, events: impl IntoIterator<Item = Event>, now: f64) {
        self.events.extend(events);
        self.now = if now.is_finite() { self.now.max(now) } else { self.now };
        let must_end = self.events.iter().any(|event| matches!(event, Event::Quit | Event::Signal(_)));
        // A time that is a whole number of steps counts as reached, however it was rounded.
        let due = (self.now * Step::RATE + 1e-6) as u64;
        while !self.has_quit && (self.steps < due || must_end) {
            let mut step = Step::new(&self.events, self.screen(), self.steps as f64 / Step::RATE);
            self.game.step(&mut step);
            self.has_quit = step.has_quit || must_end;
            self.events.clear();
            self.steps += 1;
        }
    }

    /// Has the game draw itself, as it is at the time of the last tick.
    pub fn frame(&mut self) -> Frame<'_> {
        let screen = self.screen();
        let moment = Moment { screen, since_step: (self.now - self.steps as f64 / Step::RATE).max(0.0) as f32 };
        self.scene.clear();
        (self.scene.environment, self.scene.background, self.scene.time) = (Default::default(), None, self.now);
        self.game.draw(&mut self.scene, &moment);
        let view = self.game.view(&moment);
        self.overlay = screen.grid.map_or_else(Grid::default, |format| Grid::new(format.columns, format.rows));
        self.game.end_frame(&mut self.overlay);
        Frame { scene: &self.scene, view, screen, overlay: &self.overlay }
    }
}

//! The loop that runs a game: fixed steps, and frames between them. It needs no GPU and no terminal.
//!
//! Implement [`Game`]. An [`Engine`] runs one by a clock and input that you supply, and can keep them as a [`Recording`].

mod game;
mod recording;

use std::path::Path;

pub use game::{Game, Moment, Refusal, Screen, Step};
pub use recording::Recording;

#[cfg(feature = "tabs")]
pub(crate) use game::Icons;

use self::game::Notes;
use self::recording::Entry;
use crate::grid::Grid;
use crate::input::{Event, Input};
use crate::render::Renderer;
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
    input: Input,
    recording: Option<Recording>,
    replay: Option<Replay>,
    /// What the last step was given.
    stepped_screen: Option<Screen>,
    steps: u64,
    now: f64,
    has_quit: bool,
    scene: Scene,
    overlay: Grid,
}

#[derive(Debug)]
struct Replay {
    entries: std::iter::Peekable<std::vec::IntoIter<Entry>>,
    steps: u64,
}

/// All that a [`Renderer`] needs to show a moment of a game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// What there is.
    pub scene: &'a Scene,
    /// How it is seen.
    pub view: View,
    /// What it is shown on.
    pub screen: Screen,
    /// The characters over the picture. It has the screen's [cells](Screen::cells).
    pub overlay: &'a Grid,
    /// Whether the game knows that only its overlay or its interface has changed since the last frame.
    #[cfg_attr(
        not(any(feature = "terminal", feature = "window", feature = "tabs")),
        expect(dead_code, reason = "for hosts")
    )]
    pub(crate) has_same_picture: bool,
}

impl<G: Game> Engine<G> {
    /// A game at time 0.
    pub fn new(game: G, screen: Screen) -> Self {
        let (scene, overlay) = (Scene::new(), Grid::default());
        let (mut input, events) = (Input::default(), Vec::new());
        input.set_actions(game.actions());
        let (recording, replay, stepped_screen) = (None, None, None);
        Self {
            game,
            screen,
            events,
            input,
            recording,
            replay,
            stepped_screen,
            steps: 0,
            now: 0.0,
            has_quit: false,
            scene,
            overlay,
        }
    }

    /// Keeps all that the game is given, for [`Self::recording`]. Call it before the first tick.
    #[must_use]
    pub fn recorded(self) -> Self {
        Self { recording: Some(Recording::default()), ..self }
    }

    /// Gives the game a recording's events in place of those of each tick, until it runs out. Only an order to end
    /// gets through meanwhile. Call it before the first tick.
    #[must_use]
    pub fn replaying(self, recording: Recording) -> Self {
        Self {
            replay: Some(Replay { entries: recording.entries.into_iter().peekable(), steps: recording.steps }),
            ..self
        }
    }

    /// The run so far, if it is [recorded](Self::recorded).
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The game, to change between ticks. A [recording](Self::recorded) does not hold such changes.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    /// Whether the game has ended. It then takes no more steps.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Changes the screen, as after a resize.
    pub fn set_screen(&mut self, screen: Screen) {
        self.screen = screen;
    }

    pub(crate) fn screen(&self) -> Screen {
        self.screen.grid.map_or(self.screen, |offered| Screen::of_cells(self.game.format(offered)))
    }

    /// Takes every step that is due by `now`, in seconds. The first of them is given `events`; if none is
    /// due, they wait. [`Event::Quit`] and [`Event::Signal`] do not wait, and their step is the last,
    /// unless the game [refuses](Game::may_quit).
    pub fn tick(&mut self, events: impl IntoIterator<Item = Event>, now: f64) {
        self.advance(None, events, now);
    }

    /// As [`Self::tick`], with a renderer for the game to [pick](Step::pick) with.
    pub fn tick_with(&mut self, renderer: &mut Renderer, events: impl IntoIterator<Item = Event>, now: f64) {
        self.advance(Some(renderer), events, now);
    }

    fn advance(&mut self, mut renderer: Option<&mut Renderer>, events: impl IntoIterator<Item = Event>, now: f64) {
        self.events.extend(events);
        self.now = if now.is_finite() { self.now.max(now) } else { self.now };
        // A time that is a whole number of steps counts as reached, however it was rounded.
        let due = (self.now * Step::RATE + 1e-6) as u64;
        while !self.has_quit && (self.steps < due || self.events.iter().any(is_order_to_end)) {
            self.step(renderer.as_deref_mut());
        }
    }

    fn step(&mut self, renderer: Option<&mut Renderer>) {
        let (mut events, mut screen, step) = (std::mem::take(&mut self.events), self.screen(), self.steps);
        if self.replay.take_if(|replay| step >= replay.steps).is_some() {
            // What the recording left held, the user is not holding; and the keyboard may be of another kind.
            self.input.start_afresh();
        }
        let mut notes = Notes::new();
        if let Some(replay) = &mut self.replay {
            let entry = replay.entries.next_if(|entry| entry.step == step);
            screen = entry.as_ref().and_then(|entry| entry.screen).or(self.stepped_screen).unwrap_or(screen);
            events.retain(is_order_to_end);
            if let Some(entry) = entry {
                events.extend(entry.events);
                notes = entry.notes;
            }
        }
        let new_screen = Some(screen).filter(|&screen| self.stepped_screen.replace(screen) != Some(screen));

        let (time, is_replay) = (step as f64 / Step::RATE, self.replay.is_some());
        self.input.advance(&events, time, screen.pixel_extent());
        let mut given = Step {
            events: &events,
            input: &mut self.input,
            screen,
            time,
            is_replay,
            renderer,
            has_quit: false,
            levels: Vec::new(),
            notes,
        };
        self.game.step(&mut given);
        if let Some(recording) = &mut self.recording {
            recording.steps = step + 1;
            if new_screen.is_some() || !events.is_empty() || !given.notes.is_empty() {
                recording.entries.push(Entry { step, screen: new_screen, events: events.clone(), notes: given.notes });
            }
        }
        self.has_quit = given.has_quit
            || events.iter().any(|&event| is_order_to_end(&event) && (event != Event::Quit || self.game.may_quit()));
        self.steps += 1;
        for path in given.levels.iter().filter(|_| !self.has_quit) {
            if let Err(refusal) = change_level(&mut self.game, path) {
                self.game.level_refused(path, refusal);
            }
        }
    }

    /// Has the game draw itself, as it is at the time of the last tick.
    pub fn frame(&mut self) -> Frame<'_> {
        let (screen, moment) = (self.screen(), self.draw());
        let mut view = self.game.view(&moment);
        let has_same_picture = std::mem::take(&mut view.refines);
        self.overlay = Grid::new(screen.cells.x, screen.cells.y);
        self.game.end_frame(&mut self.overlay);
        Frame { scene: &self.scene, view, screen, overlay: &self.overlay, has_same_picture }
    }

    /// The scene of [`Self::frame`], without ending a frame.
    #[cfg(feature = "cli")]
    pub(crate) fn scene(&mut self) -> &Scene {
        self.draw();
        &self.scene
    }

    fn draw(&mut self) -> Moment {
        let since_step = (self.now - self.steps as f64 / Step::RATE).max(0.0) as f32;
        let moment = Moment { screen: self.screen(), since_step };
        self.scene.clear();
        (self.scene.environment, self.scene.background, self.scene.time) = (Default::default(), None, self.now);
        self.scene.picture = None;
        self.game.draw(&mut self.scene, &moment);
        moment
    }
}

/// What a host needs besides.
#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
impl<G> Engine<G> {
    pub(crate) fn into_game(self) -> G {
        self.game
    }

    /// That of the last frame.
    #[cfg(feature = "terminal")]
    pub(crate) fn overlay(&self) -> &Grid {
        &self.overlay
    }

    /// Moves what was recorded since the last call. The step that quit is left out, so that a replay has a game to
    /// hand over.
    pub(crate) fn flush_recording(&mut self, into: &mut Recording) {
        if let Some(newest) = &mut self.recording {
            into.steps = newest.steps - u64::from(self.has_quit);
            into.entries.extend(newest.entries.drain(..).filter(|entry| entry.step < into.steps));
        }
    }
}

fn is_order_to_end(event: &Event) -> bool {
    matches!(event, Event::Quit | Event::Signal(_))
}

fn change_level(game: &mut impl Game, path: &Path) -> Result<(), Refusal> {
    game.may_leave_for(path)?;
    let loaded = game.load_level(path)?;
    game.enter_level(path, loaded)
}

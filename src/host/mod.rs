//! Playing by the real clock, in the terminal, a window or a browser.

#[cfg(feature = "tabs")]
mod calibration;
#[cfg(feature = "terminal")]
mod effort;
mod recorder;
#[cfg(feature = "tabs")]
mod tabs;
#[cfg(feature = "terminal")]
mod terminal;
mod watchdog;
#[cfg(feature = "window")]
mod window;

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fmt, io};

use glam::UVec2;

use self::recorder::Recorder;
use self::watchdog::Watchdog;
use crate::engine::{Engine, Game, Recording, Screen, Step};
#[cfg(any(feature = "terminal", feature = "window", doc))]
use crate::grid::GridFormat;
use crate::grid::{Colors, Glyphs};
use crate::render::{RenderError, Renderer};

/// How soon a key shows, however low the frame rate is set.
const KEY_LATENCY: Duration = Duration::from_millis(100);
/// A game misses no more than this of a stall, such as a Ctrl-Z or a kernel being compiled.
const LONGEST_STALL: Duration = Duration::from_millis(500);

/// A software adapter traces no more plain pixels than this, and they are enlarged.
#[cfg(any(feature = "window", feature = "tabs"))]
const MOST_SOFTWARE_PIXELS: u32 = 150_000;
/// The longest that a signal waits to be noticed.
#[cfg(any(feature = "window", feature = "tabs"))]
const SIGNAL_LATENCY: Duration = Duration::from_millis(100);

/// Why a game could not go on.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// A frame could not be rendered.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// There is no terminal, or it could not be read or written.
    #[error(transparent)]
    Terminal(#[from] io::Error),
    /// There is no display, or it would not show a window.
    #[error("no window could be opened: {0}")]
    Window(String),
    /// The page could not be served, or the browser would not open it.
    #[error("the browser did not open: {0}")]
    Browser(io::Error),
    /// The recording could not be written to this file.
    #[error("{} was not written: {}", .0.display(), .1)]
    Recording(PathBuf, io::Error),
}

/// As it displays, since this is what `main` prints of an error that it returns.
impl fmt::Debug for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Where and how to [`play`]. By default it is in the terminal, with all that suits it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlayOptions {
    /// Opens a window with this title. It shows plain pixels, unless there are `glyphs`; F10 switches, and F11 fills the screen.
    pub window: Option<String>,
    /// The window's size at first. Given it, plain pixels are never enlarged to spare a software adapter.
    pub pixels: Option<UVec2>,
    /// Whether the window fills the screen at first.
    pub is_fullscreen: bool,
    /// Plays in a browser instead, in plain pixels. F2 there lines up the tabs.
    #[cfg(feature = "tabs")]
    pub tabs: Option<crate::output::Wall>,
    /// The most frames a second. The default is 30 in the terminal, and 60 elsewhere.
    pub fps: Option<f64>,
    /// The most columns and rows in the terminal, or a window's at first.
    pub cells: Option<UVec2>,
    /// The characters to draw with.
    pub glyphs: Option<Glyphs>,
    /// The colours to draw with.
    pub colors: Option<Colors>,
    /// A cell's width over its height.
    pub cell_aspect: Option<f32>,
    /// How much error is put up with to spare the terminal's bytes: see [`GridFormat::thrift`].
    pub thrift: Option<f32>,
    /// The most bytes a second for the terminal. Without it, they are measured.
    pub bandwidth: Option<f64>,
    /// Keeps to the view's own rays in the terminal. Otherwise there are fewer while frames are slow, and more at rest.
    pub keeps_samples: bool,
    /// The seconds of the game that pass before the first frame.
    pub start: f64,
    /// A file for the run's [`Recording`]. It is written however the run ends, short of a panic.
    pub record: Option<PathBuf>,
    /// That recording's [label](Recording::label).
    pub record_label: String,
    /// A run to play again. When it is over, the user takes over.
    pub replay: Option<Recording>,
}

impl PlayOptions {
    /// In the terminal; or in a window with this title if the program was given the argument `--window`, or on a wall of
    /// 8 x 30 tabs if it was given `--tabs`.
    pub fn from_args(title: &str) -> Self {
        let is_given = |flag: &str| std::env::args_os().any(|argument| argument == flag);
        Self {
            window: is_given("--window").then(|| title.to_owned()),
            #[cfg(feature = "tabs")]
            tabs: is_given("--tabs").then(|| crate::output::Wall::new(8, 30)),
            ..Self::default()
        }
    }

    #[cfg(any(feature = "terminal", feature = "window"))]
    fn format(&self, usual: GridFormat) -> GridFormat {
        let (glyphs, colors) = (self.glyphs.unwrap_or(usual.glyphs), self.colors.unwrap_or(usual.colors));
        GridFormat {
            glyphs,
            colors,
            thrift: self.thrift.unwrap_or(usual.thrift),
            cell_aspect: self.cell_aspect.unwrap_or(usual.cell_aspect),
            ..usual
        }
    }
}

/// Plays a game until it quits, and gives it back. A program can open a window only once.
///
/// Ctrl-C and closing the window [quit](Game::may_quit) too. In the terminal, a signal to end does so once the game has had its last
/// step and the screen is restored. If the game is held up, a second Ctrl-C or signal restores the screen, writes the
/// recording and ends the program.
///
/// ```no_run
/// use glyphray::{Color, Game, Moment, PlayOptions, Renderer, Scene, Step, View};
///
/// struct Dawn;
///
/// impl Game for Dawn {
///     fn step(&mut self, step: &mut Step) {
///         if step.time > 5.0 {
///             step.quit();
///         }
///     }
///     fn draw(&self, scene: &mut Scene, _: &Moment) {
///         scene.background = Some(Color::hex(0xff9060) * (scene.time as f32 / 5.0));
///     }
///     fn view(&self, _: &Moment) -> View {
///         View::flat()
///     }
/// }
///
/// glyphray::play(Dawn, &mut Renderer::new()?, &PlayOptions::from_args("Dawn"))?;
/// # Ok::<(), glyphray::PlayError>(())
/// ```
pub fn play<G: Game>(game: G, renderer: &mut Renderer, options: &PlayOptions) -> Result<G, PlayError> {
    let watchdog = Watchdog::start(Recorder::new(options)?)?;
    let mut engine = Engine::new(game, Screen::of_pixels(1, 1));
    if options.record.is_some() {
        engine = engine.recorded();
    }
    if let Some(replay) = &options.replay {
        engine = engine.replaying(replay.clone());
    }

    let ending = match options.window {
        #[cfg(feature = "tabs")]
        _ if let Some(wall) = &options.tabs => tabs::play(&mut engine, renderer, &watchdog, options, wall.clone()),
        #[cfg(feature = "window")]
        Some(_) => window::play(&mut engine, renderer, &watchdog, options),
        #[cfg(feature = "terminal")]
        None => terminal::play(&mut engine, renderer, &watchdog, options),
        #[cfg(not(all(feature = "terminal", feature = "window")))]
        _ => Err(io::Error::other("glyphray was built without the feature for this: `terminal` or `window`").into()),
    };
    watchdog.recorder.finish()?;
    // Whoever sent a signal should see that it ended us.
    ending?.map_or(Ok(()), signal_hook::low_level::emulate_default_handler)?;
    Ok(engine.into_game())
}

/// The game's clock, and when the next frame is due.
struct Pace {
    interval: Duration,
    clock: f64,
    last_tick: Instant,
    due: Instant,
}

impl Pace {
    fn new(options: &PlayOptions, usual_fps: f64) -> Self {
        let interval = Duration::try_from_secs_f64(1.0 / options.fps.unwrap_or(usual_fps).clamp(0.01, 1000.0));
        // The first frame comes after a step, so that the game has seen its screen.
        let clock = options.start.max(1.0 / Step::RATE);
        Self { interval: interval.unwrap_or(KEY_LATENCY), clock, last_tick: Instant::now(), due: Instant::now() }
    }

    /// When the next frame is due if a key has been pressed.
    fn due_for_key(&self) -> Instant {
        self.due.min(self.last_tick + KEY_LATENCY)
    }

    /// Starts a frame, and gives its time.
    fn tick(&mut self) -> f64 {
        let now = Instant::now();
        self.clock +=
            (now - std::mem::replace(&mut self.last_tick, now)).min(self.interval + LONGEST_STALL).as_secs_f64();
        self.due = if now < self.due { self.due } else { (self.due + self.interval).max(now) };
        self.clock
    }
}

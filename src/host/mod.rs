//! Runs a game by the real clock: in the terminal, in a window, or across a browser's tabs.
//!
//! [`play`] is all that most games need. To supply the clock and the input yourself, use an [`Engine`].

#[cfg(feature = "tabs")]
mod calibration;
#[cfg(any(feature = "terminal", feature = "window"))]
mod dynamic_resolution;
mod error;
#[cfg(feature = "terminal")]
mod link_share;
mod options;
mod pacing;
mod recorder;
mod recovery;
mod refiner;
#[cfg(feature = "ssh")]
pub(crate) mod ssh;
#[cfg(feature = "tabs")]
mod tabs;
#[cfg(feature = "terminal")]
mod terminal;
#[cfg(all(test, target_os = "linux", feature = "cli"))]
mod tests;
mod watchdog;
#[cfg(feature = "window")]
mod window;

pub use error::PlayError;
pub use options::PlayOptions;
#[cfg(feature = "cli")]
pub(crate) use pacing::COMPILING;

use self::recorder::Recorder;
use self::watchdog::Watchdog;
use crate::engine::{Engine, Game, Screen};
use crate::render::Renderer;

/// Plays a game until it quits, and gives it back. A program can open a window only once.
///
/// Ctrl-C and closing the window [quit](Game::may_quit) too. In the terminal, a signal to end does so once the game has had its last
/// step and the screen is restored. If the game is held up, a second Ctrl-C or signal restores the screen, writes the
/// recording and ends the program.
///
/// If the device is lost, or cannot draw in the window, `renderer` moves to a new one and the game goes on.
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
    let (game, signal) = play_until_signal(game, renderer, options)?;
    // Whoever sent a signal should see that it ended us.
    signal.map_or(Ok(()), crate::output::end_by)?;
    Ok(game)
}

/// As [`play`], but it gives the signal that ended the game, if one did, for the caller to end by.
pub(crate) fn play_until_signal<G: Game>(
    game: G,
    renderer: &mut Renderer,
    options: &PlayOptions,
) -> Result<(G, Option<i32>), PlayError> {
    let watchdog = Watchdog::start(Recorder::new(options)?)?;
    let mut engine = Engine::new(game, Screen::of_pixels(1, 1));
    if options.record.is_some() {
        engine = engine.recorded();
    }
    if let Some(replay) = &options.replay {
        engine = engine.replaying(replay.clone());
    }

    // The terminal and the window each show the notice their own way.
    let listener = renderer.replace_compile_listener(None);
    renderer.replace_compile_listener(listener.clone());
    let ending = match options.window {
        #[cfg(feature = "tabs")]
        _ if let Some(wall) = &options.tabs => tabs::play(&mut engine, renderer, &watchdog, options, wall.clone()),
        #[cfg(feature = "window")]
        Some(_) => window::play(&mut engine, renderer, &watchdog, options),
        #[cfg(feature = "terminal")]
        None => terminal::play(&mut engine, renderer, &watchdog, options),
        #[cfg(not(all(feature = "terminal", feature = "window")))]
        _ => {
            Err(std::io::Error::other("glyphray was built without the feature for this: `terminal` or `window`").into())
        }
    };
    renderer.replace_compile_listener(listener);
    watchdog.recorder.finish()?;
    Ok((engine.into_game(), ending?))
}

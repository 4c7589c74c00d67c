//! A live game, from its start to its last warning.

use crate::app::messages::{report, report_on_driver};
use crate::app::{Result, speaker};
use crate::engine::Game;
use crate::host::PlayOptions;
use crate::render::{Adapter, Renderer};

pub fn live_samples(adapter: &Adapter) -> u32 {
    if adapter.is_software { 1 } else { 4 }
}

/// Plays a game to its end, and then says what there was no room to say on the screen.
pub fn play_out(game: impl Game, renderer: &mut Renderer, options: &PlayOptions) -> Result {
    play_then(game, renderer, options, || Ok(()))
}

/// As [`play_out`]. It calls `finish` once the screen is restored, even if a signal is about to end the program.
pub fn play_then(
    game: impl Game,
    renderer: &mut Renderer,
    options: &PlayOptions,
    finish: impl FnOnce() -> Result,
) -> Result {
    speaker::switch_on();
    let first = renderer.adapter().to_string();
    let (game, signal) = crate::host::play_until_signal(game, renderer, options)?;
    drop(game);
    finish()?;
    signal.map_or(Ok(()), crate::output::end_by)?;
    if renderer.adapter().to_string() != first {
        report(
            "warning",
            format_args!("{first} was lost or could not draw there, so {} took over", renderer.adapter()),
        );
    }
    speaker::report_failure();
    report_on_driver(renderer);
    Ok(())
}

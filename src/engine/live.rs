//! Playing in the terminal.

use std::fmt;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::{Engine, Game, Screen};
use crate::input::Event;
use crate::output::Terminal;
use crate::render::{RenderError, Renderer};

/// How soon a key shows, however low the frame rate is set.
const KEY_LATENCY: Duration = Duration::from_millis(100);
/// A game misses no more than this of a stall, such as a Ctrl-Z or a kernel being compiled.
const LONGEST_STALL: Duration = Duration::from_millis(500);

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
}

/// As it displays, since this is what `main` prints of an error that it returns.
impl fmt::Debug for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Plays a game on the terminal's whole screen, at up to `fps` frames a second, and gives it back when it quits.
///
/// Ctrl-C quits too. A signal to end does so once the game has had its last step and the terminal is restored.
pub fn play<G: Game>(game: G, renderer: &mut Renderer, fps: f64) -> Result<G, PlayError> {
    if !io::stdout().is_terminal() {
        return Err(io::Error::other("standard output is not a terminal").into());
    }
    let mut terminal = Terminal::open()?;
    let mut engine = Engine::new(game, Screen::of_cells(terminal.format()));
    let interval = Duration::try_from_secs_f64(1.0 / fps.clamp(0.01, 1000.0)).unwrap_or(KEY_LATENCY);
    let (mut clock, mut last_tick, mut due) = (Duration::ZERO, Instant::now(), Instant::now());
    let (mut is_screen_lost, mut is_in_flight) = (true, false);
    loop {
        // With time to spare, show the frame at once. Without, start the next one first.
        if Instant::now() < due && std::mem::take(&mut is_in_flight) {
            show(renderer, &mut terminal)?;
        }
        let events = gather(&mut terminal, last_tick, due)?;
        if events.contains(&Event::Redraw) {
            while renderer.receive()?.is_some() {}
            (is_screen_lost, is_in_flight) = (true, false);
            engine.set_screen(Screen::of_cells(terminal.format()));
        }
        let now = Instant::now();
        clock += (now - std::mem::replace(&mut last_tick, now)).min(interval + LONGEST_STALL);
        due = if now < due { due } else { (due + interval).max(now) };
        engine.tick(events.iter().copied(), clock.as_secs_f64());
        if engine.has_quit() {
            while renderer.receive()?.is_some() {}
            terminal.close_for(&events)?;
            return Ok(engine.game);
        }

        let is_new = std::mem::take(&mut is_screen_lost) || engine.game.has_changed();
        if is_new {
            let frame = engine.frame();
            let format = frame.screen.grid.expect("a terminal has cells");
            renderer.submit(frame.scene, &frame.view, format, Some(frame.overlay))?;
        }
        if std::mem::replace(&mut is_in_flight, is_new) {
            show(renderer, &mut terminal)?;
        }
    }
}

/// What the user does until the next frame is due. A key brings that forward, and an order to end does not wait.
fn gather(terminal: &mut Terminal, last_tick: Instant, mut due: Instant) -> io::Result<Vec<Event>> {
    let mut events = Vec::new();
    while let Some(event) = terminal.poll(due.saturating_duration_since(Instant::now()))? {
        events.push(event);
        match event {
            Event::Quit | Event::Signal(_) => break,
            Event::Key(..) | Event::Redraw => due = due.min(last_tick + KEY_LATENCY),
            _ => {}
        }
    }
    Ok(events)
}

fn show(renderer: &mut Renderer, terminal: &mut Terminal) -> Result<(), PlayError> {
    Ok(renderer.receive()?.map_or(Ok(()), |grid| terminal.draw(&grid))?)
}

//! The live view.

mod controls;
mod overlay;
mod state;
mod watch;

use std::path::Path;
use std::time::{Duration, Instant};

use glyphray::{Event, Renderer, Terminal};

use self::state::State;
use crate::args::Options;
use crate::{Result, subject};

/// How soon a key shows, however low the frame rate is set.
const KEY_LATENCY: Duration = Duration::from_millis(100);

pub fn run(input: Option<&Path>, options: &Options) -> Result {
    // Whatever can fail does so before the screen is switched.
    let (loaded, mut renderer) = subject::load_with_renderer(input, options)?;
    let reloads = input.filter(|path| path.is_file()).map(|path| watch::watch(path.to_owned(), loaded.files.clone()));
    let mut terminal = Terminal::open()?;
    let mut state = State::new(loaded, options, renderer.adapter(), terminal.format());

    let interval = Duration::from_secs_f64(1.0 / options.fps());
    let (mut last_tick, mut due) = (Instant::now(), Instant::now());
    let (mut last_frame, mut is_in_flight) = (None, false);
    loop {
        // With time to spare, show the frame at once. Without, start the next one first.
        if Instant::now() < due && std::mem::take(&mut is_in_flight) {
            show(&mut renderer, &mut terminal)?;
        }
        while let Some(event) = terminal.poll(due.saturating_duration_since(Instant::now()))? {
            match event {
                Event::Quit => return Ok(()),
                Event::Signal(number) => {
                    // Whoever sent it should see that it ended us.
                    drop(terminal);
                    return Ok(signal_hook::low_level::emulate_default_handler(number)?);
                }
                Event::Key(key, held) => {
                    if !state.press(key, held) {
                        return Ok(());
                    }
                    due = due.min(last_tick + KEY_LATENCY);
                }
                Event::Mouse { action, column, row, modifiers } => state.point(action, column, row, modifiers),
                Event::Redraw => {
                    while renderer.receive()?.is_some() {}
                    (last_frame, is_in_flight) = (None, false);
                    state.fit(terminal.format());
                }
                _ => {}
            }
        }
        reloads.iter().flat_map(|reloads| reloads.try_iter()).for_each(|result| state.reload(result));

        let now = Instant::now();
        state.advance((now - std::mem::replace(&mut last_tick, now)).as_secs_f64());
        due = (due + interval).max(now);
        let frame = state.frame();
        let is_new = last_frame.as_ref() != Some(&frame);
        if is_new {
            renderer.submit(state.scene(), &frame.view, frame.format, Some(&frame.overlay.to_grid(frame.format)))?;
            last_frame = Some(frame);
        }
        if std::mem::replace(&mut is_in_flight, is_new) {
            show(&mut renderer, &mut terminal)?;
        }
    }
}

fn show(renderer: &mut Renderer, terminal: &mut Terminal) -> Result {
    Ok(renderer.receive()?.map_or(Ok(()), |grid| terminal.draw(&grid))?)
}

//! The terminal's loop.

use std::io::{self, IsTerminal};
use std::time::Instant;

use super::{Pace, PlayError, PlayOptions};
use crate::engine::{Engine, Game, Screen};
use crate::input::Event;
use crate::output::Terminal;
use crate::render::Renderer;

/// Returns the signal that ended the game, if one did.
pub(super) fn play<G: Game>(
    engine: &mut Engine<G>,
    renderer: &mut Renderer,
    options: &PlayOptions,
) -> Result<Option<i32>, PlayError> {
    if !io::stdout().is_terminal() {
        return Err(io::Error::other("standard output is not a terminal").into());
    }
    let mut terminal = Terminal::open()?;
    engine.set_screen(screen_of(&terminal, options));
    let (mut pace, mut is_screen_lost, mut is_in_flight) = (Pace::new(options, 30.0), true, false);
    loop {
        // With time to spare, show the frame at once. Without, start the next one first.
        if Instant::now() < pace.due && std::mem::take(&mut is_in_flight) {
            show(renderer, &mut terminal)?;
        }
        let events = gather(&mut terminal, &pace)?;
        if events.contains(&Event::Redraw) {
            while renderer.receive()?.is_some() {}
            (is_screen_lost, is_in_flight) = (true, false);
            engine.set_screen(screen_of(&terminal, options));
        }
        engine.tick(events.iter().copied(), pace.tick());
        if engine.has_quit() {
            while renderer.receive()?.is_some() {}
            return Ok(events
                .iter()
                .find_map(|event| if let Event::Signal(number) = event { Some(*number) } else { None }));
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

fn screen_of(terminal: &Terminal, options: &PlayOptions) -> Screen {
    let mut format = options.format(terminal.format());
    if let Some(most) = options.cells {
        (format.columns, format.rows) = (format.columns.min(most.x), format.rows.min(most.y));
    }
    Screen::of_cells(format)
}

/// What the user does until the next frame is due. A key brings that forward, and an order to end does not wait.
fn gather(terminal: &mut Terminal, pace: &Pace) -> io::Result<Vec<Event>> {
    let (mut events, mut due) = (Vec::new(), pace.due);
    while let Some(event) = terminal.poll(due.saturating_duration_since(Instant::now()))? {
        events.push(event);
        match event {
            Event::Quit | Event::Signal(_) => break,
            Event::Key(..) | Event::Redraw => due = pace.due_for_key(),
            _ => {}
        }
    }
    Ok(events)
}

fn show(renderer: &mut Renderer, terminal: &mut Terminal) -> Result<(), PlayError> {
    Ok(renderer.receive()?.map_or(Ok(()), |grid| terminal.draw(&grid))?)
}

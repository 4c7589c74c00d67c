//! The terminal's loop. The game steps on every turn, and a frame is made only when the link has room for it.

mod pixel_pacing;
mod pixels;
mod queue;
mod screen;

use std::io;
use std::sync::Arc;
use std::time::Instant;

use self::pixels::PixelFrames;
use self::queue::{FrameQueue, FrameReason};
use self::screen::TerminalScreen;
use super::dynamic_resolution::{DynamicResolution, GRID_COARSENESS, REST};
use super::link_share::{QUIET_FRAMES, share_of_link};
use super::pacing::{COMPILING, FramePacer};
use super::recovery::Recovery;
use super::refiner::Refiner;
use super::{PlayError, PlayOptions, Watchdog};
use crate::engine::{Engine, Game, Screen};
use crate::input::Event;
use crate::output::{Protocol, Terminal};
use crate::render::Renderer;

/// With no kernels in the driver's cache, the first frame can take seconds.
const STARTING: &str = "starting...";

struct TerminalLoop<'a, G> {
    engine: &'a mut Engine<G>,
    watchdog: &'a Watchdog,
    options: &'a PlayOptions,
    queue: FrameQueue<'a>,
    pacer: FramePacer,
    refiner: Refiner,
    pixels: PixelFrames,
    is_stale: bool,
    /// When the frame that shows was made, unless it is as good as it can be.
    unrefined_since: Option<Instant>,
    next_frame: Instant,
    signal: Option<i32>,
}

/// Returns the signal that ended the game, if one did.
pub(super) fn play<G: Game>(
    engine: &mut Engine<G>,
    renderer: &mut Renderer,
    watchdog: &Watchdog,
    options: &PlayOptions,
) -> Result<Option<i32>, PlayError> {
    let mut terminal = Terminal::open_for(options.graphics)?;
    if let Some(rate) = options.bandwidth {
        terminal.set_bandwidth(rate);
    }
    suit(&terminal, engine, renderer, options);
    let screen = TerminalScreen::new(terminal, engine.screen().cells.x);
    screen.lock().announce(STARTING);
    renderer.replace_compile_listener(Some(Arc::new(screen.notifier(COMPILING))));
    let queue = FrameQueue {
        screen,
        renderer,
        in_flight: None,
        resolution: DynamicResolution::default(),
        last_bytes: 0,
        quiet_frames: 0,
    };
    let mut host = TerminalLoop {
        engine,
        watchdog,
        options,
        queue,
        pacer: FramePacer::new(options, 30.0),
        refiner: Refiner::new(options),
        pixels: PixelFrames::new(options),
        is_stale: true,
        unrefined_since: None,
        next_frame: Instant::now(),
        signal: None,
    };
    let mut recovery = Recovery::default();
    loop {
        match host.run() {
            Err(PlayError::Render(error)) => recovery.recover(host.queue.renderer, error)?,
            outcome => return outcome.map(|()| host.signal),
        }
    }
}

impl<G: Game> TerminalLoop<'_, G> {
    /// Plays from a keyframe until the game quits.
    fn run(&mut self) -> Result<(), PlayError> {
        self.queue.forget_screen()?;
        self.refiner.forget();
        self.pixels.forget();
        self.is_stale = true;
        while !self.engine.has_quit() {
            self.turn()?;
        }
        self.queue.forget_screen()
    }

    fn turn(&mut self) -> Result<(), PlayError> {
        let Self { engine, queue, pacer, refiner, .. } = self;
        // With time to spare, show the frame at once. Without, start the next one first.
        if Instant::now() < pacer.due {
            queue.show(None, pacer.interval)?;
        }
        let events = gather(&mut queue.screen.lock().terminal, pacer)?;
        let is_cleared = events.contains(&Event::Redraw);
        if is_cleared {
            let mut screen = queue.screen.lock();
            suit(&screen.terminal, engine, queue.renderer, self.options);
            screen.forget(engine.screen().cells.x);
        }
        // Nothing may fail before this, or the game would miss the events.
        self.watchdog.tick(engine, queue.renderer, events.iter().copied(), pacer.tick());
        if engine.has_quit() {
            self.signal =
                events.iter().find_map(|event| if let Event::Signal(number) = event { Some(*number) } else { None });
            return Ok(());
        }
        if is_cleared {
            queue.forget_screen()?;
            refiner.forget();
            self.pixels.forget();
        }

        self.is_stale |= is_cleared || engine.game().has_changed();
        let reason = match self.unrefined_since.as_ref().map(Instant::elapsed) {
            _ if self.is_stale || refiner.is_converging(queue.renderer) => Some(FrameReason::Change),
            Some(rested) if rested >= REST.max(self.pixels.patience) => Some(FrameReason::Refinement),
            _ => (queue.quiet_frames < QUIET_FRAMES).then_some(FrameReason::Settling),
        };
        let (rate, cells) = (queue.screen.lock().terminal.bandwidth(), engine.screen().cells.element_product());
        let (period, budget) = share_of_link(rate, cells, queue.last_bytes, pacer.interval);
        let is_due = Instant::now() + pacer.interval / 2 >= self.next_frame
            || events.iter().any(|event| matches!(event, Event::Key(..)));
        let Some(reason) = reason.filter(|_| is_due && queue.has_room(pacer.interval)) else {
            return queue.show(None, pacer.interval);
        };

        let (start, interval) = (Instant::now(), pacer.interval);
        let submitted = self.submit(reason, budget)?;
        if submitted.is_some() {
            self.next_frame = start + period;
        }
        self.queue.show(submitted.map(|reason| (reason, start.elapsed())), interval)
    }

    /// Says what the frame that was submitted is for. A slice of refinement may have none to show.
    fn submit(&mut self, reason: FrameReason, budget: Option<u32>) -> Result<Option<FrameReason>, PlayError> {
        let Self { engine, queue, refiner, .. } = self;
        let start = Instant::now();
        if reason == FrameReason::Settling {
            queue.renderer.resubmit(budget, engine.overlay())?;
            return Ok(Some(reason));
        }
        let frame = engine.frame();
        let was_of_pixels = self.pixels.are_shown();
        if let Some(is_final) =
            self.pixels.draw(queue, refiner, &frame, reason == FrameReason::Change, self.is_stale)?
        {
            let since = if reason == FrameReason::Change && self.is_stale { Some(start) } else { self.unrefined_since };
            (self.is_stale, queue.quiet_frames, self.unrefined_since) =
                (false, QUIET_FRAMES, since.filter(|_| !is_final));
            return Ok(None);
        }
        if was_of_pixels {
            queue.forget_screen()?;
            refiner.forget();
        }
        let adapts = !self.options.keeps_samples && frame.scene.is_traced();
        let has_better_at_rest = adapts || queue.screen.lock().terminal.pixel_format().is_some();
        let (reason, view) = if refiner.continues(&frame, self.is_stale) {
            match refiner.refine(queue.renderer, &frame, self.is_stale)? {
                Some(view) => (FrameReason::Refinement, view),
                None if queue.quiet_frames < QUIET_FRAMES => return self.submit(FrameReason::Settling, budget),
                None => return Ok(None),
            }
        } else {
            let view = match reason {
                FrameReason::Change if adapts => queue.resolution.in_motion(frame.view, GRID_COARSENESS),
                FrameReason::Refinement if adapts => queue.resolution.at_rest(frame.view),
                _ => frame.view,
            };
            (reason, refiner.restart(&frame, view, self.is_stale))
        };
        let format = frame.screen.grid.expect("a terminal has cells").with_budget(budget);
        queue.renderer.submit(frame.scene, &view, format, Some(frame.overlay))?;
        (self.is_stale, queue.quiet_frames) = (false, 0);
        self.unrefined_since = match reason {
            FrameReason::Change => has_better_at_rest.then_some(start),
            _ => self.unrefined_since.filter(|_| refiner.is_unfinished()),
        };
        Ok(Some(reason))
    }
}

/// Gives the game its screen, and the renderer the terminal's theme.
fn suit(terminal: &Terminal, engine: &mut Engine<impl Game>, renderer: &mut Renderer, options: &PlayOptions) {
    let mut format = options.format(terminal.format());
    // Sixels on the last row would scroll the screen.
    if terminal.pixel_format().is_some_and(|pixels| matches!(pixels.protocol, Protocol::Sixel { .. })) {
        format.rows = (format.rows - 1).max(1);
    }
    if let Some(most) = options.cells {
        (format.columns, format.rows) = (format.columns.min(most.x), format.rows.min(most.y));
    }
    engine.set_screen(Screen::of_cells(format));
    if !options.knows_theme {
        renderer.paper.is_light = terminal.is_light();
    }
}

/// What the user does until the next frame is due. A key brings that forward, and an order to end does not wait.
fn gather(terminal: &mut Terminal, pacer: &FramePacer) -> io::Result<Vec<Event>> {
    let (mut events, mut due) = (Vec::new(), pacer.due);
    while let Some(event) = terminal.poll(due.saturating_duration_since(Instant::now()))? {
        events.push(event);
        match event {
            Event::Quit | Event::Signal(_) => break,
            Event::Key(..) | Event::Redraw => due = pacer.due_for_key(),
            _ => {}
        }
    }
    Ok(events)
}

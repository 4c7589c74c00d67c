//! One guest's game and screen.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use glam::UVec2;
use tokio::sync::mpsc::error::TryRecvError;
use tokio::sync::mpsc::{Receiver, UnboundedSender};

use super::connection::{Arrival, Input, Output};
use crate::engine::{Engine, Game, Screen};
use crate::host::PlayOptions;
use crate::host::dynamic_resolution::{DynamicResolution, GRID_COARSENESS};
use crate::host::link_share::{QUIET_FRAMES, share_of_link};
use crate::host::pacing::FramePacer;
use crate::input::Event;
use crate::output::RemoteTerminal;
use crate::render::{RenderError, Renderer, ScreenState};

/// A larger window has the picture in its corner.
const LARGEST: UVec2 = UVec2::new(240, 80);
/// In seconds.
const LONGEST_IDLE: f64 = 600.0;
/// The pieces of input that are taken at a time, so that a flood of them holds nobody up.
const PIECES: usize = 8;
/// On the way out, the least and the most that reports and answers are waited for.
const DRAIN: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];
/// Frames get fewer rays if a round of all guests' would take longer than so many intervals.
const TOO_SLOW: f32 = 1.3;

pub(super) struct Visitor {
    /// None once the game is over. The time is when it ended.
    engine: Result<Engine<Box<dyn Game>>, Instant>,
    ending: Arc<OnceLock<String>>,
    terminal: RemoteTerminal,
    input: Receiver<Input>,
    output: UnboundedSender<Output>,
    pacer: FramePacer,
    /// By the pacer's clock.
    last_key: f64,
    screen: Option<ScreenState>,
    resolution: DynamicResolution,
    /// Whether the terminal has lost what it showed.
    is_cleared: bool,
    last_bytes: usize,
    quiet_frames: u32,
    pub next_frame: Instant,
}

impl Visitor {
    pub fn new(
        (game, ending): (Box<dyn Game>, Arc<OnceLock<String>>),
        arrival: Arrival,
        options: &PlayOptions,
    ) -> Self {
        let Arrival { variables, size, input, output, .. } = arrival;
        let (mut terminal, opening) = RemoteTerminal::open(variables);
        terminal.resize(size);
        let _ = output.send(Output::Text(opening));
        let (engine, now) = (Ok(Engine::new(game, Screen::of_pixels(1, 1))), Instant::now());
        let (pacer, (screen, resolution)) = (FramePacer::new(options, 30.0), Default::default());
        Self {
            engine,
            ending,
            terminal,
            input,
            output,
            pacer,
            last_key: 0.0,
            screen,
            resolution,
            is_cleared: true,
            last_bytes: 0,
            quiet_frames: 0,
            next_frame: now,
        }
    }

    pub fn dismiss(&mut self, reason: &str) {
        if self.engine.is_ok() {
            self.ending.get_or_init(|| reason.to_owned());
            self.end();
        }
    }

    fn end(&mut self) {
        let [stop_reports, _] = RemoteTerminal::closing();
        let _ = self.output.send(Output::Text(stop_reports));
        (self.engine, self.screen) = (Err(Instant::now()), None);
    }

    /// Takes the guest's input, and the steps that are due. Says whether they are still there.
    pub fn step(&mut self) -> bool {
        for _ in 0..PIECES {
            match self.input.try_recv() {
                Ok(Input::Bytes(bytes, time)) => self.terminal.feed(&bytes, time),
                Ok(Input::Resize(size)) => self.terminal.resize(size),
                Ok(Input::Written(bytes, time)) => self.terminal.written(bytes, time),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return false,
            }
        }
        let events = self.terminal.take_events();
        let engine = match &mut self.engine {
            Ok(engine) => engine,
            Err(since) if since.elapsed() < DRAIN[usize::from(!self.terminal.has_answered())] => return true,
            Err(_) => {
                let ([_, give_back], reason) = (RemoteTerminal::closing(), self.ending.get());
                let words = reason.map(|reason| format!("glyphray: {}\r\n", reason.replace(char::is_control, " ")));
                let _ = self.output.send(Output::Text(give_back + &words.unwrap_or_default()));
                let _ = self.output.send(Output::Close(reason.is_some().into()));
                return false;
            }
        };
        if events.contains(&Event::Redraw) {
            let mut format = self.terminal.format();
            (format.columns, format.rows) = (format.columns.min(LARGEST.x), format.rows.min(LARGEST.y));
            engine.set_screen(Screen::of_cells(format));
            self.is_cleared = true;
        }
        if events.iter().any(|event| matches!(event, Event::Key(..) | Event::Mouse { .. })) {
            self.last_key = self.pacer.clock;
        }
        engine.tick(events, self.pacer.tick());
        if engine.has_quit() {
            self.end();
        } else if self.pacer.clock - self.last_key > LONGEST_IDLE {
            self.dismiss("you were idle for ten minutes");
        }
        true
    }

    pub fn wants_frame(&self, now: Instant) -> bool {
        let (Ok(engine), pacer) = (&self.engine, &self.pacer) else { return false };
        let has_news = self.is_cleared || engine.game().has_changed() || self.quiet_frames < QUIET_FRAMES;
        has_news && now >= self.next_frame && self.terminal.is_known() && self.terminal.is_ready(pacer.interval)
    }

    /// Sends a frame. The renderer is shared among so many `guests`.
    pub fn draw(&mut self, renderer: &mut Renderer, guests: u32) -> Result<(), RenderError> {
        let (Ok(engine), pacer, start) = (&mut self.engine, &self.pacer, Instant::now()) else { return Ok(()) };
        let (is_cleared, cells) = (std::mem::take(&mut self.is_cleared), engine.screen().cells.element_product());
        let last_bytes = if is_cleared { usize::MAX / 4 } else { self.last_bytes };
        let (period, budget) = share_of_link(self.terminal.bandwidth(), cells, last_bytes, pacer.interval);
        let is_light = self.terminal.is_light();
        let is_new = is_cleared || engine.game().has_changed();
        let grid = renderer.on_screen(&mut self.screen, |renderer| {
            renderer.paper.is_light = is_light;
            if is_cleared {
                renderer.forget_screen();
            }
            if is_new {
                let frame = engine.frame();
                let view = if frame.scene.is_traced() {
                    self.resolution.in_motion(frame.view, GRID_COARSENESS)
                } else {
                    frame.view
                };
                let format = frame.screen.grid.expect("a terminal has cells").with_budget(budget);
                renderer.submit(frame.scene, &view, format, Some(frame.overlay))?;
            } else {
                renderer.resubmit(budget, engine.overlay())?;
            }
            renderer.receive()
        })?;
        let (text, spent) = (self.terminal.draw(&grid.expect("a frame was submitted")), start.elapsed());
        if is_new && !is_cleared {
            self.resolution.note(spent, pacer.interval.mul_f32(TOO_SLOW) / guests);
        }
        // A large window takes no more than its share of the time. A first frame may have waited for kernels, so that is capped.
        let turn = (spent * (guests - 1) / 2).min(Duration::from_millis(250));
        self.next_frame = (self.next_frame + period).max(start + turn);
        (self.last_bytes, self.quiet_frames) =
            (text.len(), if text.is_empty() && !is_new { self.quiet_frames + 1 } else { 0 });
        if !text.is_empty() {
            let _ = self.output.send(Output::Frame(text));
        }
        Ok(())
    }

    pub fn forget_device(&mut self) {
        (self.screen, self.is_cleared) = (None, true);
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc::{channel, unbounded_channel};

    use super::*;
    use crate::engine::{Moment, Step};
    use crate::scene::{Scene, View};

    struct Blank;

    impl Game for Blank {
        fn step(&mut self, _: &mut Step<'_>) {}
        fn draw(&self, _: &mut Scene, _: &Moment) {}
        fn view(&self, _: &Moment) -> View {
            View::flat()
        }
    }

    #[test]
    fn a_window_has_a_largest_size_and_only_keys_keep_a_guest_from_being_idle() {
        let ((to_game, input), (output, _from_game), ending) =
            (channel(8), unbounded_channel(), Arc::<OnceLock<_>>::default());
        let arrival =
            Arrival { name: String::new(), variables: Default::default(), size: [u32::MAX; 4], input, output };
        let mut visitor = Visitor::new((Box::new(Blank), ending.clone()), arrival, &PlayOptions::default());
        let mut send = |bytes: &[u8], then_wait: f64| {
            assert!(to_game.try_send(Input::Bytes(bytes.to_vec(), Instant::now())).is_ok() && visitor.step());
            visitor.pacer.clock += then_wait;
            visitor.step();
            visitor.engine.as_ref().ok().map(|engine| engine.screen().cells)
        };
        assert_eq!(
            [send(b"w", 400.0), send(b"w", 400.0), send(b"\x1b[?62c", 400.0)],
            [Some(LARGEST), Some(LARGEST), None]
        );
        assert!(ending.get().unwrap().contains("idle"));
    }
}

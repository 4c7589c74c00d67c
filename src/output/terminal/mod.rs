//! The live terminal: the whole screen, keys and the mouse, and putting it all back.

mod bandwidth;
#[cfg(any(unix, feature = "ssh"))]
mod decoder;
mod detect;
mod events;
mod graphics;
#[cfg(all(unix, feature = "cli"))]
mod inquiry;
#[cfg(any(unix, feature = "ssh"))]
mod keyboard;
mod modes;
mod probe;
#[cfg(feature = "ssh")]
mod remote;
#[cfg_attr(not(any(unix, feature = "ssh")), expect(dead_code, reason = "only Unix terminals are asked"))]
mod replies;
#[cfg(any(unix, feature = "ssh"))]
mod sequences;
mod threads;
mod tmux;

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub use detect::detect_format;
pub(crate) use graphics::{Graphics, PixelFormat, Pixels, Protocol};
pub(crate) use modes::give_back_from_any_thread;
pub use probe::Probe;
#[cfg(feature = "ssh")]
pub(crate) use remote::{RemoteTerminal, VARIABLES};
#[cfg(feature = "cli")]
pub(crate) use {graphics::print_pixels, tmux::Tmux};

use self::bandwidth::BandwidthEstimator;
use self::graphics::PixelEncoder;
use self::modes::Modes;
use self::probe::ASK;
use self::threads::{Message, Reader};
use super::Encoder;
use super::ansi::BEGIN_FRAME;
use super::signals::{Signal, Signals, Stop};
use crate::grid::{Grid, GridFormat};
use crate::input::{Event, Key};

/// The longest that the first frame waits for the terminal's answers. Later ones still count.
const PROBE_TIME: Duration = Duration::from_millis(80);
/// The longest that a signal waits to be noticed.
const SIGNAL_LATENCY: Duration = Duration::from_millis(25);
/// On the way out, input is thrown away until it has paused for the first of these, or for the second in all.
const DRAIN: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(500)];
/// And answers that are due are waited for this long, besides the round trip.
const LAST_ANSWERS: Duration = Duration::from_secs(2);

/// The terminal's whole screen, with its keys and its mouse. Nothing here waits for it to take bytes.
///
/// The terminal is put back as it was when this is dropped, when any thread panics, and for the
/// length of a Ctrl-Z. Ctrl-C or Ctrl-\ arrives as [`Event::Quit`], and a signal to end as [`Event::Signal`].
pub struct Terminal {
    modes: Modes,
    reader: Option<Reader>,
    messages: Receiver<Message>,
    signals: Signals,
    events: VecDeque<Event>,
    encoder: Encoder,
    graphics: Graphics,
    /// It is there from a frame of pixels until one of cells.
    pixel_encoder: Option<PixelEncoder>,
    probe: Probe,
    estimator: BandwidthEstimator,
    opened: Instant,
}

impl Terminal {
    /// Takes over the screen of standard output, and asks the terminal what it can do.
    pub fn open() -> io::Result<Self> {
        Self::open_for(Graphics::Cells)
    }

    pub(crate) fn open_for(graphics: Graphics) -> io::Result<Self> {
        if !io::stdout().is_terminal() {
            return Err(io::Error::other("standard output is not a terminal"));
        }
        let ((sender, messages), signals) = (channel(), Signals::catch()?);
        let (events, encoder, probe, estimator) =
            (VecDeque::new(), Encoder::new(), Probe::unasked(), BandwidthEstimator::new());
        let mut terminal = Self {
            modes: Modes::new(sender)?,
            reader: None,
            messages,
            signals,
            events,
            encoder,
            graphics,
            pixel_encoder: None,
            probe,
            estimator,
            opened: Instant::now(),
        };
        terminal.take_over()?;
        if detect::can_be_asked() {
            terminal.opened = Instant::now();
            terminal.modes.send_control(&terminal.probe.questions(graphics != Graphics::Cells));
            terminal.await_answers(PROBE_TIME)?;
            terminal.events.retain(|event| *event != Event::Redraw);
        }
        Ok(terminal)
    }

    /// Sends no more than so many bytes a second, in place of what is measured.
    pub fn set_bandwidth(&mut self, bytes_a_second: f64) {
        self.estimator.set_rate(bytes_a_second);
    }

    /// The bytes a second that the terminal can be sent. A frame's [budget](GridFormat::budget) is its share of them.
    pub fn bandwidth(&self) -> f64 {
        self.estimator.rate()
    }

    /// Whether a frame that is drawn `within` this long would not have to queue behind others. If it would, leave it out.
    pub fn is_ready(&self, within: Duration) -> bool {
        self.estimator.is_ready(self.seconds_at(Instant::now()), within.as_secs_f64())
    }

    /// The screen's size now, with the glyphs and the colours that suit it.
    pub fn format(&self) -> GridFormat {
        detect::format_for(self.modes.window(), &self.probe)
    }

    /// Starts sending the cells that changed, and returns how many bytes that takes.
    /// A grid that no longer fits on the screen is left out.
    pub fn draw(&mut self, grid: &Grid) -> io::Result<usize> {
        if !self.has_room_for(grid) {
            return Ok(0);
        }
        let removal = self.pixel_encoder.take().map(|pixels| {
            self.encoder = Encoder::new();
            [BEGIN_FRAME, &pixels.removal()].concat()
        });
        let update = removal.unwrap_or_default() + self.encoder.encode(grid);
        self.send(update)
    }

    /// How pixels are to be sent, if they are.
    pub(crate) fn pixel_format(&self) -> Option<PixelFormat> {
        PixelFormat::choose(self.graphics, &self.probe, true)
    }

    pub(crate) fn is_light(&self) -> bool {
        self.probe.is_light()
    }

    /// As [`Self::draw`], for pixels under an overlay that has the screen's cells. With none, the last ones stay.
    pub(crate) fn draw_pixels(
        &mut self,
        format: PixelFormat,
        pixels: Option<Pixels>,
        overlay: &Grid,
    ) -> io::Result<usize> {
        if !self.has_room_for(overlay) {
            return Ok(0);
        }
        let encoder = self.pixel_encoder.get_or_insert_with(|| PixelEncoder::new(format));
        encoder.format = format;
        self.modes.set_removal([encoder.removal(), encoder.refresh()]);
        let update = encoder.encode(pixels, overlay)?;
        self.send(update)
    }

    fn has_room_for(&self, grid: &Grid) -> bool {
        let room = self.format();
        grid.columns() <= room.columns && grid.rows() <= room.rows
    }

    fn send(&mut self, update: String) -> io::Result<usize> {
        let (length, now) = (update.len(), self.seconds_at(Instant::now()));
        if length > 0 {
            self.modes.send_frame(update + if self.estimator.round_trip().is_some() { ASK } else { "" })?;
            self.estimator.sent(length, now);
        }
        Ok(length)
    }

    /// The screen may have been cleared, or have a new size or a new place in tmux.
    fn forget_screen(&mut self) {
        self.encoder = Encoder::new();
        if let Some(pixels) = self.pixel_encoder.take() {
            self.modes.send_control(&pixels.removal());
        }
        if self.graphics != Graphics::Cells {
            self.probe.tmux = tmux::Tmux::ask();
        }
    }

    /// Shows ASCII text at the top left, until the first grid covers it.
    pub(crate) fn announce(&mut self, text: &str) {
        self.pixel_encoder.iter_mut().for_each(PixelEncoder::forget);
        self.modes.send_control(&format!("\x1b[H{text}"));
    }

    /// Waits up to `timeout` for the user to do something.
    pub fn poll(&mut self, timeout: Duration) -> io::Result<Option<Event>> {
        let start = Instant::now();
        loop {
            match self.signals.take() {
                Some(Signal::End(number)) => return Ok(Some(Event::Signal(number))),
                Some(Signal::Suspend) => self.suspend(Stop::Process)?,
                Some(Signal::Continue) => self.take_over().map(|()| self.events.push_back(Event::Redraw))?,
                Some(Signal::Resize) => {
                    self.probe.window_cell_size = self.modes.window().and_then(detect::cell_size);
                    self.events.push_back(Event::Redraw);
                }
                None => {}
            }
            let event = match self.events.pop_front() {
                Some(Event::Key(Key::Char('l'), held)) if held.control => Event::Redraw,
                Some(Event::Key(Key::Char('z'), held)) if held.control => {
                    self.suspend(Stop::Job)?;
                    continue;
                }
                Some(event) => event,
                None if self.receive(timeout.saturating_sub(start.elapsed()).min(SIGNAL_LATENCY))?
                    || start.elapsed() < timeout =>
                {
                    continue;
                }
                None => return Ok(None),
            };
            if event == Event::Redraw {
                self.forget_screen();
            }
            return Ok(Some(event));
        }
    }

    fn seconds_at(&self, time: Instant) -> f64 {
        time.saturating_duration_since(self.opened).as_secs_f64()
    }

    /// Handles one message from the threads, if any comes in time.
    fn receive(&mut self, timeout: Duration) -> io::Result<bool> {
        let Ok(message) = self.messages.recv_timeout(timeout) else { return Ok(false) };
        match message {
            Message::Event(event) => self.events.push_back(event),
            Message::Written(written) => self.estimator.written(&written, self.seconds_at(Instant::now())),
            Message::Failure(error) => return Err(error),
            Message::Reply(reply, time) => {
                // Most replies are to the question after a frame, and cannot change the format.
                let (before, seconds) = (self.probe.clone(), self.seconds_at(time));
                let news = self.probe.take(reply, seconds, &mut self.estimator);
                let look = |probe: &Probe| {
                    (
                        detect::format_for(self.modes.window(), probe),
                        PixelFormat::choose(self.graphics, probe, true),
                        probe.is_light(),
                    )
                };
                if self.probe != before && look(&self.probe) != look(&before) {
                    self.events.push_back(Event::Redraw);
                }
                self.events.extend(news);
            }
        }
        Ok(true)
    }

    /// Keys that come meanwhile are kept.
    fn await_answers(&mut self, patience: Duration) -> io::Result<()> {
        while !self.probe.is_answered()
            && detect::can_be_asked()
            && self.receive(patience.saturating_sub(self.opened.elapsed()))?
        {}
        Ok(())
    }

    fn take_over(&mut self) -> io::Result<()> {
        self.modes.take_over()?;
        if self.reader.is_none() {
            self.reader = Some(self.modes.start_reader()?);
        }
        Ok(())
    }

    /// Reports and answers that are already on their way would land in the shell, so they are waited for.
    fn give_back(&mut self) {
        self.modes.stop_reports();
        let (start, round_trip) = (Instant::now(), Duration::from_secs_f64(self.estimator.round_trip().unwrap_or(0.0)));
        while self.estimator.unanswered() > 0
            && start.elapsed() < round_trip + LAST_ANSWERS
            && self.receive(DRAIN[0]).is_ok()
        {}
        let start = Instant::now();
        while start.elapsed() < DRAIN[1] && self.receive(DRAIN[0]).unwrap_or(false) {}
        self.reader = None;
        self.modes.give_back();
    }

    fn suspend(&mut self, stop: Stop) -> io::Result<()> {
        if !Signals::can_stop() {
            return Ok(());
        }
        self.give_back();
        self.signals.stop(stop)?;
        // No key is still held.
        self.events = [Event::Redraw, Event::FocusLost].into();
        self.take_over()
    }
}

impl Probe {
    /// Takes over the screen for a moment, and waits up to a second for the answers.
    pub fn ask() -> io::Result<Self> {
        let mut terminal = Terminal::open_for(Graphics::Auto)?;
        terminal.await_answers(Duration::from_secs(1))?;
        Ok(terminal.probe.clone())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.give_back();
    }
}

impl std::fmt::Debug for Terminal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Terminal").field("probe", &self.probe).finish_non_exhaustive()
    }
}

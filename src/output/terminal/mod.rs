//! The live terminal: the whole screen, keys and the mouse, and putting it all back.

mod detect;
mod events;
#[cfg(unix)]
mod keyboard;
mod link;
mod modes;
mod probe;
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix terminals are asked"))]
mod replies;
#[cfg(unix)]
mod sequences;
mod threads;

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub use detect::detect_format;
pub(crate) use modes::give_back_from_any_thread;
pub use probe::Probe;

use self::link::Link;
use self::modes::Modes;
use self::replies::Reply;
use self::threads::{News, Reader};
use super::Encoder;
use super::signals::{Signal, Signals, Stop};
use crate::grid::{Grid, GridFormat};
use crate::input::{Event, Key};

/// Every terminal answers this, once it has dealt with all that came before.
const ASK: &str = "\x1b[c";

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
    news: Receiver<News>,
    signals: Signals,
    events: VecDeque<Event>,
    encoder: Encoder,
    probe: Probe,
    link: Link,
    opened: Instant,
}

impl Terminal {
    /// Takes over the screen of standard output, and asks the terminal what it can do.
    pub fn open() -> io::Result<Self> {
        if !io::stdout().is_terminal() {
            return Err(io::Error::other("standard output is not a terminal"));
        }
        let ((sender, news), signals) = (channel(), Signals::catch()?);
        let (events, encoder, probe, link) = (VecDeque::new(), Encoder::new(), Probe::default(), Link::new());
        let mut terminal = Self {
            modes: Modes::new(sender)?,
            reader: None,
            news,
            signals,
            events,
            encoder,
            probe,
            link,
            opened: Instant::now(),
        };
        terminal.take_over()?;
        if detect::can_be_asked() {
            terminal.opened = Instant::now();
            terminal.modes.send_control(&[probe::QUESTIONS, ASK].concat());
            terminal.await_answers(PROBE_TIME)?;
            terminal.events.retain(|event| *event != Event::Redraw);
        }
        Ok(terminal)
    }

    /// Sends no more than so many bytes a second, in place of what is measured.
    pub fn set_bandwidth(&mut self, bytes_a_second: f64) {
        self.link.give(bytes_a_second);
    }

    /// The bytes a second that the terminal can be sent. A frame's [budget](GridFormat::budget) is its share of them.
    pub fn bandwidth(&self) -> f64 {
        self.link.rate()
    }

    /// Whether a frame that is drawn `within` this long would not have to queue behind others. If it would, leave it out.
    pub fn is_ready(&self, within: Duration) -> bool {
        self.link.is_ready(self.seconds_at(Instant::now()), within.as_secs_f64())
    }

    /// The screen's size now, with the glyphs and the colours that suit it.
    pub fn format(&self) -> GridFormat {
        detect::format_for(self.modes.window(), &self.probe)
    }

    /// Starts sending the cells that changed, and returns how many bytes that takes.
    /// A grid that no longer fits on the screen is left out.
    pub fn draw(&mut self, grid: &Grid) -> io::Result<usize> {
        let (room, now) = (self.format(), self.seconds_at(Instant::now()));
        let fits = grid.columns() <= room.columns && grid.rows() <= room.rows;
        let update = if fits { self.encoder.encode(grid) } else { "" };
        if !update.is_empty() {
            self.modes.send_frame([update, if self.link.round_trip().is_some() { ASK } else { "" }].concat())?;
            self.link.sent(update.len(), now);
        }
        Ok(update.len())
    }

    /// Shows ASCII text at the top left, until the first grid covers it.
    pub(crate) fn announce(&mut self, text: &str) {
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
                Some(Signal::Resize) => self.events.push_back(Event::Redraw),
                None => {}
            }
            let event = match self.events.pop_front() {
                Some(Event::Key(Key::Char('l'), held)) if held.control => Event::Redraw,
                Some(Event::Key(Key::Char('z'), held)) if held.control => {
                    self.suspend(Stop::Job)?;
                    continue;
                }
                Some(event) => event,
                None if self.hear(timeout.saturating_sub(start.elapsed()).min(SIGNAL_LATENCY))?
                    || start.elapsed() < timeout =>
                {
                    continue;
                }
                None => return Ok(None),
            };
            if event == Event::Redraw {
                self.encoder = Encoder::new();
            }
            return Ok(Some(event));
        }
    }

    fn seconds_at(&self, time: Instant) -> f64 {
        time.saturating_duration_since(self.opened).as_secs_f64()
    }

    /// Takes one piece of news, if any comes in time.
    fn hear(&mut self, timeout: Duration) -> io::Result<bool> {
        let Ok(news) = self.news.recv_timeout(timeout) else { return Ok(false) };
        match news {
            News::Event(event) => self.events.push_back(event),
            News::Written(written) => self.link.written(&written, self.seconds_at(Instant::now())),
            News::Failure(error) => return Err(error),
            News::Reply(Reply::Attributes, time) if self.probe.round_trip.is_some() => {
                self.link.answered(self.seconds_at(time))
            }
            News::Reply(reply, time) => {
                let before = (self.format(), self.probe.has_keyboard_protocol);
                if reply == Reply::Attributes {
                    self.probe.round_trip = Some(time.saturating_duration_since(self.opened));
                    self.link.start_asking(self.seconds_at(time));
                }
                self.probe.note(reply);
                self.events.extend((self.format() != before.0).then_some(Event::Redraw));
                self.events
                    .extend((self.probe.has_keyboard_protocol && !before.1).then_some(Event::ReleasesAreReported));
            }
        }
        Ok(true)
    }

    /// Keys that come meanwhile are kept.
    fn await_answers(&mut self, patience: Duration) -> io::Result<()> {
        while self.probe.round_trip.is_none()
            && detect::can_be_asked()
            && self.hear(patience.saturating_sub(self.opened.elapsed()))?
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
        let (start, round_trip) = (Instant::now(), Duration::from_secs_f64(self.link.round_trip().unwrap_or(0.0)));
        while self.link.unanswered() > 0 && start.elapsed() < round_trip + LAST_ANSWERS && self.hear(DRAIN[0]).is_ok() {
        }
        let start = Instant::now();
        while start.elapsed() < DRAIN[1] && self.hear(DRAIN[0]).unwrap_or(false) {}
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

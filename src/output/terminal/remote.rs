//! A terminal at the other end of a connection. It is given the bytes that come, and gives the text to send.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use termina::WindowSize;

use super::bandwidth::{BandwidthEstimator, WriteTiming};
use super::decoder::{Decoded, Decoder};
use super::detect;
use super::modes::{GIVE_SCREEN_BACK, POP_KEYBOARD, PUSH_KEYBOARD, START_REPORTS, STOP_REPORTS, TAKE_SCREEN};
use super::probe::{ASK, Probe, QUESTIONS};
use crate::grid::{Grid, GridFormat};
use crate::input::{Event, Key};
use crate::output::Encoder;

/// The environment's variables that say what a terminal can show.
pub(crate) const VARIABLES: [&str; 7] = ["TERM", "TERM_PROGRAM", "COLORTERM", "NO_COLOR", "LANG", "LC_ALL", "LC_CTYPE"];

pub(crate) struct RemoteTerminal {
    variables: BTreeMap<&'static str, String>,
    window: Option<WindowSize>,
    decoder: Decoder,
    encoder: Encoder,
    probe: Probe,
    estimator: BandwidthEstimator,
    events: Vec<Event>,
    opened: Instant,
    last_heard: Instant,
}

impl RemoteTerminal {
    /// Also gives the text that takes over its screen.
    pub fn open(variables: BTreeMap<&'static str, String>) -> (Self, String) {
        let ((window, decoder, probe, events), now) = (Default::default(), Instant::now());
        let (encoder, estimator) = (Encoder::new(), BandwidthEstimator::new());
        let terminal =
            Self { variables, window, decoder, encoder, probe, estimator, events, opened: now, last_heard: now };
        let questions =
            if detect::can_be_asked_in(|name| terminal.variable(name)) { [QUESTIONS, ASK] } else { [""; 2] };
        let text = [TAKE_SCREEN, START_REPORTS, PUSH_KEYBOARD, questions[0], questions[1]].concat();
        (terminal, text)
    }

    /// Send the first, wait until it [has answered](Self::has_answered), and send the second. Otherwise what is still on its way
    /// would land in its shell.
    pub fn closing() -> [String; 2] {
        [[POP_KEYBOARD, STOP_REPORTS].concat(), GIVE_SCREEN_BACK.to_owned()]
    }

    fn variable(&self, name: &str) -> String {
        self.variables.get(name).cloned().unwrap_or_default()
    }

    fn seconds_at(&self, time: Instant) -> f64 {
        time.saturating_duration_since(self.opened).as_secs_f64()
    }

    /// Whether it has answered its first questions, or has had its time to.
    pub fn is_known(&self) -> bool {
        self.probe.round_trip.is_some() || self.opened.elapsed() > Duration::from_millis(400)
    }

    pub fn has_answered(&self) -> bool {
        self.is_known() && self.estimator.unanswered() == 0
    }

    pub fn format(&self) -> GridFormat {
        detect::format_in(self.window, &self.probe, |name| self.variable(name))
    }

    pub fn is_light(&self) -> bool {
        self.probe.has_light_background == Some(true)
    }

    /// Columns and rows, and then pixels. A size of 0 is not known.
    pub fn resize(&mut self, size: [u32; 4]) {
        let [cols, rows, width, height] = size.map(|side| side.min(u16::MAX.into()) as u16);
        self.window = Some(WindowSize { cols, rows, pixel_width: Some(width), pixel_height: Some(height) })
            .filter(|_| cols.min(rows) > 0);
        self.events.push(Event::Redraw);
    }

    /// Takes bytes that came at a `time`.
    pub fn feed(&mut self, bytes: &[u8], time: Instant) {
        self.last_heard = time;
        self.decoder.feed(bytes).into_iter().for_each(|decoded| self.take(decoded, time));
    }

    fn take(&mut self, decoded: Decoded, time: Instant) {
        match decoded {
            Decoded::Event(event) if event.is_quit_key() => self.events.push(Event::Quit),
            Decoded::Event(Event::Key(Key::Char('l'), held)) if held.control => self.events.push(Event::Redraw),
            Decoded::Event(event) => self.events.push(event),
            Decoded::Reply(reply) => {
                let (before, seconds) = (self.format(), self.seconds_at(time));
                self.events.extend(self.probe.take(reply, seconds, &mut self.estimator));
                self.events.extend((self.format() != before).then_some(Event::Redraw));
            }
        }
    }

    /// What its user has done since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.decoder
            .pause(self.last_heard.elapsed())
            .into_iter()
            .for_each(|decoded| self.take(decoded, Instant::now()));
        if self.events.contains(&Event::Redraw) {
            self.encoder = Encoder::new();
        }
        std::mem::take(&mut self.events)
    }

    pub fn bandwidth(&self) -> f64 {
        self.estimator.rate()
    }

    pub fn is_ready(&self, within: Duration) -> bool {
        self.estimator.is_ready(self.seconds_at(Instant::now()), within.as_secs_f64())
    }

    /// The text for the cells that changed. Unless it is empty, send it, and say when it has been [written](Self::written).
    pub fn draw(&mut self, grid: &Grid) -> String {
        let (now, update) = (self.seconds_at(Instant::now()), self.encoder.encode(grid));
        if update.is_empty() {
            return String::new();
        }
        self.estimator.sent(update.len(), now);
        [update, if self.estimator.round_trip().is_some() { ASK } else { "" }].concat()
    }

    pub fn written(&mut self, bytes: usize, time: Duration) {
        let timing = WriteTiming { time, bytes_when_full: bytes, time_when_full: time };
        self.estimator.written(&timing, self.seconds_at(Instant::now()));
    }
}

//! Ends the program on a second Ctrl-C or signal, when a frame takes too long for the game to hear the first.

use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;

use super::recorder::Recorder;
use crate::engine::{Engine, Game};
use crate::input::Event;
use crate::output::{QUIT_REQUESTS, Signal, Signals};
use crate::render::Renderer;

const INTERVAL: Duration = Duration::from_millis(25);
/// For a game that is only a little slow to end by itself, or to ask its user.
const GRACE: Duration = Duration::from_millis(400);
/// A terminal that closes sends this twice, and nobody is waiting then.
const SIGHUP: i32 = 1;

pub(super) struct Watchdog {
    pub recorder: Recorder,
    /// The thread ends when its sender is dropped.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Watchdog {
    pub fn start(recorder: Recorder) -> io::Result<Self> {
        let ((sender, end), mut signals, rescued) = (channel(), Signals::catch()?, recorder.clone());
        QUIT_REQUESTS.store(0, Ordering::Relaxed);
        let thread = std::thread::spawn(move || {
            let (mut last_signal, mut ignored_since) = (SIGINT, None);
            while end.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if let Some(Signal::End(number)) = signals.take().filter(|&signal| signal != Signal::End(SIGHUP)) {
                    last_signal = number;
                    QUIT_REQUESTS.fetch_add(1, Ordering::Relaxed);
                }
                let is_ignored = QUIT_REQUESTS.load(Ordering::Relaxed) >= 2;
                ignored_since = is_ignored.then(|| ignored_since.unwrap_or_else(Instant::now));
                if ignored_since.is_some_and(|since| since.elapsed() >= GRACE) {
                    end_now(&rescued, last_signal);
                }
            }
        });
        Ok(Self { recorder, thread: Some((sender, thread)) })
    }

    /// Ticks the engine. A game that goes on has heard the orders to end so far, and has refused them.
    pub fn tick<G: Game>(
        &self,
        engine: &mut Engine<G>,
        renderer: &mut Renderer,
        events: impl IntoIterator<Item = Event>,
        now: f64,
    ) {
        let heard = QUIT_REQUESTS.swap(0, Ordering::Relaxed);
        engine.tick_with(renderer, events, now);
        self.recorder.follow(engine);
        if engine.has_quit() {
            QUIT_REQUESTS.fetch_add(heard, Ordering::Relaxed);
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn end_now(recorder: &Recorder, signal: i32) {
    #[cfg(feature = "terminal")]
    crate::output::give_back_from_any_thread();
    if let Err(error) = recorder.finish() {
        let _ = writeln!(io::stderr(), "error: {}", error.to_string().replace(char::is_control, "?"));
    }
    let _ = crate::output::end_by(signal);
}

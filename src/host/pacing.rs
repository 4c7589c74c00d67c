//! Frame pacing, and the limits that the loops share.

use std::time::{Duration, Instant};

use super::options::PlayOptions;
use crate::engine::Step;

/// How soon a key shows, however low the frame rate is set.
const KEY_LATENCY: Duration = Duration::from_millis(100);
/// A game misses no more than this of a stall, such as a Ctrl-Z or a kernel being compiled.
const LONGEST_STALL: Duration = Duration::from_millis(500);

/// What the user is told while a frame waits long for its kernels.
#[cfg(any(feature = "terminal", feature = "window"))]
pub(crate) const COMPILING: &str = "compiling shaders...";
/// A software adapter traces no more plain pixels than this, and they are enlarged.
#[cfg(any(feature = "window", feature = "tabs"))]
pub(super) const MOST_SOFTWARE_PIXELS: u32 = 150_000;
/// The longest that a signal waits to be noticed.
#[cfg(any(feature = "window", feature = "tabs"))]
pub(super) const SIGNAL_LATENCY: Duration = Duration::from_millis(100);

/// The game's clock, and when the next frame is due.
pub(super) struct FramePacer {
    pub interval: Duration,
    pub clock: f64,
    pub last_tick: Instant,
    pub due: Instant,
}

impl FramePacer {
    pub fn new(options: &PlayOptions, usual_fps: f64) -> Self {
        let interval = Duration::try_from_secs_f64(1.0 / options.fps.unwrap_or(usual_fps).clamp(0.01, 1000.0));
        // The first frame comes after a step, so that the game has seen its screen.
        let clock = options.start.max(1.0 / Step::RATE);
        Self { interval: interval.unwrap_or(KEY_LATENCY), clock, last_tick: Instant::now(), due: Instant::now() }
    }

    /// When the next frame is due if a key has been pressed.
    pub fn due_for_key(&self) -> Instant {
        self.due.min(self.last_tick + KEY_LATENCY)
    }

    /// Starts a frame, and gives its time.
    pub fn tick(&mut self) -> f64 {
        let now = Instant::now();
        self.clock +=
            (now - std::mem::replace(&mut self.last_tick, now)).min(self.interval + LONGEST_STALL).as_secs_f64();
        self.due = if now < self.due { self.due } else { (self.due + self.interval).max(now) };
        self.clock
    }
}

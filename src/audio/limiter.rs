//! A look-ahead peak limiter, which turns a loud mix down where it would clip.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

const CEILING: f32 = 0.95;
/// The frames by which the sound is delayed, so that the gain is down before a peak comes out.
const LOOK_AHEAD: usize = 64;
/// The share of the way to its target that the gain goes in a frame. All but a thousandth is done within the look-ahead.
const ATTACK: f32 = 7.0 / LOOK_AHEAD as f32;
const RELEASE_SECONDS: f32 = 0.3;

pub(super) struct Limiter {
    delayed: [Frame; LOOK_AHEAD],
    next: usize,
    /// The highest of late, falling slowly.
    peak: f32,
    gain: f32,
}

impl Limiter {
    pub fn new() -> Self {
        Self { delayed: [Frame::ZERO; LOOK_AHEAD], next: 0, peak: CEILING, gain: 1.0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], dt: f64, _: &Info) {
        let release = 1.0 - dt as f32 / RELEASE_SECONDS;
        for frame in frames {
            self.peak = (self.peak * release).max(frame.left.abs()).max(frame.right.abs()).max(CEILING);
            self.gain += (CEILING / self.peak - self.gain) * ATTACK;
            *frame = std::mem::replace(&mut self.delayed[self.next], *frame) * self.gain;
            self.next = (self.next + 1) % LOOK_AHEAD;
        }
    }
}

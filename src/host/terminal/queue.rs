//! The frame that is on the GPU, and its way to the screen.

use std::time::{Duration, Instant};

use super::screen::TerminalScreen;
use crate::host::PlayError;
use crate::host::dynamic_resolution::DynamicResolution;
use crate::render::Renderer;

/// A frame in motion gets fewer rays once it takes longer than so many intervals.
const TOO_SLOW: f32 = 1.6;

/// What the next frame is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FrameReason {
    Change,
    Refinement,
    Settling,
}

pub(super) struct FrameQueue<'a> {
    pub screen: TerminalScreen,
    pub renderer: &'a mut Renderer,
    /// The frame that is on the GPU, and the time spent on it so far.
    pub in_flight: Option<(FrameReason, Duration)>,
    pub resolution: DynamicResolution,
    pub last_bytes: usize,
    pub quiet_frames: u32,
}

impl FrameQueue<'_> {
    /// A frame that is still on the GPU has yet to be counted, so only a link with time to spare takes another.
    pub fn has_room(&self, interval: Duration) -> bool {
        let terminal = &self.screen.lock().terminal;
        let is_slow = self.last_bytes as f64 > terminal.bandwidth() * interval.as_secs_f64();
        terminal.is_ready(interval) && !(is_slow && self.in_flight.is_some())
    }

    /// Sends the frame that was in flight, if there was one. `next` has been submitted since.
    pub fn show(&mut self, next: Option<(FrameReason, Duration)>, interval: Duration) -> Result<(), PlayError> {
        let Some((reason, spent)) = std::mem::replace(&mut self.in_flight, next) else { return Ok(()) };
        let start = Instant::now();
        let grid = self.renderer.receive()?.expect("a frame was in flight");
        if reason == FrameReason::Change {
            self.resolution.note(spent + start.elapsed(), interval.mul_f32(TOO_SLOW));
        }
        self.last_bytes = self.screen.lock().draw(grid)?;
        self.quiet_frames = if self.last_bytes == 0 { self.quiet_frames + 1 } else { 0 };
        Ok(())
    }

    /// Throws away what is in flight.
    pub fn forget_screen(&mut self) -> Result<(), PlayError> {
        while self.renderer.receive()?.is_some() {}
        self.renderer.forget_screen();
        (self.in_flight, self.last_bytes) = (None, usize::MAX / 4);
        Ok(())
    }
}

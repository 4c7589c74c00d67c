//! Going on after the device is lost, as when its driver is reset or its GPU is unplugged.

use std::time::{Duration, Instant};

use crate::render::{RenderError, Renderer};

/// The losses in a row that are put up with. A scene that hangs the GPU would otherwise do so for ever.
const MOST_LOSSES: u32 = 3;
/// A device that lasts this long ends the row.
const SOUND: Duration = Duration::from_secs(60);
/// An adapter is away while it is reset. On DX12 it also stays away until another device has replaced the lost one.
const ATTEMPTS: u32 = 5;
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Recovery {
    losses: u32,
    reopened: Option<Instant>,
}

impl Recovery {
    /// Moves the renderer to a new device if `error` came of a loss, and else gives the error back.
    ///
    /// The caller should have dropped all that it made on the old device.
    pub fn recover(&mut self, renderer: &mut Renderer, error: RenderError) -> Result<(), RenderError> {
        if !renderer.is_lost() {
            return Err(error);
        }
        self.losses = if self.reopened.is_some_and(|time| time.elapsed() < SOUND) { self.losses + 1 } else { 1 };
        let lost = renderer.adapter().clone();
        if self.losses > MOST_LOSSES {
            return Err(RenderError::Device(format!("{lost} was lost {} times in a row", self.losses)));
        }
        let mut outcome = renderer.reopen(&lost);
        for _ in 1..ATTEMPTS {
            if outcome.is_err() || *renderer.adapter() != lost {
                std::thread::sleep(PAUSE);
                outcome = outcome.or(renderer.reopen(&lost));
            }
        }
        self.reopened = Some(Instant::now());
        outcome.map_err(|cause| RenderError::Device(format!("{lost} was lost, and nothing could replace it: {cause}")))
    }
}

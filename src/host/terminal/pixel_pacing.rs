//! How many of a terminal's pixels there is time to trace and to send. Where there is time for too few, frames are of cells.

use std::time::Duration;

use crate::output::Protocol;
use crate::scene::View;

/// The seconds that a frame may take to make or to send, in motion and at rest.
const IN_MOTION: f64 = 0.07;
const TO_MAKE_AT_REST: f64 = 0.5;
const TO_SEND_AT_REST: f64 = 2.0;
/// The seconds that a key is held before it repeats, at most.
const BEFORE_A_REPEAT: f64 = 0.8;
/// Cells look better than fewer pixels than this.
const FEWEST_PIXELS: f64 = 50_000.0;
/// A guess, until a frame has been sent.
const USUAL_BYTES_A_PIXEL: f64 = 0.2;

pub(super) struct PixelPacing {
    /// Of the last few frames. The least counts, since one may have compiled a kernel.
    seconds_a_ray: [f64; 3],
    /// As for a frame with all its pixels.
    bytes_a_pixel: f64,
    /// Of the last frame in motion: how often its sides were halved, unless it was of cells.
    halvings: Option<u32>,
}

/// Halving a picture's sides spares less of its bytes than of its rays. Sixels are enlarged again before they are sent.
fn share_of_bytes(protocol: Protocol, halvings: u32) -> f64 {
    if matches!(protocol, Protocol::Sixel { .. }) { 0.6_f64 } else { 0.35 }.powi(halvings as i32)
}

impl PixelPacing {
    pub fn new() -> Self {
        Self { seconds_a_ray: [0.0; 3], bytes_a_pixel: USUAL_BYTES_A_PIXEL, halvings: Some(0) }
    }

    /// The seconds to make a frame with one sample, and to send it at so many bytes a second.
    fn cost(&self, protocol: Protocol, pixels: f64, halvings: u32, rate: f64) -> [f64; 2] {
        let seconds_a_ray = self.seconds_a_ray.into_iter().fold(f64::MAX, f64::min);
        [
            seconds_a_ray * pixels / f64::from(1 << (2 * halvings)),
            self.bytes_a_pixel * pixels * share_of_bytes(protocol, halvings) / rate,
        ]
    }

    fn choices(pixels: f64) -> impl Iterator<Item = u32> {
        (0..4).filter(move |&halvings| halvings == 0 || pixels / f64::from(1 << (2 * halvings)) >= FEWEST_PIXELS)
    }

    /// The view for a frame in motion, unless that has to be of cells.
    pub fn in_motion(&mut self, view: View, protocol: Protocol, pixels: u32, rate: f64) -> Option<View> {
        let fits = |&halvings: &u32| {
            // It takes time to spare to go finer, so that frames do not go back and forth.
            let allowed = if self.halvings.is_some_and(|last| halvings >= last) { IN_MOTION } else { IN_MOTION / 2.0 };
            self.cost(protocol, pixels.into(), halvings, rate).iter().all(|&seconds| seconds <= allowed)
        };
        self.halvings = Self::choices(pixels.into()).find(fits);
        Some(View { coarseness: 2 * self.halvings?, samples: 1, ..view })
    }

    /// The same at rest, with up to so many `samples`.
    pub fn at_rest(&self, view: View, samples: u32, protocol: Protocol, pixels: u32, rate: f64) -> Option<View> {
        let cost = |halvings| self.cost(protocol, pixels.into(), halvings, rate);
        let halvings = Self::choices(pixels.into()).find(|&halvings| cost(halvings)[1] <= TO_SEND_AT_REST)?;
        let affordable = (TO_MAKE_AT_REST / cost(halvings)[0].max(1e-9)) as u32;
        Some(View { coarseness: 2 * halvings, samples: affordable.clamp(1, samples), ..view })
    }

    /// How long a view has to have rested for its pixels to be sent. They would hold up a key that starts to repeat.
    pub fn patience(&self, protocol: Protocol, pixels: u32, rate: f64) -> Duration {
        Duration::from_secs_f64((2.0 * self.cost(protocol, pixels.into(), 0, rate)[1]).min(BEFORE_A_REPEAT))
    }

    /// Notes what a frame took.
    pub fn note(&mut self, view: View, protocol: Protocol, pixels: u32, time: Duration, bytes: usize) {
        self.seconds_a_ray.rotate_right(1);
        self.seconds_a_ray[0] =
            time.as_secs_f64() / (f64::from(pixels >> view.coarseness).max(1.0) * f64::from(view.samples));
        if bytes > 0 {
            self.bytes_a_pixel = bytes as f64 / f64::from(pixels) / share_of_bytes(protocol, view.coarseness / 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KITTY: Protocol = Protocol::Kitty { has_placeholders: false };
    const PIXELS: u32 = 800 * 480;

    /// The coarseness in motion, once it has settled, and at rest. A whole frame takes so many milliseconds and 100 kB.
    fn settled(milliseconds: f64, rate: f64) -> [Option<u32>; 2] {
        let mut pacing = PixelPacing::new();
        let mut frame = || {
            let view = pacing.in_motion(View::flat(), KITTY, PIXELS, rate)?;
            let time = Duration::from_secs_f64(milliseconds / 1e3 / f64::from(1 << view.coarseness));
            pacing.note(view, KITTY, PIXELS, time, (1e5 * share_of_bytes(KITTY, view.coarseness / 2)) as usize);
            Some(view.coarseness)
        };
        let in_motion: Vec<_> = (0..20).map(|_| frame()).collect();
        assert!(in_motion[10..].iter().all(|&one| one == in_motion[19]), "{in_motion:?}");
        [in_motion[19], pacing.at_rest(View::flat(), 4, KITTY, PIXELS, rate).map(|view| view.coarseness)]
    }

    #[test]
    fn a_slow_link_or_adapter_moves_in_fewer_pixels_or_in_cells_and_rests_in_pixels() {
        assert_eq!(settled(5.0, 1e8), [Some(0), Some(0)]);
        assert_eq!(settled(150.0, 1e8), [Some(2), Some(0)]);
        assert_eq!(settled(900.0, 1e8), [None, Some(0)]);
        assert_eq!(settled(5.0, 1e6), [Some(2), Some(0)]);
        assert_eq!(settled(5.0, 1e5), [None, Some(0)]);
        assert_eq!(settled(5.0, 4e3), [None, None]);
    }
}

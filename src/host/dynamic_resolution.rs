//! Dynamic resolution. A frame gets fewer rays while the adapter cannot hold the frame rate, and more once the view rests.

use std::time::Duration;

use crate::scene::View;

/// Frames that are judged together, by their median: one that compiles a kernel must not count.
const JUDGED: usize = 5;
/// Rays are halved when frames take longer than this share of their interval, and doubled when that would take less than this.
const TOO_SLOW: f32 = 1.6;
const FAST_ENOUGH: f32 = 1.3;
const SAMPLES_AT_REST: u32 = 4;

#[derive(Default)]
pub(super) struct DynamicResolution {
    halvings: u32,
    times: Vec<Duration>,
}

impl DynamicResolution {
    /// Samples go first, and then pixels.
    pub fn in_motion(&mut self, mut view: View) -> View {
        let spare = view.samples.max(1).ilog2();
        self.halvings = self.halvings.min(spare + View::MAX_COARSENESS);
        view.coarseness = view.coarseness.max(self.halvings.saturating_sub(spare));
        view.with_samples(view.samples >> self.halvings.min(spare))
    }

    pub fn at_rest(view: View) -> View {
        view.with_samples(view.samples.max(SAMPLES_AT_REST))
    }

    /// Notes the time that a frame in motion took.
    pub fn note(&mut self, time: Duration, interval: Duration) {
        self.times.push(time);
        if self.times.len() == JUDGED {
            self.times.sort_unstable();
            let load = self.times[JUDGED / 2].div_duration_f32(interval);
            self.halvings =
                (self.halvings + u32::from(load > TOO_SLOW)).saturating_sub((2.0 * load < FAST_ENOUGH).into());
            self.times.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_settle_where_the_adapter_keeps_up_and_come_back_when_it_can() {
        let (mut resolution, interval) = (DynamicResolution::default(), Duration::from_millis(30));
        for (milliseconds_a_sample, wanted) in
            [(5.0, (4, 0)), (20.0, (2, 0)), (80.0, (1, 1)), (9000.0, (1, 2)), (2.0, (4, 0))]
        {
            let mut frame = || {
                let view = resolution.in_motion(View::flat().with_samples(4));
                resolution.note(
                    Duration::from_secs_f32(
                        milliseconds_a_sample * 1e-3 * view.samples as f32 / (1 << view.coarseness) as f32,
                    ),
                    interval,
                );
                (view.samples, view.coarseness)
            };
            assert_eq!((0..60).map(|_| frame()).skip(40).collect::<Vec<_>>(), [wanted; 20]);
        }
    }
}

//! Dynamic resolution. A frame gets fewer rays while the adapter cannot hold the frame rate, and more once the view rests.

use std::time::Duration;

use crate::scene::View;

/// How long nothing has to change before the view is traced again with more rays.
pub(super) const REST: Duration = Duration::from_millis(250);
/// The most halvings of a grid's pixels, which leave two to a cell.
pub(super) const GRID_COARSENESS: u32 = 2;

/// Frames that are judged together, by their median: one that compiles a kernel or uploads a mesh must not count.
const JUDGED: usize = 5;
/// Two are enough, once they have taken this long.
const LONGEST_TRIAL: Duration = Duration::from_millis(500);
/// Rays are doubled when a frame would then take less than this share of the time that it is allowed.
const HEADROOM: f32 = 0.8;
const SAMPLES_AT_REST: u32 = 4;
/// Nothing can interrupt the frame at rest, so its rays are those of a frame in motion, doubled at most this many times.
const MOST_DOUBLINGS_AT_REST: u32 = 6;

#[derive(Default)]
pub(super) struct DynamicResolution {
    halvings: u32,
    times: Vec<Duration>,
    is_judged: bool,
}

impl DynamicResolution {
    /// Until some frames have been timed, takes a full one to have this many times the rays that there is time for.
    #[cfg(feature = "window")]
    pub fn assume_load(&mut self, load: f32) {
        if !self.is_judged {
            self.halvings = load.log2().ceil() as u32;
        }
    }

    /// The pixels are halved no more than `most_coarseness` times.
    pub fn in_motion(&mut self, view: View, most_coarseness: u32) -> View {
        self.halvings = self.halvings.min(view.samples.max(1).ilog2() + most_coarseness);
        halved(view, self.halvings)
    }

    pub fn at_rest(&self, view: View) -> View {
        let best = view.with_samples(view.samples.max(SAMPLES_AT_REST));
        let doublings = self.halvings + (best.samples / view.samples.max(1)).ilog2();
        halved(best, doublings.saturating_sub(MOST_DOUBLINGS_AT_REST))
    }

    /// [`REST`], or longer where the frame at rest would be slow. A short pause must not start one.
    #[cfg(feature = "window")]
    pub fn rest(&self, interval: Duration) -> Duration {
        interval.saturating_mul(1 << self.halvings.min(16)).clamp(REST, 8 * REST)
    }

    /// Notes the time that a frame in motion took.
    pub fn note(&mut self, time: Duration, allowed: Duration) {
        self.times.push(time);
        let count = self.times.len();
        if count == JUDGED || count >= 2 && self.times.iter().sum::<Duration>() >= LONGEST_TRIAL {
            self.times.sort_unstable();
            let load = self.times[(count - 1) / 2].div_duration_f32(allowed);
            // Down in one leap, so that a weak GPU is soon usable, and up a step at a time.
            self.halvings = (self.halvings + load.log2().ceil() as u32).saturating_sub((2.0 * load < HEADROOM).into());
            self.times.clear();
            self.is_judged = true;
        }
    }
}

/// Halves the rays so many times. Samples go first, and then pixels.
fn halved(mut view: View, halvings: u32) -> View {
    let spare = view.samples.max(1).ilog2();
    view.coarseness = halvings.saturating_sub(spare);
    view.with_samples(view.samples >> halvings.min(spare))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The samples and the coarseness of each frame, where one sample of every pixel takes so many milliseconds.
    fn run(resolution: &mut DynamicResolution, most: u32, milliseconds: f32, frames: usize) -> Vec<(u32, u32)> {
        let frame = |_| {
            let view = resolution.in_motion(View::flat().with_samples(4), most);
            let seconds = milliseconds * 1e-3 * view.samples as f32 / (1 << view.coarseness) as f32;
            resolution.note(Duration::from_secs_f32(seconds), Duration::from_millis(48));
            (view.samples, view.coarseness)
        };
        (0..frames).map(frame).collect()
    }

    #[test]
    fn rays_settle_where_the_adapter_keeps_up_and_come_back_when_it_can() {
        let mut resolution = DynamicResolution::default();
        for (milliseconds, wanted) in [(5.0, (4, 0)), (20.0, (2, 0)), (80.0, (1, 1)), (9000.0, (1, 2)), (2.0, (4, 0))] {
            assert_eq!(run(&mut resolution, GRID_COARSENESS, milliseconds, 60)[40..], [wanted; 20]);
        }
    }

    #[test]
    fn a_far_too_slow_adapter_is_spared_after_two_frames() {
        assert_eq!(run(&mut DynamicResolution::default(), 8, 2000.0, 30)[2..], [(1, 6); 28]);
    }

    #[cfg(feature = "window")]
    #[test]
    fn a_slower_adapter_waits_longer_before_its_frame_at_rest() {
        let rests = [1.0, 500.0, 9000.0].map(|milliseconds| {
            let mut resolution = DynamicResolution::default();
            run(&mut resolution, 8, milliseconds, 30);
            resolution.rest(Duration::from_millis(16)).as_millis()
        });
        assert_eq!(rests, [250, 1024, 2000]);
    }

    #[test]
    fn the_frame_at_rest_has_all_its_rays_unless_it_would_take_seconds() {
        let rests = [1.0, 2000.0, 9000.0].map(|milliseconds| {
            let mut resolution = DynamicResolution::default();
            run(&mut resolution, 8, milliseconds, 30);
            let view = resolution.at_rest(View::flat().with_samples(4));
            (view.samples, view.coarseness)
        });
        assert_eq!(rests, [(4, 0), (1, 0), (1, 2)]);
    }

    #[cfg(feature = "window")]
    #[test]
    fn a_guess_spares_the_first_frames_and_gives_way_to_their_times() {
        let mut resolution = DynamicResolution::default();
        let mut frame = || {
            resolution.assume_load(7.9);
            run(&mut resolution, 8, 1.0, 1)[0]
        };
        let frames: Vec<_> = (0..20).map(|_| frame()).collect();
        assert_eq!((frames[0], frames[19]), ((1, 1), (4, 0)));
    }

    #[test]
    fn one_stall_changes_nothing() {
        let mut resolution = DynamicResolution::default();
        run(&mut resolution, 8, 9000.0, 1);
        assert_eq!(run(&mut resolution, 8, 10.0, 20), [(4, 0); 20]);
    }
}

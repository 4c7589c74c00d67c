//! Progressive refinement. While a path-traced view rests, samples are added to it in short slices, and it is shown each
//! time that they have doubled.

use std::time::{Duration, Instant};

use super::PlayOptions;
use crate::engine::Frame;
use crate::render::{FINENESS, RenderError, Renderer};
use crate::scene::{Lighting, Show, View};

/// A key waits no longer for a slice, unless one sample takes longer.
const SLICE_TIME: Duration = Duration::from_millis(60);
/// Slices of [`FINENESS`] or more are of a finer picture, which starts afresh. That is worth losing this many samples.
const MOST_LOST: u32 = 16;

pub(super) struct Refiner {
    is_allowed: bool,
    /// That of the last frame that was not refined.
    lighting: Lighting,
    /// Those of the view since it came to rest, and how many of them have been shown.
    samples: u32,
    shown: u32,
    is_fine: bool,
    /// The samples that fit in a slice: a power of two.
    affordable: u32,
}

impl Refiner {
    pub fn new(options: &PlayOptions) -> Self {
        let is_allowed = !options.keeps_samples;
        Self { is_allowed, lighting: Lighting::Direct, samples: 0, shown: 0, is_fine: false, affordable: 1 }
    }

    /// The samples so far are of no more use.
    pub fn forget(&mut self) {
        (self.samples, self.shown, self.is_fine) = (0, 0, false);
    }

    fn is_path_traced(&self) -> bool {
        self.is_allowed && self.lighting == Lighting::Traced
    }

    /// Whether the view has samples still to get.
    pub fn is_unfinished(&self) -> bool {
        self.is_path_traced() && self.shown < View::MAX_SAMPLES
    }

    /// Whether dynamic light or a vast mesh is still on its way, so that frames have to go on though the game rests.
    pub fn is_converging(&self, renderer: &Renderer) -> bool {
        self.lighting == Lighting::Dynamic && renderer.is_refining() || renderer.has_chunks_to_store()
    }

    /// Whether a frame is for [`Self::refine`], and not for [`Self::restart`].
    pub fn continues(&self, frame: &Frame<'_>, has_changed: bool) -> bool {
        self.is_path_traced() && (!has_changed || frame.has_same_picture && self.shown > 0)
    }

    /// Notes a frame that builds on no other, and gives the view to draw it with.
    pub fn restart(&mut self, frame: &Frame<'_>, view: View, has_changed: bool) -> View {
        let is_lit = frame.scene.is_traced() && view.show == Show::Color && !view.inspection.is_on();
        self.lighting = if is_lit { frame.scene.environment.lighting } else { Lighting::Direct };
        self.forget();
        // Noise costs bytes, and hides the picture.
        let denoises = view.denoises || self.is_allowed;
        View { denoises, refines: !has_changed && self.lighting == Lighting::Dynamic, ..view }
    }

    /// Gives the view for the next slice, if that is to be shown. Otherwise it adds the slice itself, and waits for it.
    pub fn refine(
        &mut self,
        renderer: &mut Renderer,
        frame: &Frame<'_>,
        has_changed: bool,
    ) -> Result<Option<View>, RenderError> {
        self.refine_by(renderer, frame, has_changed, |renderer, view| {
            renderer.add_samples(frame.scene, &view, frame.screen.pixels, frame.screen.grid)
        })
    }

    /// The same, where `add_samples` adds a slice.
    pub fn refine_by(
        &mut self,
        renderer: &mut Renderer,
        frame: &Frame<'_>,
        has_changed: bool,
        add_samples: impl FnOnce(&mut Renderer, View) -> Result<(), RenderError>,
    ) -> Result<Option<View>, RenderError> {
        let (view, is_shown) = self.next_slice(frame.view, has_changed);
        if is_shown {
            return Ok(Some(view));
        }
        renderer.wait_until_idle()?;
        let start = Instant::now();
        add_samples(renderer, view)?;
        self.note(view.samples, start.elapsed());
        Ok(None)
    }

    /// Its view, and whether it is to be shown.
    fn next_slice(&mut self, view: View, must_show: bool) -> (View, bool) {
        if !self.is_fine && self.affordable >= FINENESS && self.samples <= MOST_LOST {
            (self.samples, self.is_fine) = (0, true);
        }
        let slice = if self.is_fine { self.affordable.max(FINENESS) } else { self.affordable.min(FINENESS / 2) };
        let refines = self.samples > 0;
        self.samples = self.samples.saturating_add(slice);
        let is_shown = must_show || self.samples >= (2 * self.shown).clamp(2, View::MAX_SAMPLES);
        if is_shown {
            self.shown = self.samples.min(View::MAX_SAMPLES);
        }
        (View { samples: slice, refines, denoises: view.denoises || self.is_unfinished(), ..view }, is_shown)
    }

    /// Notes the time that a slice took.
    fn note(&mut self, samples: u32, time: Duration) {
        let fitting = (samples as f32 * SLICE_TIME.div_duration_f32(time)) as u32;
        // The slices that are shown are not timed, so some have to be left that are not.
        self.affordable = 1 << fitting.clamp(1, View::MAX_SAMPLES / 8).ilog2();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each slice until the end, where a sample takes so many milliseconds.
    fn slices(milliseconds: f32) -> Vec<(View, bool)> {
        let mut refiner = Refiner { lighting: Lighting::Traced, ..Refiner::new(&PlayOptions::default()) };
        let next = || {
            let (view, is_shown) = refiner.is_unfinished().then(|| refiner.next_slice(View::flat(), false))?;
            if !is_shown {
                refiner.note(view.samples, Duration::from_secs_f32(1e-3 * milliseconds * view.samples as f32));
            }
            Some((view, is_shown))
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn few_slices_are_shown_and_only_the_last_is_not_denoised() {
        for milliseconds in [0.01, 3.0, 25.0, 400.0] {
            let slices = slices(milliseconds);
            let shown: Vec<_> = slices.iter().filter(|(_, is_shown)| *is_shown).map(|(view, _)| view).collect();
            assert!((4..=10).contains(&shown.len()), "{milliseconds}: {}", shown.len());
            assert_eq!(shown.iter().position(|view| !view.denoises), Some(shown.len() - 1));
            assert!(slices.iter().all(|(view, _)| view.samples == 1 || view.samples as f32 * milliseconds <= 60.0));
        }
    }

    #[test]
    fn the_slices_that_add_up_are_all_of_one_fineness() {
        for (milliseconds, is_fine) in [(3.0, true), (25.0, false)] {
            let slices = slices(milliseconds);
            let kept = &slices[slices.iter().rposition(|(view, _)| !view.refines).unwrap()..];
            assert!(kept.iter().all(|(view, _)| (view.samples >= FINENESS) == is_fine));
            assert!((1024..1040).contains(&kept.iter().map(|(view, _)| view.samples).sum::<u32>()));
        }
    }
}

//! The path-traced frames of an export. Each is traced in slices, between which a bar moves and Ctrl-C is heard.

use std::time::{Duration, Instant};

use crate::app::Result;
use crate::app::options::Options;
use crate::app::progress::Progress;
use crate::engine::Screen;
use crate::render::{FINENESS, Renderer};
use crate::scene::{Lighting, Scene, Show, View};

const STILL_SAMPLES: u32 = 256;
const ANIMATION_SAMPLES: u32 = 32;
/// About a second's work for a software adapter.
const PATHS_AT_FIRST: u32 = 1 << 21;
/// The next slice may be twice as large after one that takes less.
const QUICK: Duration = Duration::from_millis(300);

pub struct TracedExport {
    frames: u32,
    samples: u32,
    denoises: bool,
    progress: Progress,
}

impl TracedExport {
    pub fn new(frames: u32, options: &Options, progress: Progress) -> Self {
        let samples = options.samples.unwrap_or(if frames == 1 { STILL_SAMPLES } else { ANIMATION_SAMPLES });
        Self { frames, samples, denoises: options.denoise || frames > 1 && options.samples.is_none(), progress }
    }

    /// Gives the view that finishes frame `index`. One that is not path-traced has only that slice.
    pub fn all_but_last_slice(
        &self,
        renderer: &mut Renderer,
        scene: &Scene,
        view: View,
        screen: Screen,
        index: u32,
    ) -> Result<View> {
        let is_path_traced = scene.environment.lighting == Lighting::Traced
            && scene.is_traced()
            && view.show == Show::Color
            && !view.inspection.is_on();
        let last = if is_path_traced { self.add_slices(renderer, scene, view, screen, index)? } else { view };
        if self.frames == 1 {
            // The picture may be printed where the bar is.
            self.progress.clear();
        }
        Ok(last)
    }

    fn add_slices(
        &self,
        renderer: &mut Renderer,
        scene: &Scene,
        view: View,
        screen: Screen,
        index: u32,
    ) -> Result<View> {
        // A cell has about eight pixels. Slices of fewer than FINENESS samples would be of a coarser picture.
        let pixels = screen.grid.map_or(screen.pixels.element_product(), |_| 8 * screen.cells.element_product());
        let (mut done, mut slice) = (0, 1 << (PATHS_AT_FIRST / pixels).max(FINENESS).ilog2());
        while done + slice + FINENESS <= self.samples {
            let start = Instant::now();
            renderer.add_samples(
                scene,
                &View { samples: slice, refines: done > 0, ..view },
                screen.pixels,
                screen.grid,
            )?;
            done += slice;
            if start.elapsed() < QUICK && done % (2 * slice) == 0 {
                slice *= 2;
            }
            let frames_done = f64::from(index) + f64::from(done) / f64::from(self.samples);
            self.progress.report("rendering", frames_done / f64::from(self.frames))?;
        }
        Ok(View { samples: self.samples - done, refines: done > 0, denoises: self.denoises, ..view })
    }
}

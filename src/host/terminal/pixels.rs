//! Frames in the terminal's own pixels. The game still has a screen of cells, so the two kinds can take turns.

use std::time::{Duration, Instant};

use super::pixel_pacing::PixelPacing;
use super::queue::FrameQueue;
use crate::engine::Frame;
use crate::host::refiner::Refiner;
use crate::host::{PlayError, PlayOptions};
use crate::output::{Pixels, Protocol};
use crate::render::{PixelRequest, Renderer};

const SAMPLES_AT_REST: u32 = 4;

pub(super) struct PixelFrames {
    pacing: PixelPacing,
    keeps_samples: bool,
    /// If the screen shows pixels, whether they are of a view at rest.
    is_at_rest: Option<bool>,
    /// How long a view has to rest before it is refined.
    pub patience: Duration,
}

impl PixelFrames {
    pub fn new(options: &PlayOptions) -> Self {
        Self {
            pacing: PixelPacing::new(),
            keeps_samples: options.keeps_samples,
            is_at_rest: None,
            patience: Duration::ZERO,
        }
    }

    pub fn are_shown(&self) -> bool {
        self.is_at_rest.is_some()
    }

    pub fn forget(&mut self) {
        self.is_at_rest = None;
    }

    /// Draws and sends a frame, and says whether it is as good as it can be; or gives None if it has to be of cells.
    pub fn draw(
        &mut self,
        queue: &mut FrameQueue<'_>,
        refiner: &mut Refiner,
        frame: &Frame<'_>,
        is_in_motion: bool,
        has_changed: bool,
    ) -> Result<Option<bool>, PlayError> {
        let (was_at_rest, screen) = (self.is_at_rest.take(), queue.screen.lock());
        let (format, rate) =
            (screen.terminal.pixel_format().filter(|_| !frame.view.wants_cells), screen.terminal.bandwidth());
        drop(screen);
        let (Some(format), Some(grid)) = (format, frame.screen.grid) else { return Ok(None) };
        let size = frame.screen.cells * format.cell;
        if size.max_element() > Renderer::MAX_PIXELS {
            return Ok(None);
        }
        let overlay = frame.overlay.in_colors(grid.colors);
        if frame.has_same_picture && has_changed && was_at_rest.is_some() {
            queue.screen.lock().draw_pixels(format, None, &overlay)?;
            self.is_at_rest = was_at_rest;
            return Ok(Some(was_at_rest == Some(true) && !refiner.is_unfinished()));
        }

        let (count, request) =
            (size.element_product(), |view| PixelRequest { scene: frame.scene, view, format: grid, size });
        self.patience = self.pacing.patience(format.protocol, count, rate);
        let view = match is_in_motion {
            true => self.pacing.in_motion(frame.view, format.protocol, count, rate),
            false => {
                self.pacing.at_rest(frame.view, frame.view.samples.max(SAMPLES_AT_REST), format.protocol, count, rate)
            }
        };
        let Some(mut view) = view else { return Ok(None) };
        view.samples = if self.keeps_samples { frame.view.samples } else { view.samples };
        queue.show(None, Duration::from_secs(1))?;
        if was_at_rest.is_none() {
            refiner.forget();
        }
        self.is_at_rest = Some(!is_in_motion);
        let view = match refiner.continues(frame, has_changed) {
            true => refiner.refine_by(queue.renderer, frame, has_changed, |renderer, view| {
                renderer.add_screen_samples(request(view))
            })?,
            false => Some(refiner.restart(frame, view, has_changed)),
        };
        let Some(view) = view else {
            self.is_at_rest = was_at_rest.or(Some(false));
            return Ok(Some(false));
        };

        let start = Instant::now();
        let pixels = match format.protocol {
            Protocol::Kitty { .. } => Pixels::Kitty(queue.renderer.screen_pixels(request(view))?),
            Protocol::Sixel { colors, .. } => {
                Pixels::Sixel(queue.renderer.screen_indices(request(view), colors, is_in_motion)?)
            }
        };
        queue.last_bytes = queue.screen.lock().draw_pixels(format, Some(pixels), &overlay)?;
        self.pacing.note(view, format.protocol, count, start.elapsed(), queue.last_bytes);
        Ok(Some(!is_in_motion && !refiner.is_unfinished()))
    }
}

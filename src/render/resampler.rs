//! From a picture of any size to one of the shot's.

use glam::{UVec2, Vec2};

use super::RenderError;
use super::commands::Commands;
use super::gpu::{Gpu, Texture, extent, rows_of};
use super::kernel::Kernel;
use super::records::Scaling;
use super::shot::Shot;
use crate::scene::Picture;

/// A picture no larger than this is taken for pixel art, and is not smoothed when it is enlarged.
const LARGEST_PIXEL_ART: u32 = 96;

pub(super) struct Resampler {
    scaling: wgpu::Buffer,
    /// The picture that `source` holds.
    uploaded: Option<Picture>,
    source: Option<Texture>,
    /// Scaled across, and then down too.
    half_done: Option<Texture>,
    picture: Option<Texture>,
}

impl Resampler {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            scaling: gpu.uniform::<Scaling>("scaling"),
            uploaded: None,
            source: None,
            half_done: None,
            picture: None,
        }
    }

    /// Records the scaling. The result is multiplied by its alpha, unless the shot is of plain pixels.
    pub fn resample(
        &mut self,
        commands: &mut Commands<'_>,
        picture: &Picture,
        shot: &Shot,
    ) -> Result<&Texture, RenderError> {
        let (size, most) =
            (UVec2::new(picture.width(), picture.height()), commands.gpu.device.limits().max_texture_dimension_2d);
        let source = commands.gpu.canvas_in(&mut self.source, super::checked("pixels", size, UVec2::splat(most))?);
        if self.uploaded.replace(picture.clone()).is_none_or(|old| !std::sync::Arc::ptr_eq(&old.0, &picture.0)) {
            commands.gpu.queue.write_texture(
                source.at(UVec2::ZERO),
                picture.pixels().as_flattened(),
                rows_of(4 * size.x),
                extent(size),
            );
        }

        // At zoom 1 it is centred on the canvas, and as large as fits. `share` is how much of the canvas that is.
        let wider = size.x as f32 / size.y as f32 / shot.aspect;
        let share = if shot.stretches { Vec2::ONE } else { Vec2::new(wider, wider.recip()).min(Vec2::ONE) };
        let step = size.as_vec2() / (share * shot.size.as_vec2() * shot.zoom as f32);
        let start =
            size.as_vec2() * (1.0 - share.recip()) / 2.0 + shot.scroll.as_vec2() * shot.pixels_per_canvas * step;

        let half_done = commands.gpu.canvas_in(&mut self.half_done, shot.padded_size().with_y(size.y));
        let done = commands.gpu.canvas_in(&mut self.picture, shot.padded_size());
        for (axis, from, to) in [(0, source, half_done), (1, half_done, done)] {
            let (straightens, is_crisp) =
                ((axis == 1 && !shot.is_for_cells).into(), (size.max_element() <= LARGEST_PIXEL_ART).into());
            let scaling = Scaling {
                size: to.size(),
                start: start[axis],
                step: step[axis],
                is_down: axis as u32,
                straightens,
                is_crisp,
                padding: 0,
            };
            commands.write(&self.scaling, &[scaling]);
            commands.dispatch(
                Kernel::Resample,
                to.size(),
                &[&self.scaling.as_entire_binding(), &from.binding(), &to.binding()],
            );
        }
        Ok(done)
    }
}

//! From a picture of any size to one of the frame's size.

use glam::{UVec2, Vec2};

use crate::render::device::{Commands, Gpu, RenderError, Texture, checked_size, extent, rows_of};
use crate::render::shader::records::ResampleParams;
use crate::render::shader::{FrameParams, Kernel};
use crate::scene::Picture;

/// A picture no larger than this is taken for pixel art, and is not smoothed when it is enlarged.
const LARGEST_PIXEL_ART: u32 = 96;

pub(crate) struct Resampler {
    params: wgpu::Buffer,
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
            params: gpu.uniform::<ResampleParams>("resample"),
            uploaded: None,
            source: None,
            half_done: None,
            picture: None,
        }
    }

    /// Records the scaling. The result is premultiplied, unless the frame is of plain pixels.
    pub fn resample(
        &mut self,
        commands: &mut Commands<'_>,
        picture: &Picture,
        frame: &FrameParams,
    ) -> Result<&Texture, RenderError> {
        let (size, most) =
            (UVec2::new(picture.width(), picture.height()), commands.gpu.device.limits().max_texture_dimension_2d);
        let source = commands.gpu.canvas_in(&mut self.source, checked_size("pixels", size, UVec2::splat(most))?);
        if self.uploaded.replace(picture.clone()).is_none_or(|old| !std::sync::Arc::ptr_eq(&old.0, &picture.0)) {
            commands.gpu.queue.write_texture(
                source.at(UVec2::ZERO),
                picture.pixels().as_flattened(),
                rows_of(4 * size.x),
                extent(size),
            );
        }

        // At zoom 1 it is centred on the canvas, and as large as fits. `share` is how much of the canvas that is.
        let wider = size.x as f32 / size.y as f32 / frame.aspect;
        let share = if frame.stretches { Vec2::ONE } else { Vec2::new(wider, wider.recip()).min(Vec2::ONE) };
        let step = size.as_vec2() / (share * frame.size.as_vec2() * frame.zoom as f32);
        let start =
            size.as_vec2() * (1.0 - share.recip()) / 2.0 + frame.scroll.as_vec2() * frame.pixels_per_canvas * step;

        let half_done = commands.gpu.canvas_in(&mut self.half_done, frame.padded_size().with_y(size.y));
        let done = commands.gpu.canvas_in(&mut self.picture, frame.padded_size());
        for (axis, from, to) in [(0, source, half_done), (1, half_done, done)] {
            let params = ResampleParams {
                size: to.size(),
                start: start[axis],
                step: step[axis],
                is_vertical: (axis == 1).into(),
                premultiplies: (axis == 0).into(),
                unpremultiplies: (axis == 1 && !frame.is_for_cells).into(),
                is_nearest: (size.max_element() <= LARGEST_PIXEL_ART || size == frame.size && step == Vec2::ONE).into(),
            };
            commands.write(&self.params, &[params]);
            commands.dispatch(
                Kernel::Resample,
                to.size(),
                &[("params", &self.params), ("source", from), ("picture", to)],
            );
        }
        Ok(done)
    }
}

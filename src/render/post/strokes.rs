//! Lines over the picture.

use glam::{Vec2, Vec3};

use crate::render::device::{Commands, Gpu, Texture};
use crate::render::shader::records::{self, PACKET_SIZE, StrokeParams};
use crate::render::shader::{FrameParams, Kernel};
use crate::scene::Stroke;

pub(crate) struct StrokePainter {
    params: wgpu::Buffer,
    strokes: wgpu::Buffer,
    picture: Option<Texture>,
}

impl StrokePainter {
    pub fn new(gpu: &mut Gpu) -> Self {
        let strokes = gpu.storage("strokes", size_of::<records::Stroke>());
        Self { params: gpu.uniform::<StrokeParams>("strokes"), strokes, picture: None }
    }

    /// Records them, if there are any.
    pub fn paint<'a>(
        &'a mut self,
        commands: &mut Commands<'_>,
        source: &'a Texture,
        strokes: &[Stroke],
        frame: &FrameParams,
    ) -> &'a Texture {
        if strokes.is_empty() {
            return source;
        }
        let record = |&Stroke { ends: [start, end], width, color }: &Stroke| records::Stroke {
            start,
            end,
            color: Vec3::from(color.to_srgb8().map(f32::from)) / 255.0,
            width,
        };
        commands.write_growing(&mut self.strokes, "strokes", &Vec::from_iter(strokes.iter().map(record)));
        let params = StrokeParams {
            size: frame.padded_size(),
            middle: frame.size.as_vec2() / 2.0,
            pixel_size: Vec2::new(frame.aspect, 1.0) / frame.size.as_vec2(),
            count: strokes.len() as u32,
            is_premultiplied: frame.is_for_cells.into(),
        };
        commands.write(&self.params, &[params]);
        let picture = commands.gpu.canvas_in(&mut self.picture, params.size);
        commands.dispatch(
            Kernel::Strokes,
            params.size / PACKET_SIZE,
            &[("params", &self.params), ("strokes", &self.strokes), ("source", source), ("picture", picture)],
        );
        picture
    }
}

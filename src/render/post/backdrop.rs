//! From a picture with clear parts to one on a plain colour.

use glam::Vec3;

use crate::render::device::{Commands, Gpu, Texture};
use crate::render::shader::records::{BackdropParams, PACKET_SIZE};
use crate::render::shader::{Background, FrameParams, Kernel};

pub(crate) struct Backdrop {
    params: wgpu::Buffer,
    picture: Option<Texture>,
}

impl Backdrop {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self { params: gpu.uniform::<BackdropParams>("backdrop"), picture: None }
    }

    /// Records it, if the frame has a colour for it. Ink is left clear, since cells give it their own ground.
    pub fn lay_under<'a>(
        &'a mut self,
        commands: &mut Commands<'_>,
        source: &'a Texture,
        frame: &FrameParams,
    ) -> &'a Texture {
        let (Some(Background::Color(color)), None) = (frame.background, frame.ink) else { return source };
        let (size, color) = (frame.padded_size(), Vec3::from(color.to_srgb8().map(f32::from)) / 255.0);
        let picture = commands.gpu.canvas_in(&mut self.picture, size);
        commands.write(
            &self.params,
            &[BackdropParams { color, is_premultiplied: frame.is_for_cells.into(), size, padding: [0; 2] }],
        );
        commands.dispatch(
            Kernel::Backdrop,
            size / PACKET_SIZE,
            &[("params", &self.params), ("source", source), ("picture", picture)],
        );
        picture
    }
}

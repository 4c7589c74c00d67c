//! Dynamic resolution under sprites: the world is traced small and enlarged, and they are drawn on it at full size.

use glam::UVec2;

use crate::render::device::{Commands, Gpu, Texture};
use crate::render::shader::records::ResampleParams;
use crate::render::shader::{FrameParams, Kernel};

pub(crate) struct Upscaler {
    params: wgpu::Buffer,
    /// Enlarged across, and down.
    enlarged: [Option<Texture>; 2],
}

impl Upscaler {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self { params: gpu.uniform::<ResampleParams>("upscale"), enlarged: [None, None] }
    }

    /// Records the enlarging of the top left `size` of `traced` to the frame's size.
    pub fn enlarge<'a>(
        &'a mut self,
        commands: &mut Commands<'_>,
        traced: &'a Texture,
        size: UVec2,
        frame: &FrameParams,
    ) -> &'a Texture {
        let mut picture = traced;
        for (axis, slot) in self.enlarged.iter_mut().enumerate().filter(|&(axis, _)| size[axis] != frame.size[axis]) {
            let mut new_size = picture.size();
            new_size[axis] = frame.padded_size()[axis];
            let enlarged = commands.gpu.canvas_in(slot, new_size);
            let params = ResampleParams {
                size: new_size,
                start: 0.0,
                step: size[axis] as f32 / frame.size[axis] as f32,
                is_vertical: (axis == 1).into(),
                premultiplies: 0,
                unpremultiplies: 0,
                // As `present` enlarges a picture that has no sprites.
                is_nearest: 1,
            };
            commands.write(&self.params, &[params]);
            commands.dispatch(
                Kernel::Resample,
                new_size,
                &[("params", &self.params), ("source", picture), ("picture", enlarged)],
            );
            picture = enlarged;
        }
        picture
    }
}

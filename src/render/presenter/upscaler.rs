//! Dynamic resolution under sprites: the world is traced small and enlarged, and they are drawn on it at full size.

use glam::UVec2;

use crate::render::device::{Commands, Gpu, RenderError, Texture};
use crate::render::frame::Passes;
use crate::render::post::Fader;
use crate::render::shader::records::ResampleParams;
use crate::render::shader::{FrameParams, Kernel};
use crate::render::sprites::{Blitter, Layer};
use crate::scene::Scene;

pub(super) struct Upscaler {
    params: wgpu::Buffer,
    /// Enlarged across, and down.
    enlarged: [Option<Texture>; 2],
    blitter: Blitter,
    fader: Fader,
    interface_blitter: Blitter,
}

impl Upscaler {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            params: gpu.uniform::<ResampleParams>("upscale"),
            enlarged: [None, None],
            blitter: Blitter::new(gpu),
            fader: Fader::new(gpu),
            interface_blitter: Blitter::new(gpu),
        }
    }

    /// As [`Passes::record`], for a lit scene of which only `traced_size` pixels are traced.
    pub fn record(
        &mut self,
        commands: &mut Commands<'_>,
        passes: &mut Passes,
        scene: &Scene,
        frame: &FrameParams,
        traced_size: UVec2,
    ) -> Result<Texture, RenderError> {
        let Passes { cache, tracer, .. } = passes;
        cache.evict_dropped();
        let traced = tracer.trace(commands, cache, scene, &FrameParams { size: traced_size, ..*frame });
        let picture = traced.and_then(|traced| {
            let mut picture = &self.enlarge(commands, traced, traced_size, frame);
            if !scene.sprites.is_empty() {
                picture = self.blitter.blit(commands, cache, Layer::canvas_of(scene), frame, Some(picture))?;
            }
            picture = self.fader.fade(commands, picture, frame);
            if !scene.interface.is_empty() {
                let (layer, frame) = (Layer::interface_of(scene), frame.for_interface());
                picture = self.interface_blitter.blit(commands, cache, layer, &frame, Some(picture))?;
            }
            Ok(picture.clone())
        });
        cache.scene_buffer.end_frame();
        picture
    }

    fn enlarge(&mut self, commands: &mut Commands<'_>, traced: &Texture, size: UVec2, frame: &FrameParams) -> Texture {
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
        picture.clone()
    }
}

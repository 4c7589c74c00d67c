//! The denoiser's passes, from a film to a smoother copy of its light.

use glam::UVec2;

use crate::render::device::{Commands, Gpu, RenderError, Texture};
use crate::render::shader::Kernel;
use crate::render::shader::records::DenoiseParams;

/// Together they reach 31 pixels each way.
const STRIDES: [u32; 5] = [1, 2, 4, 8, 16];

pub(super) struct Denoiser {
    params: wgpu::Buffer,
    /// Each pass reads one and writes the other.
    tables: [Texture; 2],
}

impl Denoiser {
    pub const KERNELS: [Kernel; 2] = [Kernel::Demodulate, Kernel::Atrous];

    /// For films whose textures are of this size.
    pub fn new(gpu: &mut Gpu, size: UVec2) -> Self {
        Self { params: gpu.uniform::<DenoiseParams>("denoise"), tables: [(); 2].map(|()| gpu.table("denoised", size)) }
    }

    /// Gives what takes the place of the film's `light`. Each of its pixels has so many `samples`.
    pub fn denoise(
        &self,
        commands: &mut Commands<'_>,
        [light, guides]: [&Texture; 2],
        samples: u32,
    ) -> Result<&Texture, RenderError> {
        let ([mut noisy, mut filtered], size) = (self.tables.each_ref(), light.size());
        let params = DenoiseParams { size, samples, ..Default::default() };
        commands.write(&self.params, &[params]);
        commands.dispatch(
            Kernel::Demodulate,
            size,
            &[("params", &self.params), ("film_light", light), ("film_guides", guides), ("filtered", noisy)],
        );
        for (pass, stride) in (1..).zip(STRIDES) {
            commands.reserve(size.element_product().into())?;
            commands
                .write(&self.params, &[DenoiseParams { stride, is_last: (pass == STRIDES.len()).into(), ..params }]);
            commands.dispatch(
                Kernel::Atrous,
                size,
                &[
                    ("params", &self.params),
                    ("film_light", light),
                    ("film_guides", guides),
                    ("noisy", noisy),
                    ("filtered", filtered),
                ],
            );
            (noisy, filtered) = (filtered, noisy);
        }
        Ok(noisy)
    }
}

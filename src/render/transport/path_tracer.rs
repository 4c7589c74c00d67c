//! The path tracer's passes: paths are added to a film, which is then developed into the picture.

use glam::UVec2;

use super::bindings::SceneBindings;
use super::denoiser::Denoiser;
use crate::render::device::{Commands, Gpu, RenderError, Texture};
use crate::render::shader::records::{self, TileParams, WORKGROUP_SIDE};
use crate::render::shader::{FrameParams, Kernel};
use crate::render::store::SceneBuffer;
use crate::render::trace::{PreparedScene, TransportScene};
use crate::scene::View;

/// What a path is taken to cost, shadow rays included.
const RAYS_PER_PATH: u64 = 12;
/// The more paths an invocation has, the less it waits for its neighbours' last.
const MOST_PATHS_AT_ONCE: u64 = 64;

/// The means of each pixel's paths: see `film.wgsl`.
struct Film {
    light: Texture,
    guides: Texture,
}

impl Film {
    fn new(gpu: &mut Gpu, size: UVec2) -> Self {
        Self { light: gpu.table("film light", size), guides: gpu.table("film guides", size) }
    }
}

pub(crate) struct PathTracer {
    bindings: SceneBindings,
    /// The newest first. Each pass reads one and writes the other.
    films: [Film; 2],
    /// The paths in each pixel of the film.
    samples: u32,
    /// It is made when a frame is first denoised.
    denoiser: Option<Denoiser>,
    size: UVec2,
    picture: Texture,
}

impl PathTracer {
    /// The one in `slot`, unless that is for frames of another size.
    pub fn in_slot<'a>(slot: &'a mut Option<Self>, gpu: &mut Gpu, frame: &FrameParams) -> &'a mut Self {
        slot.take_if(|tracer| tracer.size != frame.size);
        let padded = frame.padded_size();
        slot.get_or_insert_with(|| Self {
            bindings: SceneBindings::new(gpu),
            films: [Film::new(gpu, padded), Film::new(gpu, padded)],
            samples: 0,
            denoiser: None,
            size: frame.size,
            picture: gpu.picture("picture", padded),
        })
    }

    /// Whether more samples would still make a difference.
    pub fn is_refining(&self) -> bool {
        self.samples < View::MAX_SAMPLES
    }

    pub fn trace(
        &mut self,
        commands: &mut Commands<'_>,
        scene_buffer: &SceneBuffer,
        prepared: &PreparedScene,
        frame: &FrameParams,
    ) -> Result<&Texture, RenderError> {
        let (transport, traversal) = prepared.scattering();
        let (kernel, develop) =
            (Kernel::PathTrace(traversal), Kernel::Develop { has_clear_sky: prepared.has_clear_sky });
        commands.gpu.pipelines.prepare(kernel);
        commands.gpu.pipelines.prepare(develop);
        if frame.denoises {
            Denoiser::KERNELS.into_iter().for_each(|kernel| commands.gpu.pipelines.prepare(kernel));
        }
        self.bindings.write(commands, transport);

        let (size, first) = (self.picture.size(), if frame.refines { self.samples } else { 0 });
        self.samples = first;
        while self.samples < first + frame.samples {
            let samples = paths_at_once(commands.gpu, transport).min(first + frame.samples - self.samples);
            // Paths spread over a pixel by themselves, so textures need little filtering.
            let view = records::View { samples, filter_width: 0.4, ..prepared.view };
            commands.write(&self.bindings.view, &[view]);
            self.add_paths(commands, scene_buffer, kernel, samples)?;
        }

        if !frame.develops {
            return Ok(&self.picture);
        }
        let light = self.light(commands, frame)?;
        commands.write(&self.bindings.tile, &[TileParams { size, ..Default::default() }]);
        commands.dispatch(
            develop,
            size,
            &[
                ("view", &self.bindings.view),
                ("tile", &self.bindings.tile),
                ("film_light", &light),
                ("film_guides", &self.films[0].guides),
                ("picture", &self.picture),
            ],
        );
        Ok(&self.picture)
    }

    /// The film's light, which is denoised if the frame asks for that. A texel starts with three floats of radiance.
    pub fn light(&mut self, commands: &mut Commands<'_>, frame: &FrameParams) -> Result<Texture, RenderError> {
        let Film { light, guides } = &self.films[0];
        if !frame.denoises {
            return Ok(light.clone());
        }
        let denoiser = self.denoiser.get_or_insert_with(|| Denoiser::new(commands.gpu, light.size()));
        denoiser.denoise(commands, [light, guides], self.samples).cloned()
    }

    /// One pass over the film, in bands that fit the work budget.
    fn add_paths(
        &mut self,
        commands: &mut Commands<'_>,
        scene_buffer: &SceneBuffer,
        kernel: Kernel,
        samples: u32,
    ) -> Result<(), RenderError> {
        let ([film, next], whole) = (&self.films, self.picture.size());
        let resources = self.bindings.with(
            scene_buffer,
            &[
                ("film_light", &film.light),
                ("film_guides", &film.guides),
                ("next_film_light", &next.light),
                ("next_film_guides", &next.guides),
            ],
        );
        let (rays_per_row, mut top) = (u64::from(whole.x * samples) * RAYS_PER_PATH, 0);
        while top < whole.y {
            let rows =
                ((commands.gpu.work_budget.rays() / rays_per_row) as u32).max(1).next_multiple_of(WORKGROUP_SIDE);
            let (origin, size) = (UVec2::new(0, top), whole.with_y(rows.min(whole.y - top)));
            commands.reserve(rays_per_row * u64::from(size.y))?;
            commands.write(
                &self.bindings.tile,
                &[TileParams { origin, size, sample_index: self.samples, ..Default::default() }],
            );
            commands.dispatch(kernel, size, &resources);
            top += size.y;
        }
        self.films.swap(0, 1);
        self.samples += samples;
        Ok(())
    }
}

/// A power of two, since the lattice is most even in such runs.
fn paths_at_once(gpu: &Gpu, scene: &TransportScene) -> u32 {
    // The threads that run together share the loop limit, and some paths are long.
    let within_limit = gpu.adapter.loop_limit().map(|limit| limit / 4 / RAYS_PER_PATH / (scene.iterations + 8));
    let within_budget = gpu.work_budget.rays() >> 14;
    1 << within_limit.unwrap_or(u64::MAX).min(within_budget).clamp(1, MOST_PATHS_AT_ONCE).ilog2()
}

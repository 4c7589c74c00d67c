//! The passes that turn a 3D scene into a picture: `trace`, then lighting, a tile and a sample at a time.

use std::ops::Range;

use glam::UVec2;

use super::deformer::Deformer;
use super::guides::Guides;
use super::picker::{Pick, Picker};
use super::prepared_scene::{Needs, PreparedScene};
use crate::render::device::{Commands, Gpu, RenderError, Resource, Rounds, Texture};
use crate::render::shader::records::{self, PACKET_SIZE, TileParams};
use crate::render::shader::{FrameParams, Kernel, Kernels};
use crate::render::simulate::Simulator;
use crate::render::store::{ResourceCache, SceneBuffer, StoredLightmap};
use crate::scene::{Lighting, Scene, Show};

/// The most pixels in a tile, which bounds the memory between passes. A GPU takes all of 1080p at once.
fn tile_pixels(kernels: Kernels) -> u32 {
    match kernels {
        Kernels::Gpu => 1 << 21,
        Kernels::Cpu => 1 << 18,
    }
}

/// What the passes hand each other, for pictures of one size. All but the picture hold one tile.
struct Targets {
    gbuffer_position: Texture,
    gbuffer_surface: Texture,
    /// Made when a scene with PBR materials first needs it.
    gbuffer_gloss: Option<Texture>,
    light_sums: wgpu::Buffer,
    sample_sums: wgpu::Buffer,
    rounds: Rounds,
    picture: Texture,
}

impl Targets {
    fn new(gpu: &mut Gpu, size: UVec2) -> Self {
        let kernels = gpu.target().kernels;
        let tile = size.with_y(size.y.min(tile_pixels(kernels) / size.x / PACKET_SIZE.y * PACKET_SIZE.y));
        let sums_size = tile.element_product() as usize * size_of::<[f32; 4]>();
        Self {
            gbuffer_position: gpu.table("G-buffer position", tile),
            gbuffer_surface: gpu.table("G-buffer surface", tile),
            gbuffer_gloss: None,
            light_sums: gpu.storage("light sums", sums_size),
            sample_sums: gpu.storage("sample sums", sums_size),
            rounds: Rounds::new(gpu, tile / kernels.pixels_per_invocation()),
            picture: gpu.picture("picture", size),
        }
    }

    /// The size of the tile that starts at row `top`: a band of about `pixels`, and of at least two rows of packets.
    fn tile_at(&self, top: u32, pixels: u64) -> UVec2 {
        let most = self.gbuffer_position.size();
        let rows = (pixels / u64::from(most.x)).min(most.y.into()) as u32 / PACKET_SIZE.y * PACKET_SIZE.y;
        most.with_y(rows.max(2 * PACKET_SIZE.y).min(self.picture.size().y - top))
    }
}

pub(crate) struct Tracer {
    pub shadow_ray_count: wgpu::Buffer,
    pub simulator: Simulator,
    deformer: Deformer,
    view: wgpu::Buffer,
    tile: wgpu::Buffer,
    targets: Targets,
    outlined: Option<Texture>,
    /// Those of the last frame that had any.
    pub guides: Option<Guides>,
    picker: Option<Picker>,
}

impl Tracer {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            shadow_ray_count: gpu.storage("shadow ray count", size_of::<u32>()),
            simulator: Simulator::default(),
            deformer: Deformer::new(gpu),
            view: gpu.uniform::<records::View>("view"),
            tile: gpu.uniform::<TileParams>("tile"),
            targets: Targets::new(gpu, PACKET_SIZE),
            outlined: None,
            guides: None,
            picker: None,
        }
    }

    /// Uploads what a frame needs, and deforms its meshes.
    pub fn upload(
        &mut self,
        commands: &mut Commands<'_>,
        cache: &mut ResourceCache,
        scene: &Scene,
        frame: &FrameParams,
        needs: Needs,
    ) -> Result<PreparedScene, RenderError> {
        PreparedScene::upload(commands, cache, &mut self.deformer, &self.simulator, scene, frame, needs)
    }

    /// Records the frame. The picture may be a little larger than it, to hold whole packets.
    pub fn trace(
        &mut self,
        commands: &mut Commands<'_>,
        cache: &ResourceCache,
        prepared: &PreparedScene,
        lightmap: Option<&StoredLightmap>,
        frame: &FrameParams,
    ) -> Result<&Texture, RenderError> {
        let padded = frame.padded_size();
        if self.targets.picture.size() != padded {
            self.targets = Targets::new(commands.gpu, padded);
        }
        let (trace, shade) = kernels_for(prepared, frame, commands);
        if shade.is_some() && prepared.traversal.has_gloss() && self.targets.gbuffer_gloss.is_none() {
            self.targets.gbuffer_gloss =
                Some(commands.gpu.table("G-buffer gloss", self.targets.gbuffer_position.size()));
        }
        [trace].into_iter().chain(shade).for_each(|kernel| commands.gpu.pipelines.prepare(kernel));
        commands.write(&self.view, &[prepared.view]);
        let mut scene: Vec<Resource<'_>> = vec![("scene_buffer", &cache.scene_buffer.texels)];
        if let Some(lightmap) = lightmap {
            lightmap.set_eye(commands, prepared.view.eye);
            scene.extend(lightmap.resources());
        }
        let outlined = frame.has_outlines.then(|| commands.gpu.canvas_in(&mut self.outlined, padded).clone());
        let guides = frame.has_guides().then(|| Guides::start(&mut self.guides, commands, padded).clone());
        let Targets { light_sums, sample_sums, picture, .. } = &self.targets;
        let mut resources = match shade {
            Some(_) => self.with_gbuffer(&scene).into_iter().chain(self.gloss(trace)).collect(),
            None => [
                &scene[..],
                &[("view", &self.view), ("tile", &self.tile), ("sample_sums", sample_sums), ("picture", picture)],
            ]
            .concat(),
        };
        let mut rays_in_trace = prepared.rays_per_path;
        if matches!(trace, Kernel::Forward { .. }) {
            resources.push(("light_sums", light_sums));
            resources.push(("shadow_ray_count", &self.shadow_ray_count));
            rays_in_trace += prepared.batches[0].shadows;
        }

        let rays_per_pixel = prepared.batches.iter().map(|batch| batch.shadows).fold(rays_in_trace, u32::max);
        let mut top = 0;
        loop {
            let size = self.targets.tile_at(top, commands.gpu.work_budget.rays() / u64::from(rays_per_pixel));
            let (origin, counts_rays) = (UVec2::new(0, top), commands.is_profiled().into());
            for sample_index in 0..frame.samples {
                let jitter = frame.jitter(sample_index);
                let tile = TileParams { origin, size, jitter, sample_index, counts_rays, ..Default::default() };
                commands.reserve(u64::from(size.element_product()) * u64::from(rays_in_trace))?;
                // Glass, blended surfaces and forward shading take the first batch of lights.
                let Range { start: first_light, end: end_of_lights } = prepared.batches[0].addresses;
                let whole = TileParams { first_light, end_of_lights, is_first_dispatch: 1, is_last_batch: 1, ..tile };
                commands.write(&self.tile, &[whole]);
                let items = size / commands.gpu.target().kernels.pixels_per_invocation();
                commands.dispatch(trace, items, &resources);
                if let Some(shade) = shade {
                    self.shade(commands, shade, &cache.scene_buffer, prepared, tile)?;
                }
            }
            if let Some(outlined) = &outlined {
                let resources = self.with_gbuffer(&[("source", &self.targets.picture), ("picture", outlined)]);
                commands.dispatch(Kernel::Outline { is_colorless: frame.is_colorless }, size / PACKET_SIZE, &resources);
            }
            if let Some(Guides { texels, tone_sums }) = &guides {
                let own: [Resource<'_>; 3] =
                    [("source", &self.targets.picture), ("guides", texels), ("tone_sums", tone_sums)];
                commands.dispatch(Kernel::Guides, size / PACKET_SIZE, &self.with_gbuffer(&own));
            }
            top += size.y;
            if top == padded.y {
                break;
            }
            // An outline needs the row below, so the last row of a tile is drawn again with the next.
            top -= if frame.has_outlines { PACKET_SIZE.y } else { 0 };
        }
        match &self.outlined {
            Some(outlined) if frame.has_outlines => Ok(outlined),
            _ => Ok(&self.targets.picture),
        }
    }

    /// Records the pass that follows `trace`, once for each batch of lights.
    fn shade(
        &self,
        commands: &mut Commands<'_>,
        kernel: Kernel,
        scene_buffer: &SceneBuffer,
        prepared: &PreparedScene,
        tile: TileParams,
    ) -> Result<(), RenderError> {
        let Targets { light_sums, sample_sums, rounds, picture, .. } = &self.targets;
        let (scene_buffer, rays) =
            (&scene_buffer.texels, tile.size / commands.gpu.target().kernels.pixels_per_invocation());
        let (items, own): (_, &[Resource<'_>]) = match kernel {
            Kernel::Light { .. } => (
                rays,
                &[
                    ("scene_buffer", scene_buffer),
                    ("light_sums", light_sums),
                    ("sample_sums", sample_sums),
                    ("shadow_ray_count", &self.shadow_ray_count),
                    ("picture", picture),
                ],
            ),
            Kernel::Console(_) => {
                (rays, &[("scene_buffer", scene_buffer), ("light_sums", light_sums), ("picture", picture)])
            }
            Kernel::Mask(_) => (rays, &[("scene_buffer", scene_buffer), ("picture", picture)]),
            _ => (tile.size, &[("picture", picture)]),
        };
        let mut resources = self.with_gbuffer(own);
        resources.extend(self.gloss(kernel));
        for (index, batch) in prepared.batches.iter().enumerate() {
            commands.reserve(u64::from(tile.size.element_product()) * u64::from(batch.shadows.max(1)))?;
            for round in 0..batch.rounds {
                let tile = TileParams {
                    first_light: batch.addresses.start,
                    end_of_lights: batch.addresses.end,
                    is_first_dispatch: (index == 0 && round == 0).into(),
                    is_last_batch: (index + 1 == prepared.batches.len()).into(),
                    ..tile
                };
                commands.write(&self.tile, &[tile]);
                rounds.dispatch(commands, kernel, items, &resources, prepared.loop_budget, round);
            }
        }
        Ok(())
    }

    /// A pass's own resources, and those that every pass over a tile has.
    fn with_gbuffer<'a>(&'a self, own: &[Resource<'a>]) -> Vec<Resource<'a>> {
        let shared: [Resource<'a>; 4] = [
            ("view", &self.view),
            ("tile", &self.tile),
            ("gbuffer_position", &self.targets.gbuffer_position),
            ("gbuffer_surface", &self.targets.gbuffer_surface),
        ];
        [&shared, own].concat()
    }

    /// The G-buffer's third texel, if the kernel has it.
    fn gloss(&self, kernel: Kernel) -> Option<Resource<'_>> {
        let has_it = matches!(kernel, Kernel::Trace(traversal) | Kernel::Mask(traversal) | Kernel::Light { traversal, .. } if traversal.has_gloss());
        Some(("gbuffer_gloss", self.targets.gbuffer_gloss.as_ref().filter(|_| has_it)?))
    }

    /// Uploads a scene, and starts compiling `trace` if it is sure to be needed.
    pub fn prepare(
        &mut self,
        mut commands: Commands<'_>,
        cache: &mut ResourceCache,
        scene: &Scene,
        frame: &FrameParams,
    ) -> Result<(), RenderError> {
        let prepared = self.upload(&mut commands, cache, scene, frame, Needs::empty())?;
        // Whether the console look applies depends on the glyphs, which are not known yet.
        let is_direct = !scene.environment.has_console_ramp && frame.lighting(scene) == Lighting::Direct;
        if let (trace @ Kernel::Trace(_), _) = kernels_for(&prepared, frame, &commands)
            && is_direct
        {
            commands.gpu.pipelines.prepare(trace);
        }
        commands.submit();
        Ok(())
    }

    pub fn pick(
        &mut self,
        mut commands: Commands<'_>,
        cache: &mut ResourceCache,
        scene: &Scene,
        frame: &FrameParams,
        pixel: UVec2,
    ) -> Result<Option<Pick>, RenderError> {
        let prepared = self.upload(&mut commands, cache, scene, frame, Needs::empty())?;
        let picker = self.picker.get_or_insert_with(|| Picker::new(commands.gpu));
        commands.write(&self.view, &[records::View { report: records::View::PICK_REPORT, ..prepared.view }]);
        commands.write(&self.tile, &[Picker::tile(pixel)]);
        let mut resources: Vec<Resource<'_>> = vec![
            ("view", &self.view),
            ("tile", &self.tile),
            ("scene_buffer", &cache.scene_buffer.texels),
            ("gbuffer_position", &picker.positions),
            ("gbuffer_surface", &picker.reports),
        ];
        if prepared.traversal.has_gloss() {
            resources.push(("gbuffer_gloss", &picker.gloss));
        }
        commands.dispatch(Kernel::Trace(prepared.traversal), UVec2::ONE, &resources);
        picker.read(commands, &prepared, pixel)
    }
}

/// The kernel that traces view rays, and the one that follows it if there is a G-buffer between them.
fn kernels_for(prepared: &PreparedScene, frame: &FrameParams, commands: &Commands<'_>) -> (Kernel, Option<Kernel>) {
    let (traversal, averages) = (prepared.traversal, frame.samples > 1);
    let shade = shading_kernel(prepared, frame);
    let may_do_without_gbuffer = !frame.has_outlines && !frame.has_guides();
    if may_do_without_gbuffer && prepared.is_baked {
        return (Kernel::Resolving { traversal, averages }, None);
    }
    // A GPU stores a G-buffer quickly, and has too few registers to do without. A profile times the passes apart.
    let is_one_pass = may_do_without_gbuffer
        && commands.gpu.target().kernels == Kernels::Cpu
        && !commands.is_profiled()
        && matches!(shade, Kernel::Light { batched: false, .. });
    match traversal.for_forward(prepared.shadow_traversal).filter(|_| is_one_pass) {
        Some(traversal) => (Kernel::Forward { traversal, averages }, None),
        None => (Kernel::Trace(traversal), Some(shade)),
    }
}

/// The kernel that follows `trace`.
fn shading_kernel(prepared: &PreparedScene, frame: &FrameParams) -> Kernel {
    let traversal = prepared.shadow_traversal;
    match frame.show {
        Show::Color if frame.is_console => Kernel::Console(traversal),
        Show::Color => Kernel::Light { traversal, batched: prepared.is_batched, averages: frame.samples > 1 },
        Show::Shadows => Kernel::Mask(traversal),
        show => Kernel::Inspect(show),
    }
}

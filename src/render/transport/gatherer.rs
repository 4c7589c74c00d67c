//! The passes that work out a lightmap's texels: `gather`, and then `filter`.

use glam::Vec3;

use super::bindings::SceneBindings;
use crate::render::build::Unwrapped;
use crate::render::device::{Commands, Gpu, RenderError, Resource};
use crate::render::shader::Kernel;
use crate::render::shader::records::{self, Estimate, SweepParams, WORKGROUP_SIZE};
use crate::render::store::{SceneBuffer, StoredLightmap};
use crate::render::trace::PreparedScene;

/// What is done at each site: see `SweepParams` in `sites.wgsl`.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub first_ray: u32,
    pub rays: u32,
    pub blend: f32,
    pub light_samples: u32,
    pub has_bounces: bool,
    pub copies: bool,
}

impl Sweep {
    /// About how many rays a site takes.
    pub fn cost(self) -> u64 {
        u64::from(if self.copies { 0 } else { self.rays } + 6 * self.light_samples + 4)
    }
}

/// The scene that sites gather their light from.
pub(super) struct Source<'a> {
    pub scene_buffer: &'a SceneBuffer,
    pub prepared: &'a PreparedScene,
}

pub(super) struct Gatherer {
    pub lightmap: StoredLightmap,
    pub chunk_count: u32,
    bindings: SceneBindings,
    params: wgpu::Buffer,
    chunks: wgpu::Buffer,
    sites: wgpu::Buffer,
    estimates: wgpu::Buffer,
}

impl Gatherer {
    pub fn new(gpu: &mut Gpu, unwrapped: &Unwrapped) -> Self {
        let sites = gpu.storage("sites", size_of_val(&unwrapped.sites[..]));
        gpu.queue.write_buffer(&sites, 0, bytemuck::cast_slice(&unwrapped.sites));
        let chunk_count = unwrapped.sites.len() as u32 / WORKGROUP_SIZE;
        Self {
            lightmap: StoredLightmap::dark(gpu, unwrapped.lattice, &unwrapped.keys),
            chunk_count,
            bindings: SceneBindings::new(gpu),
            params: gpu.uniform::<SweepParams>("sweep"),
            chunks: gpu.storage("chunks", chunk_count as usize * size_of::<u32>()),
            sites,
            estimates: gpu.storage("estimates", unwrapped.texel_count() * size_of::<Estimate>()),
        }
    }

    /// Uploads what the sweeps that follow have in common.
    pub fn begin(&self, commands: &mut Commands<'_>, source: &Source<'_>) {
        let (transport, traversal) = source.prepared.scattering();
        commands.gpu.pipelines.prepare(Kernel::Gather(traversal));
        commands.gpu.pipelines.prepare(Kernel::Filter);
        self.bindings.write(commands, transport);
        // A lightmap outlasts any exposure.
        let view = records::View { exposure: 1.0, filter_width: 1.0, ..source.prepared.view };
        commands.write(&self.bindings.view, &[view]);
        self.lightmap.set_eye(commands, view.eye);
    }

    /// Updates the estimates of some chunks. Their rays read the light that `cached` has.
    pub fn gather(
        &self,
        commands: &mut Commands<'_>,
        source: &Source<'_>,
        cached: &StoredLightmap,
        sweep: Sweep,
        mut chunks: &[u32],
    ) -> Result<(), RenderError> {
        let (traversal, eye) = (source.prepared.scattering().1, source.prepared.view.eye);
        let resources = self.bindings.with(source.scene_buffer, &self.resources(cached));
        // Scattered rays cost several times what view rays do.
        let chunk_cost = 4 * sweep.cost() * u64::from(WORKGROUP_SIZE);
        while !chunks.is_empty() {
            let part;
            (part, chunks) =
                chunks.split_at(((commands.gpu.work_budget.rays() / chunk_cost) as usize).clamp(1, chunks.len()));
            commands.reserve(chunk_cost * part.len() as u64)?;
            self.choose(commands, eye, sweep, part);
            commands.dispatch_groups(Kernel::Gather(traversal), part.len() as u32, &resources);
        }
        Ok(())
    }

    /// Makes texels of the estimates of some chunks.
    pub fn filter(&self, commands: &mut Commands<'_>, sweep: Sweep, chunks: &[u32]) {
        self.choose(commands, Vec3::ZERO, sweep, chunks);
        commands.dispatch_groups(Kernel::Filter, chunks.len() as u32, &self.resources(&self.lightmap));
    }

    fn choose(&self, commands: &mut Commands<'_>, eye: Vec3, sweep: Sweep, chunks: &[u32]) {
        let (lattice, Sweep { first_ray, rays, blend, light_samples, has_bounces, copies }) =
            (self.lightmap.lattice, sweep);
        let params = SweepParams {
            eye: (eye - lattice.origin) / lattice.spacing,
            spacing: lattice.spacing,
            probe_spacing: lattice.probe_spacing,
            chunk_count: chunks.len() as u32,
            first_ray,
            rays,
            blend,
            light_samples,
            has_bounces: has_bounces.into(),
            copies: copies.into(),
        };
        commands.write(&self.params, &[params]);
        commands.write(&self.chunks, chunks);
    }

    fn resources<'a>(&'a self, lightmap: &'a StoredLightmap) -> Vec<Resource<'a>> {
        let own: [Resource<'a>; 4] =
            [("sweep", &self.params), ("chunks", &self.chunks), ("sites", &self.sites), ("estimates", &self.estimates)];
        [&own[..], &lightmap.resources()].concat()
    }
}

//! The passes of a fluid's step. `docs/fluid.md` has the method.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Affine3A, Vec3};

use super::grid::Grid;
use super::outlets::Outlets;
use super::particles::Start;
use super::solids::Solids;
use super::surface::Surface;
use crate::render::device::{Commands, Gpu, RenderError, Resource, Texture};
use crate::render::shader::records::{self, FluidParams, FluidParticle, PARTICLE_WEIGHT, Texel, WORKGROUP_SIZE};
use crate::render::shader::{FluidKernel, Kernel};
use crate::render::simulate::colliders::Colliders;
use crate::scene::{Fluid, SimulationStep};

/// The first substep has no pressure to start from, and takes this many times the sweeps.
const COLD_START: u32 = 4;

/// In metres a second each second. A box that is jerked harder has been put somewhere else, and its liquid with it.
const HARDEST_JOLT: f32 = 100.0;

pub(crate) struct FluidSolver {
    fluid: Fluid,
    pub(super) grid: Grid,
    params: FluidParams,
    capacity: u32,
    outlets: Outlets,
    solids: Solids,
    pub(super) buffers: Buffers,
    tables: Tables,
    pub surface: Surface,
    is_surface_stale: AtomicBool,
    /// The box's transform after the last step, and its velocity in that step.
    transform: Affine3A,
    velocity: Option<Vec3>,
}

pub(super) struct Buffers {
    params: wgpu::Buffer,
    outlets: wgpu::Buffer,
    parities: [wgpu::Buffer; 2],
    pub particles: wgpu::Buffer,
    taken: wgpu::Buffer,
    sums: wgpu::Buffer,
    unknowns: wgpu::Buffer,
}

/// Each has a texel for each cell.
struct Tables {
    flow: Texture,
    /// A viscous liquid's iterations go from one to the other.
    diffused: Option<[Texture; 2]>,
    equations: Texture,
    projected: Texture,
    faces: Texture,
}

impl FluidSolver {
    pub fn new(gpu: &mut Gpu, fluid: &Fluid, first: &SimulationStep) -> Self {
        FluidKernel::ALL.into_iter().for_each(|kernel| gpu.pipelines.prepare(Kernel::Fluid(kernel)));
        let (grid, start) = (Grid::new(&fluid.0, first), Start::new(&fluid.0));
        let (cells, taken) = (grid.padded_count() as usize, start.taken());
        let buffers = Buffers {
            params: gpu.uniform::<FluidParams>("fluid"),
            outlets: gpu.uniform::<records::Outlets>("outlets"),
            parities: [(); 2].map(|()| gpu.uniform::<u32>("parity")),
            particles: gpu.storage("particles", start.capacity.max(1) as usize * size_of::<FluidParticle>()),
            taken: gpu.storage("taken slots", size_of_val(&taken[..])),
            sums: gpu.storage("sums", cells * size_of::<Texel>()),
            unknowns: gpu.storage("unknowns", cells * size_of::<[f32; 2]>()),
        };
        gpu.queue.write_buffer(&buffers.parities[1], 0, bytemuck::bytes_of(&1_u32));
        gpu.queue.write_buffer(&buffers.particles, 0, bytemuck::cast_slice(&start.particles));
        gpu.queue.write_buffer(&buffers.taken, 0, bytemuck::cast_slice(&taken));
        let mut table = |label| gpu.table(label, grid.texture_size());
        let tables = Tables {
            flow: table("flow"),
            diffused: (grid.diffusions() > 0).then(|| ["diffused flow"; 2].map(&mut table)),
            equations: table("equations"),
            projected: table("projected faces"),
            faces: table("faces"),
        };
        let (slot_count, full_weight) = (start.particles.len() as u32, start.per_cell * PARTICLE_WEIGHT as f32);
        Self {
            fluid: fluid.clone(),
            grid,
            params: FluidParams { slot_count, full_weight, ..grid.params() },
            capacity: start.capacity,
            outlets: Outlets::new(&fluid.0, start.per_cell, start.capacity),
            solids: Solids::new(gpu, &grid),
            buffers,
            tables,
            surface: Surface::new(gpu, &grid, start.per_cell),
            is_surface_stale: false.into(),
            transform: first.transform,
            velocity: None,
        }
    }

    pub(in crate::render::simulate) fn step(
        &mut self,
        commands: &mut Commands<'_>,
        colliders: &mut Colliders,
        step: &SimulationStep,
    ) -> Result<(), RenderError> {
        let Some(cells_from_world) = self.grid.cells_from_world(step.transform) else { return Ok(()) };
        let frames = [self.grid.cells_from_world(self.transform).unwrap_or(cells_from_world), cells_from_world];
        let gravity = cells_from_world.transform_vector3(self.felt_gravity(step)) * self.grid.substep_seconds().powi(2);
        self.params.gravity = if gravity.is_finite() { gravity.clamp_length_max(1.0) } else { Vec3::ZERO };
        commands.write(&self.buffers.params, &[self.params]);
        self.solids.update(commands, (&self.grid, &self.buffers.params), (colliders, &step.colliders), frames)?;
        if self.params.serial == 0 {
            self.advect(commands, &records::Outlets::default());
        }

        let places: Vec<_> = step.outlets.iter().map(|place| place.map(|place| cells_from_world * place)).collect();
        for _ in 0..self.grid.substeps {
            let passes = 4 + self.grid.sweeps + self.grid.diffusions();
            commands.reserve(u64::from(self.params.slot_count + self.grid.cell_count() * passes / 8))?;
            self.solve(commands);
            let outlets = self.outlets.next(&self.fluid.0, &self.grid, &places);
            self.advect(commands, &outlets);
        }
        self.is_surface_stale = true.into();
        Ok(())
    }

    /// Gravity, less the box's own acceleration.
    fn felt_gravity(&mut self, step: &SimulationStep) -> Vec3 {
        let velocity = Vec3::from(step.transform.translation - self.transform.translation) / SimulationStep::SECONDS;
        let acceleration = self.velocity.map_or(Vec3::ZERO, |before| (velocity - before) / SimulationStep::SECONDS);
        // The first step has no earlier place to measure from.
        (self.transform, self.velocity) = (step.transform, (self.params.serial > 0).then_some(velocity));
        if acceleration.length() <= HARDEST_JOLT * step.unit { step.gravity - acceleration } else { step.gravity }
    }

    /// From the particles' sums to velocities that neither squeeze nor stretch the liquid.
    fn solve(&self, commands: &mut Commands<'_>) {
        let Self { buffers, tables, solids, grid, .. } = self;
        let fluid: Resource<'_> = ("fluid", &buffers.params);
        let boundaries: Resource<'_> = ("boundaries", &solids.boundaries);
        let moving: Resource<'_> = ("solid_velocities", &solids.velocities);
        let equations: Resource<'_> = ("equations", &tables.equations);
        let unknowns: Resource<'_> = ("unknowns", &buffers.unknowns);
        let projected: Resource<'_> = ("projected", &tables.projected);
        let (cells, mut flow) = (grid.cell_count(), &tables.flow);

        run(commands, FluidKernel::Weigh, cells, &[fluid, ("sums", &buffers.sums), boundaries, ("new_flow", flow)]);
        for next in tables.diffused.iter().flatten().cycle().take(grid.diffusions() as usize) {
            let flows: [Resource<'_>; 3] = [("inviscid_flow", &tables.flow), ("flow", flow), ("new_flow", next)];
            run(commands, FluidKernel::Diffuse, cells, &[[fluid, boundaries, moving], flows].concat());
            flow = next;
        }
        run(commands, FluidKernel::Divergence, cells, &[fluid, ("flow", flow), boundaries, equations, unknowns]);
        let sweeps = grid.sweeps * if self.params.serial == 1 { COLD_START } else { 1 };
        let groups = cells.div_ceil(2 * WORKGROUP_SIZE);
        let relax = Kernel::Fluid(FluidKernel::Relax);
        let halves = buffers.parities.each_ref();
        let halves =
            halves.map(|parity| commands.bind(relax, groups, &[fluid, ("parity", parity), equations, unknowns]));
        commands.dispatch_all(relax.name(), halves.iter().cycle().take(2 * sweeps as usize));
        run(commands, FluidKernel::Project, cells, &[fluid, ("flow", flow), boundaries, unknowns, projected]);
        let resources = [fluid, projected, boundaries, moving, ("planes", &solids.planes), ("faces", &tables.faces)];
        run(commands, FluidKernel::Extrapolate, cells, &resources);
    }

    /// Adds the new particles, moves them all, and sums them on the grid for the next substep.
    fn advect(&mut self, commands: &mut Commands<'_>, outlets: &records::Outlets) {
        // New particles take the first slots that are vacant, so none is past the count of all that there have been.
        self.params.slot_count = (self.params.slot_count + outlets.new_particles).min(self.capacity);
        let Self { buffers, tables, solids, params, .. } = &*self;
        commands.write(&buffers.params, &[*params]);
        if !self.fluid.0.sources.is_empty() || !self.fluid.0.drains.is_empty() {
            commands.write(&buffers.outlets, std::slice::from_ref(outlets));
        }
        commands.encoder.clear_buffer(&buffers.sums, 0, None);
        let slots: [Resource<'_>; 4] = [
            ("fluid", &buffers.params),
            ("outlets", &buffers.outlets),
            ("particles", &buffers.particles),
            ("taken", &buffers.taken),
        ];
        if outlets.new_particles > 0 {
            run(commands, FluidKernel::Emit, outlets.new_particles, &slots);
        }
        let grid: [Resource<'_>; 3] = [("faces", &tables.faces), ("planes", &solids.planes), ("sums", &buffers.sums)];
        run(commands, FluidKernel::Advect, params.slot_count, &[&slots[..], &grid].concat());
        self.params.serial = self.params.serial.checked_add(1).unwrap_or(2);
    }

    /// They are brought up to date only now, so steps that no frame shows do without.
    pub fn voxels(&self, commands: &mut Commands<'_>) -> Result<&wgpu::Buffer, RenderError> {
        if self.is_surface_stale.swap(false, Ordering::Relaxed) {
            commands.reserve(u64::from(self.params.slot_count + self.grid.cell_count()))?;
            let resources: [Resource<'_>; 4] = [
                ("fluid", &self.buffers.params),
                ("planes", &self.solids.planes),
                ("flow", &self.tables.flow),
                ("particles", &self.buffers.particles),
            ];
            self.surface.update(commands, resources, self.params.slot_count);
        }
        Ok(&self.surface.voxels)
    }
}

fn run(commands: &mut Commands<'_>, kernel: FluidKernel, items: u32, resources: &[Resource<'_>]) {
    commands.dispatch_groups(Kernel::Fluid(kernel), items.div_ceil(WORKGROUP_SIZE), resources);
}

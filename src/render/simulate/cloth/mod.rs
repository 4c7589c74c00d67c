//! A cloth's tables, and the passes of its steps. `simulate/cloth/sheet.wgsl` has the method.

mod params;
#[cfg(all(test, feature = "collision"))]
mod reference;
#[cfg(all(test, feature = "collision"))]
mod tests;

use glam::{UVec2, Vec3};

use self::params::{Space, material_params, step_params};
use super::colliders::Colliders;
use crate::render::build::StoredSpace;
use crate::render::device::{Commands, Gpu, RenderError, Resource, Texture, extent, rows_of};
use crate::render::shader::records::{
    CLOTH_BORDER, CLOTH_SUBSTEPS, ClothParams, Texel, WORKGROUP_SIDE, WORKGROUP_SIZE,
};
use crate::render::shader::{ClothKernel, Kernel};
use crate::scene::{Bounds, Cloth, SimulationStep};

/// What a point's step counts for in the work budget.
const RAYS_PER_POINT: u64 = 16;
/// A cloth whose region moves more metres than this in a step has been teleported, and goes along in one piece.
const LONGEST_MOVE: f32 = 1.0;

pub(crate) struct ClothSolver {
    cloth: Cloth,
    material: ClothParams,
    space: Space,
    /// The last step's, in the world.
    region: Bounds,
    was_pinned: bool,
    params: wgpu::Buffer,
    tilings: [wgpu::Buffer; 2],
    start: Texture,
    /// Between steps, the first of each holds the state.
    predicted: [Texture; 2],
    settled: [Texture; 2],
    drives: Texture,
    planes: [Texture; 2],
    links: Texture,
    slots: wgpu::Buffer,
    neighbors: Texture,
    vertices: wgpu::Buffer,
}

impl ClothSolver {
    /// At rest, where its first pin has it, or else its object.
    pub(super) fn new(gpu: &mut Gpu, cloth: &Cloth, first: &SimulationStep) -> Self {
        ClothKernel::ALL.into_iter().for_each(|kernel| gpu.pipelines.prepare(Kernel::Cloth(kernel)));
        let transform = first.pins.first().map_or(first.transform, |pin| pin.transform);
        let space = Space { origin: first.region.center(), unit: first.unit };
        let material = material_params(&cloth.0, cloth.0.spacing(first.transform) / space.unit);
        // There is room for the whole patches of both tilings.
        let padded = (material.size + CLOTH_BORDER).map(|side| side.next_multiple_of(4)) + CLOTH_BORDER;
        let mut table = |label| gpu.table(label, padded);
        let solver = Self {
            start: table("cloth start"),
            predicted: ["cloth predicted"; 2].map(&mut table),
            settled: ["cloth settled"; 2].map(&mut table),
            drives: table("cloth drives"),
            planes: ["cloth planes"; 2].map(&mut table),
            links: table("cloth links"),
            neighbors: table("cloth neighbors"),
            slots: gpu.storage("cloth slots", (material.slot_mask as usize + 1) * size_of::<u32>()),
            vertices: gpu.storage("cloth vertices", material.size.element_product() as usize * size_of::<Texel>()),
            params: gpu.uniform::<ClothParams>("cloth"),
            tilings: ["cloth tiling"; 2].map(|label| gpu.uniform::<Texel>(label)),
            cloth: cloth.clone(),
            material,
            space,
            region: first.region,
            was_pinned: !first.pins.is_empty(),
        };
        gpu.queue.write_buffer(&solver.tilings[1], 0, bytemuck::bytes_of(&CLOTH_BORDER));
        let solver_from_cloth = space.solver_from(transform);
        solver.fill(gpu, &solver.start, |point| point);
        for table in [&solver.predicted[0], &solver.settled[0]] {
            solver.fill(gpu, table, |point| solver_from_cloth.transform_point3(point));
        }
        solver
    }

    fn fill(&self, gpu: &Gpu, table: &Texture, place: impl Fn(Vec3) -> Vec3) {
        let points = self.cloth.0.mesh.0.vertices.positions.iter();
        let texels: Vec<_> = points.map(|&point| place(point).extend(0.0).to_array()).collect();
        let (size, corner) = (self.material.size, table.at(UVec2::splat(CLOTH_BORDER)));
        let layout = rows_of(size.x * size_of::<Texel>() as u32);
        gpu.queue.write_texture(corner, bytemuck::cast_slice(&texels), layout, extent(size));
    }

    pub(super) fn step(
        &mut self,
        commands: &mut Commands<'_>,
        colliders: &mut Colliders,
        step: &SimulationStep,
    ) -> Result<(), RenderError> {
        commands.reserve(RAYS_PER_POINT * u64::from(self.material.size.element_product()))?;
        colliders.write(commands, &step.colliders, step.region.center(), self.space.unit)?;
        let shift = self.follow(step);
        commands.write(&self.params, &[step_params(&self.material, step, self.space, shift)]);

        self.prepare(commands, colliders);
        self.run_substeps(commands);
        // `prepare` and each substep wrote the other of each pair.
        if CLOTH_SUBSTEPS.is_multiple_of(2) {
            self.predicted.swap(0, 1);
            self.settled.swap(0, 1);
        }
        Ok(())
    }

    /// Moves the origin to the middle of the step's region, and says what that adds to every point.
    fn follow(&mut self, step: &SimulationStep) -> Vec3 {
        let shift = (self.space.origin - step.region.center()) / self.space.unit;
        let is_same_size = step.region.size().abs_diff_eq(self.region.size(), LONGEST_MOVE * self.space.unit);
        let is_teleported = self.was_pinned && is_same_size && shift.length() > LONGEST_MOVE;
        (self.space.origin, self.region, self.was_pinned) = (step.region.center(), step.region, !step.pins.is_empty());
        if is_teleported && self.was_pinned { Vec3::ZERO } else { shift }
    }

    fn prepare(&self, commands: &mut Commands<'_>, colliders: &Colliders) {
        let (size, collides_with_itself) = (self.material.size, self.material.diameter > 0.0);
        let hash: [Resource<'_>; 3] = [("cloth", &self.params), ("links", &self.links), ("slots", &self.slots)];
        if collides_with_itself {
            commands.encoder.clear_buffer(&self.slots, 0, None);
        }
        let own: [Resource<'_>; 1] = [("start", &self.start)];
        let resources = [&hash[..], &own, &self.state(0), &self.of_step(), &colliders.resources()].concat();
        commands.dispatch(Kernel::Cloth(ClothKernel::Prepare), size, &resources);
        if collides_with_itself {
            let resources = [&hash[..], &[("neighbors", &self.neighbors)]].concat();
            commands.dispatch(Kernel::Cloth(ClothKernel::Neighbors), size, &resources);
        }
    }

    fn run_substeps(&self, commands: &mut Commands<'_>) {
        let (size, mut dispatches) = (self.material.size, Vec::new());
        for from in [1, 0] {
            for (tiling, offset) in [0, CLOTH_BORDER].into_iter().enumerate() {
                let patches = (size + CLOTH_BORDER - offset).map(|side| side.div_ceil(4)).element_product();
                dispatches.push(commands.bind(
                    Kernel::Cloth(ClothKernel::Constrain),
                    patches.div_ceil(WORKGROUP_SIZE),
                    &[
                        ("cloth", &self.params),
                        ("tiling", &self.tilings[tiling]),
                        ("predicted", &self.predicted[from ^ tiling]),
                        ("next_predicted", &self.predicted[from ^ tiling ^ 1]),
                    ],
                ));
            }
            let own: [Resource<'_>; 2] = [("cloth", &self.params), ("neighbors", &self.neighbors)];
            dispatches.push(commands.bind(
                Kernel::Cloth(ClothKernel::Advance),
                size.map(|side| side.div_ceil(WORKGROUP_SIDE)).element_product(),
                &[&own[..], &self.state(from), &self.of_step()].concat(),
            ));
        }
        commands.dispatch_all("substeps", dispatches.iter().cycle().take(3 * CLOTH_SUBSTEPS as usize));
    }

    /// For a kernel that reads one of each pair of tables, and writes the other.
    fn state(&self, from: usize) -> [Resource<'_>; 4] {
        [
            ("predicted", &self.predicted[from]),
            ("settled", &self.settled[from]),
            ("next_predicted", &self.predicted[from ^ 1]),
            ("next_settled", &self.settled[from ^ 1]),
        ]
    }

    fn of_step(&self) -> [Resource<'_>; 3] {
        [("drives", &self.drives), ("first_planes", &self.planes[0]), ("second_planes", &self.planes[1])]
    }

    /// What its vertices are measured in.
    pub fn space(&self) -> StoredSpace {
        StoredSpace { origin: self.space.origin, unit: self.space.unit }
    }

    /// A box in the world that holds it. The kernels see to that, so nothing has to be read back.
    pub fn bounds(&self) -> Bounds {
        self.region
    }

    /// Records the making of its mesh's vertices, and gives their buffer.
    pub fn drape(&self, commands: &mut Commands<'_>) -> &wgpu::Buffer {
        commands.dispatch(
            Kernel::Cloth(ClothKernel::Drape),
            self.material.size,
            &[("cloth", &self.params), ("settled", &self.settled[0]), ("vertices", &self.vertices)],
        );
        &self.vertices
    }
}

//! Makes the voxels that rays march through, from a fluid's particles.

use glam::{UVec3, uvec3};

use super::grid::Grid;
use crate::render::device::{Commands, Gpu, Resource};
use crate::render::shader::records::{FULL_POINT, SCENE_BUFFER_WIDTH, SurfaceLattice, Texel, WORKGROUP_SIZE};
use crate::render::shader::{FluidKernel, Kernel};

/// Finer voxels would show the particles.
const VOXELS_PER_CELL: f32 = 1.5;

pub(crate) struct Surface {
    /// In voxels.
    pub size: UVec3,
    /// Whole rows of the scene buffer.
    pub(super) voxels: wgpu::Buffer,
    lattice: SurfaceLattice,
    params: wgpu::Buffer,
    points: wgpu::Buffer,
    fills: wgpu::Buffer,
}

impl Surface {
    pub(super) fn new(gpu: &mut Gpu, grid: &Grid, per_cell: f32) -> Self {
        let size = (grid.size.as_vec3() * VOXELS_PER_CELL).ceil().as_uvec3();
        let voxels_per_cell = size.as_vec3() / grid.size.as_vec3();
        // A corner more than there are voxels, and the border of `lattice.wgsl`.
        let points = uvec3((size.x + 3).next_multiple_of(4), size.y + 3, size.z + 4);
        let strides = uvec3(1, points.x * points.z, points.x);
        let lattice = SurfaceLattice {
            size,
            run_count: strides.y * (size.y + 1) / 4,
            strides,
            particle_density: FULL_POINT as f32 * voxels_per_cell.element_product() / per_cell,
            voxels_per_cell,
            padding: 0,
        };
        let point_bytes = (points.element_product() as usize + 4) * size_of::<u32>();
        let texels = size.element_product().next_multiple_of(SCENE_BUFFER_WIDTH);
        let params = gpu.uniform::<SurfaceLattice>("lattice");
        gpu.queue.write_buffer(&params, 0, bytemuck::bytes_of(&lattice));
        Self {
            size,
            voxels: gpu.storage("voxels", texels as usize * size_of::<Texel>()),
            lattice,
            params,
            points: gpu.storage("lattice points", point_bytes),
            fills: gpu.storage("lattice fills", point_bytes),
        }
    }

    /// `solver` is the solver's parameters, its planes, its flow and its particles.
    pub(super) fn update(&self, commands: &mut Commands<'_>, solver: [Resource<'_>; 4], slot_count: u32) {
        let [fluid, planes, flow, particles] = solver;
        let (points, fills): (Resource<'_>, Resource<'_>) = (("points", &self.points), ("fills", &self.fills));
        let mut run = |kernel, items: u32, resources: &[Resource<'_>]| {
            let resources = [&[fluid, ("lattice", &self.params)], resources].concat();
            commands.dispatch_groups(Kernel::Fluid(kernel), items.div_ceil(WORKGROUP_SIZE), &resources);
        };
        run(FluidKernel::Room, self.lattice.run_count, &[planes, points]);
        run(FluidKernel::Splat, slot_count, &[flow, particles, points]);
        run(FluidKernel::Blur, self.lattice.run_count, &[points, fills]);
        run(FluidKernel::Pack, self.lattice.run_count, &[fills, ("voxels", &self.voxels)]);
    }
}

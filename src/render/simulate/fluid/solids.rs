//! The solids on a fluid's grid, which are found again only when one of them has moved.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::grid::Grid;
use crate::render::device::{Commands, Gpu, RenderError, Texture};
use crate::render::shader::records::WORKGROUP_SIZE;
use crate::render::shader::{FluidKernel, Kernel};
use crate::render::simulate::colliders::Colliders;
use crate::scene::{Collider, ColliderShape};

pub(super) struct Solids {
    pub planes: Texture,
    pub velocities: Texture,
    pub boundaries: Texture,
    /// Those that the textures have.
    known: Option<Vec<Collider>>,
}

impl Solids {
    pub fn new(gpu: &mut Gpu, grid: &Grid) -> Self {
        let [planes, velocities, boundaries] =
            ["planes", "solid velocities", "boundaries"].map(|label| gpu.table(label, grid.texture_size()));
        Self { planes, velocities, boundaries, known: None }
    }

    /// `frames` are from the world to cells, when the step starts and when it ends. So what moves with the box stands still.
    pub fn update(
        &mut self,
        commands: &mut Commands<'_>,
        (grid, params): (&Grid, &wgpu::Buffer),
        (colliders, in_world): (&mut Colliders, &[Collider]),
        frames: [Affine3A; 2],
    ) -> Result<(), RenderError> {
        let [before, after] = frames.map(|frame| Affine3A::from_scale(grid.stretch) * frame);
        let in_box = |collider: &Collider| Collider {
            shape: collider.shape.clone(),
            before: before * collider.before,
            after: after * collider.after,
            bounds: collider.bounds.transformed(before).union(collider.bounds.transformed(after)),
        };
        let solids: Vec<_> = in_world.iter().map(in_box).collect();
        let is_same = |known: &Vec<_>| known.len() == solids.len() && known.iter().zip(&solids).all(are_alike);
        if self.known.as_ref().is_some_and(is_same) {
            return Ok(());
        }
        colliders.write(commands, &solids, Vec3::ZERO, 1.0)?;
        commands.reserve(u64::from(grid.cell_count()) * (1 + solids.len() as u64 / 8))?;
        let groups = grid.cell_count().div_ceil(WORKGROUP_SIZE);
        let [list, meshes] = colliders.resources();
        let (planes, velocities) = (("planes", &self.planes as _), ("solid_velocities", &self.velocities as _));
        commands.dispatch_groups(
            Kernel::Fluid(FluidKernel::Solids),
            groups,
            &[("fluid", params), list, meshes, planes, velocities],
        );
        commands.dispatch_groups(
            Kernel::Fluid(FluidKernel::Cut),
            groups,
            &[("fluid", params), planes, velocities, ("boundaries", &self.boundaries)],
        );
        self.known = Some(solids);
        Ok(())
    }
}

fn are_alike((one, other): (&Collider, &Collider)) -> bool {
    let has_same_shape = match (&one.shape, &other.shape) {
        (ColliderShape::Mesh(one), ColliderShape::Mesh(other)) => Arc::ptr_eq(&one.0, &other.0),
        (ColliderShape::Frustum { top: one }, ColliderShape::Frustum { top: other }) => one == other,
        (one, other) => std::mem::discriminant(one) == std::mem::discriminant(other),
    };
    has_same_shape && one.before == other.before && one.after == other.after
}

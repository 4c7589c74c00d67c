//! One step's colliders on the GPU, for `simulate/colliders.wgsl`.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};

use super::collision_meshes::CollisionMeshes;
use crate::render::device::{Commands, Gpu, RenderError, Resource};
use crate::render::shader::records::{self, Texel};
use crate::scene::{Collider, ColliderShape, SimulationStep, thickened};

pub(super) struct Colliders {
    list: wgpu::Buffer,
    meshes: CollisionMeshes,
}

impl Colliders {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            list: gpu.uniform::<(Texel, [records::Collider; SimulationStep::MOST_COLLIDERS])>("colliders"),
            meshes: CollisionMeshes::new(gpu),
        }
    }

    /// For the dispatches that follow, which measure from `origin`, in lengths of `unit`.
    pub fn write(
        &mut self,
        commands: &mut Commands<'_>,
        colliders: &[Collider],
        origin: Vec3,
        unit: f32,
    ) -> Result<(), RenderError> {
        self.meshes.store(commands.gpu, colliders)?;
        let solver_from_world = Affine3A::from_scale(Vec3::splat(unit.recip())) * Affine3A::from_translation(-origin);
        let records: Vec<_> = colliders.iter().filter_map(|it| self.record(it, solver_from_world)).collect();
        let count: Texel = [records.len() as u32, 0, 0, 0];
        commands.write(&self.list, &[&[count], bytemuck::cast_slice(&records)].concat());
        Ok(())
    }

    pub fn resources(&self) -> [Resource<'_>; 2] {
        [("colliders", &self.list), ("collision_meshes", &self.meshes.texels)]
    }

    /// None if it has nothing to hit or is not finite.
    fn record(&self, collider: &Collider, solver_from_world: Affine3A) -> Option<records::Collider> {
        let [before, after] = [collider.before, collider.after].map(|pose| thickened(solver_from_world * pose));
        let bounds = collider.bounds.transformed(solver_from_world);
        let stretched = [before.x_axis, before.y_axis, before.z_axis].map(Vec3::from);
        let (unit_axes, half) = (stretched.map(Vec3::normalize), Vec3::from(stretched.map(Vec3::length)) / 2.0);
        let (kind, [x_axis, y_axis, z_axis], top, root) = match &collider.shape {
            ColliderShape::Box => (records::Collider::BOX, unit_axes, Vec2::ONE, 0),
            ColliderShape::Frustum { top } => (records::Collider::FRUSTUM, unit_axes, *top, 0),
            ColliderShape::Sphere => (records::Collider::SPHERE, unit_axes, Vec2::ONE, 0),
            ColliderShape::Disc => (records::Collider::DISC, unit_axes, Vec2::ONE, 0),
            ColliderShape::Capsule => (records::Collider::CAPSULE, unit_axes, Vec2::ONE, 0),
            ColliderShape::Mesh(mesh) => (records::Collider::MESH, stretched, Vec2::ONE, self.meshes.root_of(mesh)?),
        };
        let (center, moved) = (Vec3::from(before.translation), Vec3::from(after.translation - before.translation));
        let turn = match before.matrix3 == after.matrix3 {
            true => Vec3::ZERO,
            false => shortest_turn(Mat3::from(after.matrix3 * before.matrix3.inverse())),
        };
        let radius = (bounds.max - center).max(center - bounds.min).length();
        let travel = moved.length() + turn.length() * radius;
        (travel + (x_axis + y_axis + z_axis + half).length()).is_finite().then_some(records::Collider {
            low: bounds.min,
            kind,
            high: bounds.max,
            travel,
            x_axis,
            top_x: top.x,
            y_axis,
            top_z: top.y,
            z_axis,
            root,
            center,
            half_x: half.x,
            velocity: moved / SimulationStep::SECONDS,
            half_y: half.y,
            spin: turn / SimulationStep::SECONDS,
            half_z: half.z,
        })
    }
}

/// Its axis, times its radians.
fn shortest_turn(rotation: Mat3) -> Vec3 {
    let turn = Quat::from_mat3(&rotation).normalize();
    if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()
}

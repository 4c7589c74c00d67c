//! The solids and the players that a cloth or a fluid can meet in a step.

use glam::{Affine3A, Quat, Vec3};

use crate::level::triggers::TALLNESS;
use crate::physics::Solids;
use crate::scene::{Bounds, Collider, ColliderShape, Shape, SimulationStep};
use crate::world::World;
use crate::world::entity::EntityId;
use crate::world::kinds::RADIUS;
use crate::world::physics_state::simulation::Capsules;

const UNIT_CUBE: Bounds = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };

impl Capsules {
    pub fn moved_on(&self, world: &World) -> Self {
        let height = world.assets.kinds.height;
        let size = Vec3::new(2.0 * RADIUS, TALLNESS, 2.0 * RADIUS) * height;
        let capsule = |&id: &EntityId| {
            let eye = Vec3::from(world.world_transform(id).filter(|it| it.is_finite())?.translation);
            let middle = eye + Vec3::Y * (size.y / 2.0 - height);
            let after = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, middle);
            // One who has gone farther than anyone can run or fall has been teleported.
            let is_near = |before: &Affine3A| before.translation.distance(after.translation) < height / 2.0;
            let before = self.0.iter().find(|(other, _)| *other == id).map(|(_, capsule)| capsule.after);
            Some((id, collider(ColliderShape::Capsule, UNIT_CUBE, before.filter(is_near).unwrap_or(after), after)))
        };
        Self(world.walkers.iter().filter(|(_, state)| !state.is_flying).filter_map(|(id, _)| capsule(id)).collect())
    }
}

/// `own` are the bounds of the shape in its own space.
fn collider(shape: ColliderShape, own: Bounds, before: Affine3A, after: Affine3A) -> Collider {
    Collider { shape, before, after, bounds: own.transformed(before).union(own.transformed(after)) }
}

pub(super) fn colliders_in(region: Bounds, solids: &Solids, capsules: &Capsules) -> Vec<Collider> {
    let of_solid = |(shape, [before, after]): (&Shape, [Affine3A; 2])| {
        let (shape, own) = match shape {
            Shape::Box => (ColliderShape::Box, UNIT_CUBE),
            Shape::Frustum { top } => {
                let half = Vec3::new(top.x, 1.0, top.y).max(Vec3::ONE) / 2.0;
                (ColliderShape::Frustum { top: *top }, Bounds { min: -half, max: half })
            }
            Shape::Sphere => (ColliderShape::Sphere, UNIT_CUBE),
            Shape::Disc => (ColliderShape::Disc, UNIT_CUBE),
            Shape::Mesh(mesh) if mesh.0.is_cloud() => return None,
            Shape::Mesh(mesh) => (ColliderShape::Mesh(mesh.clone()), mesh.0.bounds?),
        };
        Some(collider(shape, own, before, after))
    };
    let is_near = |it: &&Collider| it.bounds.min.cmple(region.max).all() && it.bounds.max.cmpge(region.min).all();
    let players = capsules.0.iter().map(|(_, capsule)| capsule).filter(is_near);
    let mut colliders: Vec<_> = players.cloned().chain(solids.within(region).filter_map(of_solid)).collect();
    if colliders.len() > SimulationStep::MOST_COLLIDERS {
        let middle = region.center();
        let distance = |it: &Collider| middle.distance(middle.max(it.bounds.min).min(it.bounds.max));
        colliders.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        colliders.truncate(SimulationStep::MOST_COLLIDERS);
    }
    colliders
}

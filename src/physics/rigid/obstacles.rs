//! Scenery, and all else that pushes bodies and is not pushed.

use glam::Mat3;
use rapier3d::math::Pose;
use rapier3d::prelude::{ActiveHooks, RigidBodyBuilder, SharedShape};

use super::solver::{Obstacle, RigidSolver, collider_of};
use crate::level::RigidBody;
use crate::physics::shapes::{is_same, is_same_stretch, split};
use crate::physics::solids::SolidKey;
use crate::scene::{Bounds, Object, Shape};

/// No obstacle reaches farther, so that the area of its box is finite.
const FARTHEST: f32 = 1e12;

/// `pose`, with the sign of its quaternion that is nearer to that of `earlier`. With the other, rapier would find a speed
/// of a whole turn in one step.
pub(super) fn nearest_to(earlier: &Pose, pose: Pose) -> Pose {
    if earlier.rotation.dot(pose.rotation) < 0.0 { Pose::from_parts(pose.translation, -pose.rotation) } else { pose }
}

impl RigidSolver {
    /// Adds an obstacle, or moves or changes it. It has the friction, the bounce and the layers of `surface`.
    /// If it `jumps`, it takes no speed from the move. An object that is not solid removes it.
    pub fn set_obstacle(&mut self, key: SolidKey, object: &Object, surface: RigidBody, jumps: bool) {
        if !object.is_solid || !object.transform.is_finite() {
            return self.remove_obstacle(key);
        }
        let (pose, stretch) = split(object);
        let is_alike =
            |(shape, known): &(Shape, Mat3)| is_same(shape, &object.shape) && is_same_stretch(*known, stretch);
        let known = self.obstacles.get(&key).filter(|known| known.surface == surface);
        if known.is_some_and(|known| known.source.as_ref().is_some_and(is_alike)) {
            return self.move_obstacle(key, pose, jumps);
        }
        self.remove_obstacle(key);
        if let Some(shape) = self.shapes.stretched(&object.shape, stretch) {
            self.add_obstacle(key, shape, Some((object.shape.clone(), stretch)), pose, surface);
        }
    }

    pub(super) fn add_obstacle(
        &mut self,
        key: SolidKey,
        shape: SharedShape,
        source: Option<(Shape, Mat3)>,
        pose: Pose,
        surface: RigidBody,
    ) {
        let aabb = shape.compute_aabb(&pose);
        if aabb.mins.abs().max(aabb.maxs.abs()).max_element() < FARTHEST {
            let bounds = Bounds { min: aabb.mins, max: aabb.maxs };
            self.extent = Some(self.extent.map_or(bounds, |extent| extent.union(bounds)));
            let collider = collider_of(shape, &surface).position(pose).user_data(key.0 as u128);
            let collider = self.world.insert_collider(collider, None);
            self.obstacles.insert(key, Obstacle { source, surface, pose, collider, body: None });
        }
    }

    pub(super) fn move_obstacle(&mut self, key: SolidKey, pose: Pose, jumps: bool) {
        if pose.translation.abs().max_element() >= FARTHEST {
            return self.remove_obstacle(key);
        }
        let Some(known) = self.obstacles.get_mut(&key).filter(|known| known.pose != pose) else { return };
        let handle = *known.body.get_or_insert_with(|| {
            let mut collider = self.world.remove_collider(known.collider).expect("each obstacle has one");
            collider.set_position(Pose::IDENTITY);
            let handle;
            (handle, known.collider) =
                self.world.insert(RigidBodyBuilder::kinematic_position_based().pose(known.pose), collider);
            handle
        });
        // rapier reuses a contact's lever arms through 11 degrees of a turn, unless there is a hook. On a turntable, that
        // would take a body outward by 13% a second. This hook is only ever called for sensors.
        if known.pose.rotation != pose.rotation && self.world.colliders[known.collider].active_hooks().is_empty() {
            self.world.colliders[known.collider].set_active_hooks(ActiveHooks::FILTER_INTERSECTION_PAIR);
        }
        known.pose = pose;
        if jumps {
            self.world.bodies[handle].set_position(pose, true);
        } else {
            let body = &mut self.world.bodies[handle];
            body.set_next_kinematic_position(nearest_to(body.position(), pose));
        }
    }

    pub fn remove_obstacle(&mut self, key: SolidKey) {
        let Some(known) = self.obstacles.remove(&key) else { return };
        match known.body {
            Some(body) => drop(self.world.remove_body(body)),
            None => drop(self.world.remove_collider(known.collider)),
        }
        self.shapes.sweep();
    }
}

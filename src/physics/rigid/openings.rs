//! A step, in which a portal makes a hole in the wall or the floor that it lies on.

use glam::{Affine3A, Vec3};
use rapier3d::prelude::{ActiveHooks, ContactModificationContext, PhysicsHooks};

use super::solver::RigidSolver;
use crate::scene::{Object, Shape, thickened};

/// A surface is the portal's wall if the cosine between their normals is more than this.
const PARALLEL: f32 = 0.9;

/// The face of a portal.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    portal_from_world: Affine3A,
    center: Vec3,
    normal: Vec3,
    /// The portal's own axis that is the normal.
    axis: usize,
    is_round: bool,
}

impl Opening {
    pub fn of(portal: &Object) -> Self {
        let (transform, is_round) = (thickened(portal.transform), matches!(portal.shape, Shape::Disc));
        let lengths = Vec3::from([0, 1, 2].map(|axis| transform.matrix3.col(axis).length()));
        let (axis, portal_from_world) = (if is_round { 1 } else { lengths.min_position() }, transform.inverse());
        let normal = Vec3::from(portal_from_world.matrix3.row(axis)).normalize_or_zero();
        Self { portal_from_world, center: transform.translation.into(), normal, axis, is_round }
    }

    /// A point on the face that looks toward `viewpoint`, and that face's normal.
    pub fn face_toward(&self, viewpoint: Vec3) -> (Vec3, Vec3) {
        let outward = self.normal * (viewpoint - self.center).dot(self.normal).signum();
        let half = if self.is_round { 0.0 } else { 0.5 / self.portal_from_world.matrix3.row(self.axis).length() };
        (self.center + outward * half, outward)
    }

    /// Whether a point is straight in front of it or behind it, within a distance.
    fn faces(&self, point: Vec3, distance: f32) -> bool {
        let mut within = self.portal_from_world.transform_point3(point);
        within[self.axis] = 0.0;
        let off_center = if self.is_round { within.length() } else { within.abs().max_element() };
        off_center < 0.5 && (point - self.center).dot(self.normal).abs() < distance
    }
}

/// The bodies that are at a portal, by their keys, each with that one's normal.
struct Entering(Vec<(u32, Vec3)>);

impl PhysicsHooks for Entering {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        let bodies = [context.rigid_body1, context.rigid_body2].map(|it| it.map(|handle| &context.bodies[handle]));
        let mut dynamic = bodies.into_iter().flatten().filter(|body| body.is_dynamic()).map(|body| body.user_data);
        if let (Some(key), None, Some(contacts)) = (dynamic.next(), dynamic.next(), context.rigid_mut())
            && self
                .0
                .iter()
                .any(|&(own, normal)| u128::from(own) == key && normal.dot(*contacts.normal).abs() > PARALLEL)
        {
            contacts.solver_contacts.clear();
        }
    }
}

impl RigidSolver {
    pub fn step(&mut self, gravity: Vec3, openings: &[Opening]) {
        let (mut entering, seconds) = (Vec::new(), self.world.integration_parameters.dt);
        for &key in self.moved.iter().filter(|_| !openings.is_empty()) {
            let Some(known) = &self.bodies[key as usize] else { continue };
            let reach = 1.1 * known.shape.radius + known.body.velocity.length() * seconds;
            let opening = openings.iter().find(|opening| opening.faces(known.center(), reach));
            // What is tied to the world stays on this side.
            let opening = opening.filter(|_| self.assembly_of(key).is_some());
            entering.extend(opening.map(|opening| (key, opening.normal)));
            let hooks = if opening.is_some() { ActiveHooks::MODIFY_SOLVER_CONTACTS } else { ActiveHooks::empty() };
            for &collider in self.world.bodies[known.handle].colliders() {
                if self.world.colliders[collider].active_hooks() != hooks {
                    self.world.colliders[collider].set_active_hooks(hooks);
                }
            }
        }
        self.advance(gravity, &Entering(entering));
    }
}

//! The rigid bodies' share of a step.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::portals;
use crate::level::keys::Ranges;
use crate::physics::{Impact, Opening};
use crate::world::physics_state::dynamics::{Mirror, WarmStart};
use crate::world::{STEP_SECONDS, World, WorldEvent};

/// In metres a second, each second.
const STRONGEST_GRAVITY: f32 = 1e4;

impl World {
    /// [`Self::gravity`] as a solver can take it.
    pub(in crate::world) fn tamed_gravity(&self) -> Vec3 {
        let gravity = Some(self.gravity).filter(|gravity| gravity.length_squared().is_finite()).unwrap_or_default();
        gravity.clamp_length_max(STRONGEST_GRAVITY * self.unit())
    }

    /// Replaces rapier: each [step](Self::step) calls `solver` instead, once the time has advanced.
    ///
    /// It reads [`Self::rigid_bodies`], [`Self::joints`] and [`Self::gravity`], sets the entities' transforms and the
    /// bodies' speeds, and [sends](Self::send) any contacts. Snapshots hold those, and nothing that it keeps elsewhere.
    pub fn set_solver(&mut self, solver: impl Fn(&mut Self) + Send + Sync + 'static) {
        self.own_solver = Some(Arc::new(solver));
        self.dynamics.mirror = None;
    }

    pub(in crate::world) fn step_bodies(&mut self) {
        self.remove_loose_joints();
        // It is out of the world meanwhile, so one that steps the world does not call itself.
        if let Some(solver) = self.own_solver.take() {
            solver(self);
            self.own_solver.get_or_insert(solver);
            return;
        }
        let known = self.dynamics.mirror.take().filter(|mirror| mirror.is_of(self));
        if known.is_none() && self.entities.rigid_bodies.is_empty() {
            return;
        }
        self.move_kinematic_bodies();
        let takes_all = std::mem::take(&mut self.dynamics.has_missed_changes) || known.is_none();
        let mut shared = known.unwrap_or_else(|| Arc::new(Mirror::new(self)));
        let mirror = Arc::make_mut(&mut shared);
        self.entities.spread_dirty();
        mirror.take_in(self, (!takes_all).then(|| self.entities.dirty()));

        let portals: Vec<_> = self.collision.portals((&self.assets, &self.entities), self.time).collect();
        let gravity = self.tamed_gravity();
        let mut loads = self.buoyancy(&mirror.solver, gravity);
        self.add_players_to(&mut mirror.solver, &mut loads, gravity);
        mirror.solver.set_loads(loads, gravity);
        mirror.solver.step(gravity, &Vec::from_iter(portals.iter().map(Opening::of)));

        for Impact { body, other, point, normal, impulse, speed } in mirror.solver.impacts() {
            let other = other.map_or_else(|solid| self.owner_of(solid), |key| mirror.entity_of(key));
            if let Some(entity) = mirror.entity_of(body) {
                self.send(WorldEvent::Contact { entity, other, point, normal, impulse, speed });
            }
        }
        let passed = portals::pass(&mut mirror.solver, &portals);
        mirror.give_out(self, &passed);
        self.dynamics.mirror = Some(shared);
    }

    /// Each turns about its origin.
    fn move_kinematic_bodies(&mut self) {
        let kinematic = self.rigid_bodies().filter(|(_, body)| body.is_kinematic).map(|(id, body)| (id, body.mended()));
        let moving = kinematic.filter(|(_, body)| (body.velocity, body.angular_velocity) != (Vec3::ZERO, Vec3::ZERO));
        for (id, body) in Vec::from_iter(moving) {
            let Some(before) = self.world_transform(id) else { continue };
            let turn = Mat3A::from_quat(Quat::from_scaled_axis(body.angular_velocity * STEP_SECONDS));
            let translation = before.translation + glam::Vec3A::from(body.velocity * STEP_SECONDS);
            self.set_world_transform(id, Affine3A { matrix3: turn * before.matrix3, translation });
        }
    }

    pub(in crate::world) fn warm_start(&self) -> WarmStart {
        WarmStart(self.dynamics.mirror.clone())
    }

    pub(in crate::world) fn resume_from(&mut self, warm_start: &WarmStart) {
        self.dynamics.mirror.clone_from(&warm_start.0);
    }
}

//! A player among rigid bodies: they push them, are knocked by them, weigh on them and stop them.

use std::collections::BTreeMap;

use glam::{Mat3, Vec3};

use super::mover::{Mover, capsule};
use crate::physics::{Load, RigidSolver, WATER};
use crate::world::assets::object_id;
use crate::world::walker_state::Build;
use crate::world::{EntityId, STEP_SECONDS, World, WorldEvent};

/// The force of a push, over the weight of the most that the player lifts. It slides six times that along the ground.
const PUSH: f32 = 3.8;
/// A body is pushed from this many steps away, so that a light one is moving before it would be stepped on.
const LEAD: f32 = 3.0;
/// A body gives way if it moves this fast, in heights of the eye a second.
const YIELDING: f32 = 0.01;
/// A body bears no more than so many times its own mass, with that of the water that it could displace. Any more would
/// shoot a small one out from under the feet.
const MOST_BORNE: f32 = 8.0;
/// A rider's capsule is this far off their feet, in heights of the eye, so that it does not hold their raft down.
const RIDER_CLEARANCE: f32 = 0.2;

impl Mover<'_> {
    /// The dynamic body that a solid is part of, and its mass.
    fn body_of(&self, solid: usize) -> Option<(EntityId, f32)> {
        let id = self.world.owner_of(solid)?;
        Some((id, self.world.mass_of(id)?))
    }

    /// Pushes the body that the player is about to walk into. Says whether it gives way, and so is no step to climb.
    pub fn push_ahead(&mut self) -> bool {
        self.state.build.is_some() && !self.state.is_climbing_out && self.try_push_ahead() == Some(true)
    }

    fn try_push_ahead(&mut self) -> Option<bool> {
        let (world, height, velocity) =
            (self.world, self.walker.height, (self.state.velocity + self.state.push).with_y(0.0));
        let (body, way) = (capsule(self.eye, height), velocity.try_normalize()?);
        let is_spared = |solid: usize| {
            self.state.ground.is_some_and(|(ground, _)| ground == solid)
                || self.state.hold.is_some_and(|hold| object_id(hold.body) as usize == solid)
        };
        let by = velocity * LEAD * STEP_SECONDS + way * 0.1 * body.radius;
        let hit = world.solids().among(|solid| !is_spared(solid), |solids| solids.sweep(&body, by))?;
        let (id, mass) = self.body_of(hit.id).filter(|_| hit.normal.y.abs() < 0.7)?;
        let (inward, center) = (-hit.normal.with_y(0.0).normalize(), world.center_of_mass(id)?);

        // The heavier it is, the more slowly it goes.
        let (speed, strength) = (world.rigid_body(id)?.velocity.dot(inward), self.walker.strength);
        let wanted = velocity.dot(inward) * (1.2 * strength / (mass + strength)).min(1.0);
        let most = PUSH * strength * world.gravity.length().max(world.unit()) * STEP_SECONDS;
        let impulse = (mass * (wanted - speed)).min(most).max(0.0);
        // Level with its centre, so that it slides and does not topple.
        self.shoves.push((id, inward * impulse, center.lerp(hit.point.with_y(center.y), 0.3)));
        Some(speed > YIELDING * height)
    }

    /// Gives a body that has been landed on at this speed its share of the player's momentum.
    pub fn land_on(&mut self, solid: usize, speed: f32) {
        if let Some((id, mass)) = self.state.build.and_then(|_| self.body_of(solid)) {
            // At its edge, a body gives as if it had a third of its mass.
            let shared = (3.0 / mass + 1.0 / self.walker.mass).recip();
            self.shoves.push((id, Vec3::NEG_Y * shared * speed, self.feet()));
        }
    }

    /// Takes the momentum of the bodies that have hit the player in this step.
    pub fn take_knocks(&mut self, player: EntityId) {
        for event in self.state.build.iter().flat_map(|_| self.world.events()) {
            if let WorldEvent::Contact { entity, other, normal, impulse, speed, .. } = *event
                && other == Some(player)
                && self.state.hold.is_none_or(|hold| hold.body != entity)
            {
                // The solver took the player to be a wall.
                let mass = self.world.mass_of(entity).unwrap_or_default();
                self.state.push -= normal.with_y(0.0) * (impulse / (mass + self.walker.mass)).min(speed);
            }
        }
    }
}

impl World {
    /// Gives the solver the players' capsules, and adds their weights to the loads on what they stand on.
    pub(in crate::world) fn add_players_to(
        &self,
        solver: &mut RigidSolver,
        loads: &mut BTreeMap<u32, Load>,
        gravity: Vec3,
    ) {
        let mut capsules = BTreeMap::new();
        for (&player, state) in self.walkers.iter().filter(|(_, state)| !state.is_flying) {
            let Some((Build { height, mass }, eye)) =
                state.build.zip(self.position_of(player).filter(|it| it.is_finite()))
            else {
                continue;
            };
            let mut body = capsule(eye, height);
            let ground = state.ground.and_then(|(solid, _)| self.owner_of(solid));
            if let Some((key, known)) = ground.and_then(|id| Some((id.index, solver.body(id.index)?))) {
                let displaced =
                    if loads.contains_key(&key) { WATER * known.shape.volume() / self.unit().powi(3) } else { 0.0 };
                let mass = mass.min(MOST_BORNE * (known.shape.mass(&known.body, self.unit()) + displaced));
                let afloat = self.liquids.immersion(body.feet, body.height).map_or(0.0, |it| it.depth / body.height);
                let (arm, weight) = (body.feet - known.center(), gravity * mass * (1.0 - afloat));
                let outer = Mat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
                *loads.entry(key).or_insert(Load::NONE) += Load {
                    force: weight,
                    torque: arm.cross(weight),
                    added_mass: mass,
                    added_inertia: (Mat3::IDENTITY * arm.length_squared() - outer) * mass,
                    keeps_awake: true,
                };
                body.feet.y += RIDER_CLEARANCE * height;
            }
            capsules.insert(object_id(player) as usize, body);
        }
        solver.set_capsules(capsules);
    }
}

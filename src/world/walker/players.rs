//! The walker's players in a world: how they start, take a step and see.

use glam::{Affine3A, Quat, Vec3};

use super::command::Command;
use super::mover::{Mover, capsule};
use super::settings::Walker;
use crate::scene::Camera;
use crate::world::assets::object_id;
use crate::world::walker_state::{Build, WalkerState, angles_along, direction_of, facing};
use crate::world::{Entity, EntityId, World, WorldEvent};

impl Walker {
    /// Adds a [player](World::players) at the start.
    pub fn spawn(&self, world: &mut World) -> EntityId {
        let player = world.spawn(Entity { is_solid: false, ..Entity::new("walker") });
        world.add_player(player);
        self.respawn(world, player);
        player
    }

    /// Puts a player back at the start, at rest.
    pub fn respawn(&self, world: &mut World, player: EntityId) {
        self.put(world, player, self.start, self.toward);
    }

    pub(crate) fn put(&self, world: &mut World, player: EntityId, eye: Vec3, toward: Vec3) {
        let mut state = world.walkers.get(&player).copied().unwrap_or_default();
        state.teleport(facing(eye, toward));
        let mut mover = Mover::new(self, world, eye, state);
        mover.stand_up();
        store(mover.eye, mover.state, world, player);
    }

    /// Moves a player by a step. Call it just after [`World::step`]. One who falls out of the level is respawned.
    pub fn step(&self, world: &mut World, player: EntityId, command: Command) {
        if !self.advance(world, player, command) {
            self.respawn(world, player);
        }
    }

    /// Says whether the player is still in the level.
    pub(in crate::world) fn advance(&self, world: &mut World, player: EntityId, command: Command) -> bool {
        let Some((before, state)) = load(world, player) else { return true };
        let (mut mover, mut has_passed) = (Mover::new(self, world, before, state), false);
        let build = Build { height: self.height, mass: self.mass };
        let has_bodies = !world.entities.rigid_bodies.is_empty();
        mover.state.build =
            Some(build).filter(|it| has_bodies && (it.height * it.mass).is_normal() && it.height.min(it.mass) > 0.0);
        if state.is_teleported {
            mover.state.is_flying ^= command.toggles_flight;
            mover.stand_up();
        } else {
            mover.state.earlier = Some((before - Vec3::Y * state.lag, state.angles));
            mover.take_knocks(player);
            mover.step(command.clamped());
            has_passed = mover.pass_portals(before, state);
        }
        let immersion = mover.immersion();
        let Mover { eye, state: after, shoves, .. } = mover;
        shoves.into_iter().for_each(|(id, impulse, point)| world.apply_impulse(id, impulse, point));
        if let Some(immersion) = immersion.filter(|_| !state.is_wet && !state.is_teleported) {
            let (point, speed) = (eye.with_y(immersion.surface), (state.velocity + state.push).length());
            world.send(WorldEvent::Splash { entity: player, liquid: immersion.owner, point, speed });
        }
        let state = WalkerState { is_wet: immersion.is_some(), ..after };
        store(eye, state, world, player);
        if state.hold.is_some() || command.grabs {
            self.use_hands(world, player, command, has_passed);
        }
        let is_finite = (eye + state.velocity + state.angles.extend(state.lag)).is_finite();
        is_finite && (state.is_flying || eye.y >= self.kill_height())
    }

    /// Whether a player is [flying](Command::toggles_flight).
    pub fn is_flying(&self, world: &World, player: EntityId) -> bool {
        world.walkers.get(&player).is_some_and(|state| state.is_flying)
    }

    /// What a player sees, a `share` of the way from the step before to the last. For smooth motion at any frame rate,
    /// give it [`Moment::since_step`](crate::Moment::since_step) over [`Step::SECONDS`](crate::Step::SECONDS); for the
    /// latest, 1. A player who has been removed sees from the start.
    pub fn camera(&self, world: &World, player: EntityId, share: f32) -> Camera {
        let (position, angles, earlier) = match load(world, player) {
            Some((eye, state)) => (eye - Vec3::Y * state.lag, state.angles, state.earlier),
            None => (self.start, angles_along(self.toward), None),
        };
        let ((earlier_position, earlier_angles), share) =
            (earlier.unwrap_or((position, angles)), share.clamp(0.0, 1.0));
        let eye = earlier_position.lerp(position, share);
        let ahead = direction_of(earlier_angles).lerp(direction_of(angles), share);
        // Far ahead, so that rounding does not turn the view when the eye is far from the origin.
        Camera::new(eye, eye + ahead * (self.height * 8.0).max(eye.length() / 16.0)).with_fov(self.fov)
    }
}

impl World {
    /// Whether moving an entity by `by` would press a walker, whose eye is at this `height`, against another solid.
    pub(in crate::world) fn would_crush_walker(&self, id: EntityId, by: Vec3, height: f32) -> bool {
        let family = self.entities.with_descendants(id);
        let moves = |solid: usize| family.iter().any(|&id| object_id(id) as usize == solid);
        let on_foot = self.walkers.iter().filter(|(_, state)| !state.is_flying && by.is_finite());
        let mut eyes = on_foot.filter_map(|(&player, _)| self.world_transform(player));
        eyes.any(|eye| self.solids().would_crush(moves, by, capsule(eye.translation.into(), height)))
    }
}

/// An entity that has not walked before looks along its -Z.
fn load(world: &World, player: EntityId) -> Option<(Vec3, WalkerState)> {
    let transform = world.world_transform(player)?;
    let first = || WalkerState { angles: angles_along((-transform.z_axis).into()), ..WalkerState::default() };
    Some((transform.translation.into(), world.walkers.get(&player).copied().unwrap_or_else(first)))
}

fn store(eye: Vec3, state: WalkerState, world: &mut World, player: EntityId) {
    if world.get(player).is_some() {
        let yaw = Quat::from_rotation_y(-state.angles.x.to_radians());
        world.set_world_transform(player, Affine3A::from_rotation_translation(yaw, eye));
        world.walkers.insert(player, WalkerState { is_teleported: false, ..state });
    }
}

//! Turning entities, and posing them by what they do.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3A, Vec3};

use crate::level::triggers::PLAYER;
use crate::world::actor::{Activity, Footing};
use crate::world::kinds::yaw_of;
use crate::world::walker_state::angles_along;
use crate::world::{EntityId, STEP_SECONDS, World};

/// Slower than this, in metres a second, a thing is still.
const STILL: f32 = 0.05;
/// A walk outlasts a pause of this many steps.
const PAUSE: u8 = 3;
/// Radians a second, for what turns by itself.
const TURNING: f32 = 2.0 * TAU;

impl World {
    /// A direction of length 1.
    pub(crate) fn facing(&self, id: EntityId) -> Vec3 {
        let Some(node) = self.entities.get(id) else { return if self.is_flat() { Vec3::X } else { Vec3::NEG_Z } };
        if self.is_flat() {
            return self.assets.flat_facing(node);
        }
        let level = Vec3::from(-self.entities.resolve(node).transform.z_axis).with_y(0.0).normalize_or(Vec3::NEG_Z);
        let rise = node.actor.as_ref().and_then(|actor| actor.facing).map_or(0.0, |facing| facing.y);
        level * (1.0 - rise * rise).max(0.0).sqrt() + Vec3::Y * rise
    }

    /// Turns an entity at once. It stays upright, and a player's view stays as it is.
    pub(crate) fn face(&mut self, id: EntityId, direction: Vec3) {
        self.turn(id, direction, PI);
    }

    /// As [`Self::face`], but a player's view turns too.
    pub(crate) fn look_along(&mut self, id: EntityId, direction: Vec3) {
        let walker =
            self.player_of(id).filter(|_| direction != Vec3::ZERO).and_then(|player| self.walkers.get_mut(&player));
        walker.into_iter().for_each(|state| state.angles = angles_along(direction));
        self.face(id, direction);
    }

    /// By at most so many radians. On the canvas there is nothing between one way and another.
    fn turn(&mut self, id: EntityId, direction: Vec3, most: f32) {
        let is_flat = self.is_flat();
        let Some(direction) = (if is_flat { direction.with_z(0.0) } else { direction }).try_normalize() else { return };
        let Some(actor) = self.actor_mut(id) else { return };
        (actor.facing, actor.has_turned) = (Some(direction), true);
        if is_flat {
            actor.faces_left = if direction.x.abs() > 0.1 { Some(direction.x < 0.0) } else { actor.faces_left };
        } else if let Some(transform) = self.world_transform(id).filter(|_| direction.with_y(0.0) != Vec3::ZERO) {
            let yaw = yaw_of((-transform.z_axis).into());
            let by = (yaw_of(direction) - yaw + PI).rem_euclid(TAU) - PI;
            if by.abs() > 1e-4 {
                let scale = [transform.x_axis, transform.y_axis, transform.z_axis].map(|axis| axis.length());
                let matrix3 = Mat3A::from_rotation_y(yaw + by.clamp(-most, most)) * Mat3A::from_diagonal(scale.into());
                self.set_world_transform(id, Affine3A { matrix3, ..transform });
            }
        }
    }

    pub(in crate::world) fn turn_toward(&mut self, id: EntityId, direction: Vec3) {
        self.turn(id, direction, TURNING * STEP_SECONDS);
    }

    /// Plays a pose from its first frame, for some seconds or until told otherwise. With none, the entity is posed by what
    /// it does again. Says whether its kind has the pose.
    ///
    /// A pose that is playing with no end goes on, so that it can be asked for in every step.
    pub(crate) fn play(&mut self, id: EntityId, pose: Option<&str>, seconds: Option<f32>) -> bool {
        let (name, time) = (pose.map(str::to_lowercase), self.time);
        let Some(entity) = self.get(id) else { return false };
        if name.as_ref().is_some_and(|name| !self.assets.poses_of(entity).is_some_and(|poses| poses.has(name))) {
            return false;
        }
        let until = seconds.map(|seconds| time + f64::from(seconds)).filter(|until| until.is_finite());
        let played = name.map(|name| (name, until));
        if let Some(actor) = self.actor_mut(id).filter(|actor| actor.played != played) {
            (actor.played, actor.since) = (played, time);
        }
        true
    }

    /// Gives an entity's pixel art one of the level's colour effects, or none. Says whether the level has it.
    pub(crate) fn set_state(&mut self, id: EntityId, state: Option<&str>) -> bool {
        let is_known = state.is_none_or(|name| self.level().sheet.states.contains_key(name));
        is_known && self.actor_mut(id).map(|actor| actor.state = state.map(str::to_owned)).is_some()
    }

    /// Notes how far each entity has moved, and turns and poses it by that. Call it last in each step of the game.
    /// Says whether frames may differ from the last step's.
    pub(crate) fn end_step(&mut self) -> bool {
        if self.level().rules.is_none() {
            return false;
        }
        let mut has_changed = self.assets.kinds.is_animated;
        for slot in 0..self.entities.slot_count() {
            if let Some((id, _)) = self.entities.at_index(slot).filter(|(_, node)| !node.is_pristine) {
                has_changed |= self.follow(id).unwrap_or(false);
            }
        }
        has_changed
    }

    pub(in crate::world) fn follow(&mut self, id: EntityId) -> Option<bool> {
        let node = self.entities.get(id)?;
        let (parts, poses) = (self.assets.parts_of(&node.entity)?, self.assets.poses_of(&node.entity));
        let [walks, jumps, falls] = poses.map_or([false; 3], |poses| [poses.walks, poses.jumps, poses.falls]);
        // A door or a lift keeps its heading as it slides. A figure is turned by its player.
        let is_mere_art = parts.objects.is_empty() && !node.entity.is_solid;
        let is_steered = node.rigid.as_ref().is_none_or(|rigid| walks && rigid.body.is_kinematic) && !node.is_limp;
        let turns = (walks || is_mere_art) && is_steered && node.entity.class != PLAYER;
        let at = Some(Vec3::from(self.entities.resolve(node).transform.translation)).filter(|at| at.is_finite());
        let (up, time) = (if self.has_gravity() { self.up() } else { Vec3::ZERO }, self.time);
        let least = STILL * self.unit() * STEP_SECONDS;

        let actor = self.entities.actor_mut(id)?;
        let moved = at.zip(actor.at).map(|(at, before)| at - before).filter(|by| by.is_finite()).unwrap_or_default();
        let own = moved - std::mem::take(&mut actor.carried);
        let (rise, level) = (own.dot(up), own - up * own.dot(up));
        let is_moving = level.length_squared() > least * least;
        actor.rest = if is_moving { 0 } else { actor.rest.saturating_add(1) };
        let was_aloft = matches!(actor.activity, Activity::Jump | Activity::Fall);
        let is_aloft = actor.footing == Footing::Air && (was_aloft || rise.abs() > least);
        let activity = match () {
            () if is_aloft && jumps && (rise > 0.0 || !falls) => Activity::Jump,
            () if is_aloft && falls => Activity::Fall,
            () if walks && (is_moving || actor.activity == Activity::Walk && actor.rest <= PAUSE) => Activity::Walk,
            () => Activity::Idle,
        };
        let has_ended = actor.played.take_if(|(_, until)| until.is_some_and(|until| time >= until - 1e-6)).is_some();
        if has_ended || activity != actor.activity && actor.played.is_none() {
            actor.since = time;
        }
        let has_changed = moved != Vec3::ZERO || actor.moved != Vec3::ZERO || at != actor.at;
        let looks_other =
            actor.since >= time - 1.5 * f64::from(STEP_SECONDS) || actor.has_turned || actor.state.is_some();
        (actor.at, actor.moved, actor.activity) = (at, moved, activity);
        if !std::mem::take(&mut actor.has_turned) && turns && is_moving {
            self.turn_toward(id, level);
            self.entities.actor_mut(id)?.has_turned = false;
        }
        Some(has_changed || looks_other)
    }
}

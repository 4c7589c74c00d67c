//! One player, in the course of a step.

use glam::{Vec2, Vec3};

use super::command::Command;
use super::settings::Walker;
use crate::level::triggers::TALLNESS;
use crate::physics::{Body, Stride};
use crate::world::kinds::RADIUS;
use crate::world::walker_state::{STEEPEST, WalkerState, direction_of};
use crate::world::{EntityId, STEP_SECONDS, World};

// Sizes, speeds and accelerations are in heights of the eye.
pub(in crate::world) const GRAVITY: f32 = 10.0;
const FASTEST_FALL: f32 = 20.0;

/// Degrees a second, for keys.
pub(in crate::world) const TURNING: Vec2 = Vec2::new(130.0, 80.0);
const RUNNING: f32 = 1.8;
const FLYING: f32 = 2.0;
/// The share of a change in speed, or of a step's jolt to the eye, that is made up each step.
const AGILITY: f32 = 0.25;
/// The share of a push that the ground takes away in each step.
const FRICTION: f32 = 0.12;
/// A jump still works for this many steps after the ground has gone: a terminal's frames come late.
const COYOTE_STEPS: u8 = 8;

pub(super) fn capsule(eye: Vec3, height: f32) -> Body {
    Body::new(eye - Vec3::Y * height, TALLNESS * height, RADIUS * height)
}

pub(super) struct Mover<'a> {
    pub walker: &'a Walker,
    pub world: &'a World,
    pub eye: Vec3,
    pub state: WalkerState,
    /// The impulses that the step has for rigid bodies, each with its point.
    pub shoves: Vec<(EntityId, Vec3, Vec3)>,
}

impl<'a> Mover<'a> {
    pub fn new(walker: &'a Walker, world: &'a World, eye: Vec3, state: WalkerState) -> Self {
        Self { walker, world, eye, state, shoves: Vec::new() }
    }

    pub fn feet(&self) -> Vec3 {
        self.eye - Vec3::Y * self.walker.height
    }

    pub fn gravity(&self) -> f32 {
        self.walker.gravity.unwrap_or(GRAVITY * self.walker.height)
    }

    /// Lifts the feet out of a floor that the eye is over.
    pub fn stand_up(&mut self) {
        if let Some(floor) = self.world.solids().ray(self.eye, Vec3::NEG_Y * self.walker.height) {
            self.eye.y = floor.point.y + 1.01 * self.walker.height;
        }
    }

    pub fn step(&mut self, command: Command) {
        let (solids, feet) = (self.world.solids(), self.feet());
        let carried = self.state.ground.map_or(Vec3::ZERO, |ground| solids.carried_by_part(ground, feet));
        let angles = self.state.angles + command.turn * TURNING * STEP_SECONDS + command.look;
        let angles = Vec2::new(angles.x.rem_euclid(360.0), angles.y.clamp(-STEEPEST, STEEPEST));
        self.state.angles = angles;
        if command.toggles_flight {
            (self.state.is_flying, self.state.ground) = (!self.state.is_flying, None);
            self.stand_up();
        }
        let right = direction_of(Vec2::new(angles.x + 90.0, 0.0)) * command.walk.x;
        let ahead = direction_of(if self.state.is_flying { angles } else { angles.with_y(0.0) }) * command.walk.y;
        let speed = self.walker.speed * if command.runs { RUNNING } else { 1.0 };
        self.state.lag = self.eased(Vec3::splat(self.state.lag), Vec3::ZERO, AGILITY).x;
        if self.state.is_flying {
            let wanted = (right + ahead + Vec3::Y * command.rise).clamp_length_max(1.0) * speed * FLYING;
            self.state.velocity = self.eased(self.state.velocity, wanted, AGILITY);
            self.eye += self.state.velocity * STEP_SECONDS;
            return;
        }
        self.state.is_climbing_out &= self.state.velocity.y > 0.0;
        let mut wanted = (right + ahead).clamp_length_max(1.0) * speed;
        match self.immersion().filter(|_| !self.state.is_climbing_out) {
            Some(immersion) if self.is_out_of_depth(immersion) => return self.swim(command, speed, immersion),
            Some(immersion) => wanted = self.waded(wanted, immersion),
            None => {}
        }
        let level = self.eased(self.state.velocity.with_y(0.0), wanted, AGILITY);
        self.state.velocity = level.with_y(self.state.velocity.y);
        self.walk(command.jumps, carried);
    }

    fn walk(&mut self, jumps: bool, carried: Vec3) {
        let (gravity, height, state) = (self.gravity(), self.walker.height, &mut self.state);
        state.grace = if state.ground.is_some() { COYOTE_STEPS } else { state.grace.saturating_sub(1) };
        if jumps && state.grace > 0 {
            (state.velocity.y, state.grace) = ((2.0 * gravity * self.walker.jump).sqrt(), 0);
        }
        let fall = gravity * STEP_SECONDS;
        let by = (state.velocity + state.push - Vec3::Y * fall / 2.0) * STEP_SECONDS;
        let stride = self.stride(by, carried);

        let state = &mut self.state;
        let is_stopped = state.ground.is_some() || by.y > 0.0 && stride.moved.y < 0.1 * by.y;
        state.velocity.y = if is_stopped { 0.0 } else { (state.velocity.y - fall).max(-FASTEST_FALL * height) };
        if state.ground.is_some() {
            self.brake();
        }
    }

    /// Moves among the solids, by so much and as far as the ground has `carried` the player.
    pub fn stride(&mut self, by: Vec3, carried: Vec3) -> Stride {
        let (is_pushing, state, height) = (self.push_ahead(), &mut self.state, self.walker.height);
        let mut body = capsule(self.eye, height);
        let step_height = self.walker.step.unwrap_or(body.step_height);
        body.step_height = if is_pushing { 0.0 } else { step_height };
        // What rises has come into the body already, so the body follows it without asking.
        body.feet.y += carried.y.max(0.0);
        let stride = self.world.solids().walk(&mut body, by + carried.with_y(0.0));
        self.eye = body.feet + Vec3::Y * height;

        let ground = stride.ground.map(|ground| (ground.id, ground.part));
        let was_standing = std::mem::replace(&mut state.ground, ground).is_some();
        if was_standing && ground.is_some() && stride.moved.y.abs() > 1e-3 * height {
            state.lag = (state.lag + stride.moved.y - carried.y.min(0.0)).max(-step_height).min(step_height);
        }
        if let Some((solid, _)) = ground.filter(|_| !was_standing) {
            self.land_on(solid, -by.y / STEP_SECONDS);
        }
        stride
    }

    /// Wears a push off.
    pub fn brake(&mut self) {
        let push = self.state.push;
        self.state.push = if push.length() < 0.01 * self.walker.height { Vec3::ZERO } else { push * (1.0 - FRICTION) };
    }

    /// A `share` nearer to `wanted`; and in the end just that, so that a player at rest needs no new frame.
    pub fn eased(&self, value: Vec3, wanted: Vec3, share: f32) -> Vec3 {
        if value.abs_diff_eq(wanted, 1e-3 * self.walker.height) { wanted } else { value.lerp(wanted, share) }
    }
}

//! A player in a liquid: wading, swimming, and climbing out.

use glam::{Vec2, Vec3};

use super::command::Command;
use super::mover::{Mover, capsule};
use crate::level::triggers::TALLNESS;
use crate::world::STEP_SECONDS;
use crate::world::kinds::RADIUS;
use crate::world::pools::Immersion;
use crate::world::walker_state::direction_of;

// Depths and speeds are in heights of the eye.
/// A player swims where it is deeper than this, and in water floats at the second depth.
const WADING_DEPTH: f32 = 0.65;
const FLOATING_DEPTH: f32 = 0.82;
/// In a denser liquid they float higher, down to this depth.
const LEAST_FLOATING_DEPTH: f32 = 0.7;
/// How fast one who does nothing comes up, or sinks in what is too thin to bear them.
const DRIFT: f32 = 0.3;
/// The speed toward the floating depth, over the distance from it; and the distance that is near enough.
const BOBBING: f32 = 4.0;
const CALM: f32 = 0.01;
/// A swim's speed, over that of a walk.
const STROKE: f32 = 0.65;
/// The share of a change in speed that is made up each step, in water.
const AGILITY: f32 = 0.09;
/// One who floats has to look down by this many degrees to dive.
const DIVING_PITCH: f32 = 25.0;
/// The highest ledge to climb out on, above the surface.
const HIGHEST_LEDGE: f32 = 0.6;

impl Mover<'_> {
    pub fn immersion(&self) -> Option<Immersion> {
        let height = TALLNESS * self.walker.height;
        self.world.liquids.immersion(self.feet(), height).filter(|_| !self.state.is_flying)
    }

    pub fn is_out_of_depth(&self, immersion: Immersion) -> bool {
        immersion.depth > WADING_DEPTH * self.walker.height
    }

    /// What becomes of the velocity that a walk would have.
    pub fn waded(&self, walk: Vec3, immersion: Immersion) -> Vec3 {
        let share = immersion.depth / (WADING_DEPTH * self.walker.height);
        let swim = walk * stroke_in(immersion) + immersion.liquid.current.with_y(0.0);
        // A current gets little hold of the ankles.
        walk.lerp(swim, share * share)
    }

    /// `speed` is that of a walk.
    pub fn swim(&mut self, command: Command, speed: f32, immersion: Immersion) {
        let (height, angles, liquid) = (self.walker.height, self.state.angles, immersion.liquid);
        let too_deep = immersion.depth - (FLOATING_DEPTH / liquid.density).max(LEAST_FLOATING_DEPTH) * height;
        let is_afloat = immersion.depth < height;
        let pitch = if is_afloat && angles.y > -DIVING_PITCH { 0.0 } else { angles.y };
        let right = direction_of(Vec2::new(angles.x + 90.0, 0.0)) * command.walk.x;
        let way = right + direction_of(angles.with_y(pitch)) * command.walk.y + Vec3::Y * command.rise;
        let mut wanted = way.clamp_length_max(1.0) * speed * stroke_in(immersion);

        // One who swims keeps their depth, and nobody swims up out of the liquid.
        let to_surface = if too_deep.abs() < CALM * height { 0.0 } else { BOBBING * too_deep };
        let is_idle = way == Vec3::ZERO || is_afloat && way.y == 0.0;
        wanted.y = if is_idle { to_surface.clamp(-DRIFT * height, DRIFT * height) } else { wanted.y };
        wanted += liquid.current;
        let under_surface = too_deep.max(immersion.depth - FLOATING_DEPTH * height);
        wanted.y = wanted.y.min((BOBBING * under_surface).max(to_surface) + liquid.current.y.max(0.0));

        let agility = 1.0 - (1.0 - AGILITY).powf(liquid.drag.clamp(0.5, 4.0));
        self.state.velocity = self.eased(self.state.velocity, wanted, agility);
        let by = (self.state.velocity + self.state.push) * STEP_SECONDS;
        let stride = self.stride(by, Vec3::ZERO);
        if stride.ground.is_some() || by.y > 0.0 && stride.moved.y < 0.1 * by.y {
            self.state.velocity.y = 0.0;
        }
        self.state.grace = 0;
        self.brake();

        if let Some(ledge) = way.with_y(0.0).try_normalize().filter(|_| is_afloat && way.y >= 0.0)
            && let Some(top) = self.ledge(ledge, immersion.surface)
        {
            let climb = top - self.feet().y + 0.1 * height;
            (self.state.velocity.y, self.state.is_climbing_out) = ((2.0 * self.gravity() * climb).sqrt(), true);
            self.state.ground = None;
        }
    }

    /// The height of what the player is up against, if they could stand on it and it is out of the depths.
    fn ledge(&self, ahead: Vec3, surface: f32) -> Option<f32> {
        let (solids, height) = (self.world.solids(), self.walker.height);
        let (body, radius) = (capsule(self.eye, height), RADIUS * height);
        let wall = solids.sweep(&body, ahead * 0.25 * radius).filter(|wall| wall.normal.dot(ahead) < -0.4)?;
        let over = (wall.point - wall.normal.with_y(0.0) * 0.5 * radius).with_y(surface + HIGHEST_LEDGE * height);
        let beside = self.eye.with_y(over.y);
        let down = Vec3::NEG_Y * (HIGHEST_LEDGE + WADING_DEPTH) * height;
        let top =
            solids.ray(over, down).filter(|top| top.normal.y > 0.7 && solids.ray(beside, over - beside).is_none())?;
        let has_headroom =
            solids.sweep(&body, Vec3::Y * (top.point.y - body.feet.y)).is_none_or(|it| it.normal.y > -0.5);
        (has_headroom && top.point.y > body.feet.y).then_some(top.point.y)
    }
}

fn stroke_in(immersion: Immersion) -> f32 {
    STROKE / immersion.liquid.drag.max(1.0).powf(1.0 / 3.0)
}

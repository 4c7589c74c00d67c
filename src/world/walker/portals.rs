//! A player on the way through a portal. They come out upright, whichever way it faces.

use glam::{Affine3A, Vec3};

use super::mover::Mover;
use crate::level::triggers::TALLNESS;
use crate::world::kinds::RADIUS;
use crate::world::walker_state::{WalkerState, angles_along, direction_of};

// In heights of the eye.
/// A portal in the floor takes one whose feet are from this far under it to this far over it.
const UNDER: f32 = 0.1;
const OVER: f32 = 0.03;
/// One who comes up out of a floor rises at least this high, and so can step aside.
const LEAST_HOP: f32 = 0.4;
/// The gap to an exit.
const CLEARANCE: f32 = 0.04;

impl Mover<'_> {
    /// Takes the player through any portal that this step has led into, from an eye and a state `before` it. Says
    /// whether there was one.
    ///
    /// One in the floor is entered by the feet, so it may lie on a solid. Any other is entered by the eye.
    pub fn pass_portals(&mut self, eye_before: Vec3, before: WalkerState) -> bool {
        let (height, feet) = (self.walker.height, self.feet());
        if !self.state.is_flying && self.state.velocity.y <= 0.0 {
            let from = feet + Vec3::Y * ((eye_before.y - self.eye.y).max(0.0) + UNDER * height);
            if let Some(passage) = self.world.passage(from, feet - Vec3::Y * OVER * height) {
                // The floor under it may have stopped the fall already.
                self.state.velocity.y = self.state.velocity.y.min(before.velocity.y);
                self.tumble(passage, feet, Vec3::NEG_Y);
                return true;
            }
        }
        let Some(passage) = self.world.passage(eye_before, self.eye) else { return false };
        if turned(passage, Vec3::Y).y > 0.7 || self.state.is_flying {
            let state = &mut self.state;
            self.eye = passage.transform_point3(self.eye);
            state.angles = angles_along(turned(passage, direction_of(state.angles)));
            (state.velocity, state.push) = (turned(passage, state.velocity), turned(passage, state.push).with_y(0.0));
            (state.ground, state.earlier) = (None, None);
            self.stand_up();
        } else {
            // One of its two ends lies flat.
            let is_overhead = self.world.passage(eye_before, eye_before.with_y(self.eye.y)).is_some();
            let across = if is_overhead { Vec3::Y } else { turned(passage.inverse(), Vec3::Y) };
            self.tumble(passage, self.eye, across * across.dot(self.eye - eye_before).signum());
        }
        true
    }

    /// Comes out of an exit that may face any way, clear of it and with all their speed. `point` went in along `inward`.
    fn tumble(&mut self, passage: Affine3A, point: Vec3, inward: Vec3) {
        let (height, gravity, outward) = (self.walker.height, self.gravity(), turned(passage, inward));
        let (half, radius) = (TALLNESS * height / 2.0, RADIUS * height);
        let reach = radius + (half - radius) * outward.y.abs() + CLEARANCE * height;
        self.eye = passage.transform_point3(point) + outward * reach + Vec3::Y * (height - half);

        let state = &mut self.state;
        let mut velocity = turned(passage, state.velocity + state.push);
        let walk = turned(passage, state.velocity.with_y(0.0)).with_y(0.0);
        if outward.y > 0.7 {
            velocity.y = velocity.y.max((2.0 * gravity * LEAST_HOP * height).sqrt());
        }
        (state.velocity, state.push) = (walk.with_y(velocity.y), velocity.with_y(0.0) - walk);

        // Out of a wall they face away from it. Else they face as they did, unless that is now straight up or down.
        let ways = [outward, turned(passage, direction_of(state.angles.with_y(0.0))), turned(passage, Vec3::Y)];
        if let Some(ahead) = ways.into_iter().find(|way| way.y.abs() < 0.7) {
            state.angles = angles_along(ahead).with_y(if ahead == outward { 0.0 } else { state.angles.y });
        }
        (state.ground, state.earlier, state.grace) = (None, None, 0);
        self.stand_up();
    }
}

/// An exit may be of another size, which changes no speed.
pub(super) fn turned(passage: Affine3A, vector: Vec3) -> Vec3 {
    passage.transform_vector3(vector).normalize_or_zero() * vector.length()
}

//! Cameras that look at a walker from outside.

use glam::{Vec2, Vec3};

use crate::physics::{Body, Solids};
use crate::scene::Camera;
use crate::world::walker_state::{STEEPEST, angles_along, direction_of};

/// Degrees by which each camera looks down, while the player looks level.
const FROM_BEHIND: f32 = 18.0;
const FROM_ABOVE: f32 = 55.0;
/// The room that a camera keeps round itself, in heights of the eye. It fits between the eye and the top of the head.
const CLEARANCE: f32 = 0.07;
/// The share of the way back out that a camera goes in a step, once a wall has let it go.
const RECOVERY: f32 = 0.08;

/// A camera on an arm from the player's eye.
#[derive(Clone, Copy, Debug)]
pub(super) struct Boom {
    pub length: f32,
    /// Of the eye.
    pub height: f32,
}

impl Boom {
    /// The way from the eye to the camera, and how far it can go before it meets a solid.
    fn reach(&self, solids: &Solids, own: Camera) -> (Vec3, f32) {
        let angles = angles_along(own.look_at - own.eye);
        let back = -direction_of(angles.with_y((angles.y - FROM_BEHIND).max(-STEEPEST)));
        let radius = CLEARANCE * self.height;
        let ball = Body::new(own.eye - Vec3::Y * radius, 0.0, radius);
        (back, solids.sweep(&ball, back * self.length).map_or(self.length, |hit| hit.distance))
    }

    /// How far the arm is drawn in, a step after it was by `before`. It goes in at once, and out slowly.
    pub fn drawn_in(&self, solids: &Solids, own: Camera, before: f32) -> f32 {
        let eased = if before < 1e-3 * self.height { 0.0 } else { before * (1.0 - RECOVERY) };
        eased.max(self.length - self.reach(solids, own).1)
    }

    /// `own` is what the player's own eye sees.
    pub fn behind(&self, solids: &Solids, own: Camera, drawn_in: f32) -> Camera {
        let (back, reach) = self.reach(solids, own);
        looking(own, own.eye + back * reach.min(self.length - drawn_in).max(0.0), -back)
    }

    /// With -Z up the screen, as a map's rows are written. Walls do not move it.
    pub fn above(&self, own: Camera) -> Camera {
        let ahead = direction_of(Vec2::new(0.0, -FROM_ABOVE));
        looking(own, own.eye - Vec3::Y * self.height / 2.0 - ahead * self.length, ahead)
    }
}

fn looking(own: Camera, eye: Vec3, ahead: Vec3) -> Camera {
    Camera::new(eye, eye + ahead * own.eye.distance(own.look_at)).with_fov(own.fov)
}

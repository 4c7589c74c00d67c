//! The character controller.

use glam::Vec3;
use rapier3d::control::{CharacterLength, KinematicCharacterController};

use super::{Body, Contact, Solids};

/// The gap that a body keeps to what it touches, in radii.
const SKIN: f32 = 0.05;
/// The upward part of the normal of the steepest ground, which slopes by 50 degrees.
const LEAST_LEVEL: f32 = 0.64;

/// A move result: what came of a [walk](Solids::walk).
#[doc(alias = "move result")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stride {
    /// How far the body got.
    pub moved: Vec3,
    /// What it stands on.
    pub ground: Option<Contact>,
}

impl Solids {
    /// Moves a body as far as it can go: along walls, up slopes of up to 50 degrees and up and down steps, and out of
    /// whatever has moved into it. Gravity and jumps are the caller's, as part of `by`.
    pub fn walk(&self, body: &mut Body, by: Vec3) -> Stride {
        let (start, by) = (body.feet, if by.is_finite() { by } else { Vec3::ZERO });
        // With no motion, the controller pushes the body out of what it is in.
        self.slide(body, Vec3::ZERO);
        let was_standing = by.y <= 0.0 && self.ground(body, 0.0).is_some();
        let (before, level) = (*body, by.with_y(0.0));
        self.slide(body, level);

        let progress = |after: &Body| (after.feet - before.feet).dot(level);
        if was_standing && progress(body) < 0.7 * level.length_squared() {
            let climbed = self
                .climb(before, level)
                .filter(|climbed| progress(climbed) > progress(body) + 0.1 * level.length_squared());
            *body = climbed.unwrap_or(*body);
        }
        let reach = if was_standing { body.step_height.max(-by.y) } else { -by.y };
        let ground = self.ground(body, reach).filter(|_| by.y <= 0.0);
        match ground {
            Some(ground) => body.feet.y -= ground.distance - SKIN * body.radius,
            None => self.slide(body, by - level),
        }
        // On a floor thousands of times its size, a cast lets the body sink a little. A ray is exact.
        let to_feet = body.feet - body.middle();
        let sunk_in = self.ray(body.middle(), to_feet).filter(|floor| floor.normal.y > 0.0);
        body.feet.y = sunk_in.map_or(body.feet.y, |floor| floor.point.y + SKIN * body.radius);
        let ground = ground.or(sunk_in);
        Stride { moved: body.feet - start, ground }
    }

    /// rapier's sliding. Its own steps and snapping need a flat foot, and its slopes would creep under gravity.
    fn slide(&self, body: &mut Body, by: Vec3) {
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(SKIN * body.radius),
            max_slope_climb_angle: LEAST_LEVEL.acos(),
            min_slope_slide_angle: 0.0,
            snap_to_ground: None,
            ..Default::default()
        };
        let (pose, capsule) = body.capsule();
        let moved = controller.move_shape(0.0, &self.queries(), &capsule, &pose, by, |_| {}).translation;
        // Casts are approximate, and a ray is exact: whatever they say, the body's middle passes through nothing.
        let is_inside = || self.queries().intersect_point(body.middle()).next().is_some();
        if moved.is_finite() && (self.ray(body.middle(), moved).is_none() || is_inside()) {
            body.feet += moved;
        }
    }

    /// The body after it has gone up, along and down again, if it then stands no more than a step higher.
    fn climb(&self, mut body: Body, level: Vec3) -> Option<Body> {
        let floor = body.feet.y;
        let step = Vec3::Y * body.step_height;
        self.slide(&mut body, step);
        self.slide(&mut body, level);
        let ground =
            self.ground(&body, body.feet.y - floor).filter(|ground| ground.point.y <= floor + body.step_height)?;
        body.feet.y -= ground.distance - SKIN * body.radius;
        Some(body)
    }

    /// What the body could stand on within `reach` below it.
    fn ground(&self, body: &Body, reach: f32) -> Option<Contact> {
        let skin = SKIN * body.radius;
        let contact = self.sweep(body, Vec3::NEG_Y * (reach + 3.0 * skin))?;
        // On an edge the normal leans toward the body, so the surface just past the edge is asked instead.
        let inward = -contact.normal.with_y(0.0).normalize_or_zero() * skin;
        let beyond = || self.ray(contact.point + inward + Vec3::Y * 4.0 * skin, Vec3::NEG_Y * 6.0 * skin);
        let is_level = |contact: &Contact| contact.normal.y >= LEAST_LEVEL;
        Some(contact)
            .filter(|contact| is_level(contact) || contact.normal.y > 0.05 && beyond().as_ref().is_some_and(is_level))
    }
}

//! The character controller.

use glam::Vec3;
use rapier3d::control::{CharacterLength, KinematicCharacterController};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;

use super::solids::{Body, Contact, Queries, Solids, key_of};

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
        self.all().walk(body, by)
    }

    /// Whether moving the solids with some ids by `by` would press a body against the rest.
    pub(crate) fn would_crush(&self, moves: impl Fn(usize) -> bool, by: Vec3, mut body: Body) -> bool {
        let way_out =
            |body: Body, by: Vec3| self.among(&moves, |movers| movers.way_out(&Body { feet: body.feet - by, ..body }));
        let push = way_out(body, by);
        if push == Vec3::ZERO {
            return false;
        }
        let depth_before = way_out(body, Vec3::ZERO).length();
        self.among(|id| !moves(id), |rest| rest.slide(&mut body, push));
        way_out(body, by).length() > depth_before.max(SKIN * body.radius)
    }
}

impl Queries<'_> {
    /// As [`Solids::walk`], but with no casts for a body that is in the air or on a level box, clear of all else.
    /// Most of a crowd is.
    pub fn walk_quickly(&self, body: &mut Body, by: Vec3) -> Stride {
        match self.open_stride(body, by) {
            Some(stride) => {
                body.feet += stride.moved;
                stride
            }
            None => self.walk(body, by),
        }
    }

    fn open_stride(&self, body: &Body, by: Vec3) -> Option<Stride> {
        let (skin, level) = (SKIN * body.radius, by.with_y(0.0));
        let margin = Vec3::new(body.radius + skin, 3.0 * skin, body.radius + skin);
        let top = 2.0 * body.middle() - body.feet;
        let room = Aabb::new(body.feet + by.min(Vec3::ZERO) - margin, top + by.max(Vec3::ZERO) + margin);
        let (mut is_clear, mut ground) = (true, None::<Contact>);
        for (_, solid) in self.0.intersect_aabb_conservative(room) {
            let bounds = solid.compute_aabb();
            if !bounds.intersects(&room) {
                continue;
            }
            let (distance, pose) = (body.feet.y - bounds.maxs.y, solid.position());
            if distance < -0.1 * skin {
                return None;
            }
            is_clear = false;
            let point = (body.feet + level).with_y(bounds.maxs.y);
            let is_under = solid.shape().as_cuboid().is_some_and(|cuboid| {
                let is_level = (pose.rotation * Vec3::Y).y > 0.999_999;
                is_level && pose.inverse_transform_point(point).with_y(0.0).abs().cmple(cuboid.half_extents).all()
            });
            // Of two floors, the one that is chosen must not depend on the order of the BVH.
            let (id, part) = key_of(solid);
            let is_first = ground.is_none_or(|it| (distance, id, part) < (it.distance, it.id, it.part));
            if is_under && distance <= 3.0 * skin && is_first {
                ground = Some(Contact { id, distance, point, normal: Vec3::Y, part });
            }
        }
        match ground {
            _ if is_clear || by.y > 0.0 => Some(Stride { moved: by, ground: None }),
            Some(_) => Some(Stride { moved: level, ground }),
            None => None,
        }
    }

    /// The shortest move that takes a body out of the solid that it is deepest in.
    fn way_out(&self, body: &Body) -> Vec3 {
        let (pose, capsule) = body.capsule();
        let near = self.0.intersect_aabb_conservative(capsule.aabb(&pose));
        near.filter_map(|(_, solid)| query::contact(solid.position(), solid.shape(), &pose, &capsule, 0.0).ok()?)
            .min_by(|a, b| a.dist.total_cmp(&b.dist))
            .map_or(Vec3::ZERO, |contact| contact.normal1 * -contact.dist)
    }

    fn walk(&self, body: &mut Body, by: Vec3) -> Stride {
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
        let moved = controller.move_shape(0.0, &self.0, &capsule, &pose, by, |_| {}).translation;
        // Casts are approximate, and a ray is exact: whatever they say, the body's middle passes through nothing.
        let is_inside = || self.0.intersect_point(body.middle()).next().is_some();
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

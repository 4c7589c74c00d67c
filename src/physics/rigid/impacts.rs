//! Which of a step's contacts were hits.

use glam::Vec3;
use rapier3d::prelude::ContactPair;

use super::solver::{GENTLEST, OF_A_BODY, RigidSolver, Simulated};

#[derive(Clone, Copy)]
pub(crate) struct Impact {
    pub body: u32,
    /// The key of a body, or else the id of an obstacle.
    pub other: Result<u32, usize>,
    pub point: Vec3,
    /// Toward `body`.
    pub normal: Vec3,
    pub impulse: f32,
    pub speed: f32,
}

/// The velocity at a point is `at_origin + angular × point`. Points are from the centre of the body that was jolted.
#[derive(Clone, Copy, Default)]
struct Twist {
    at_origin: Vec3,
    angular: Vec3,
}

impl Twist {
    fn of([center, velocity, angular]: [Vec3; 3], origin: Vec3) -> Self {
        Self { at_origin: velocity + angular.cross(origin - center), angular }
    }
}

/// When more than one body in this many is jolted, reading every pair in turn is quicker than following each body's list.
const FEW_JOLTED: usize = 8;

impl RigidSolver {
    /// Those of the last step, in order: one for each two things, however many of their parts met.
    pub fn impacts(&self) -> Vec<Impact> {
        // Most bodies rest or fly, and their contacts need not be looked at.
        let jolted = Vec::from_iter(self.moved.iter().filter_map(|&key| Some((key, self.jolted(key)?))));
        let (narrow_phase, mut found) = (&self.world.narrow_phase, Vec::new());
        if jolted.len() * FEW_JOLTED > self.world.bodies.len() {
            found.extend(narrow_phase.contact_pairs().filter_map(|pair| self.impact_in(pair)));
        } else {
            for (key, known) in jolted {
                let colliders = self.world.bodies[known.handle].colliders().iter();
                let pairs = colliders.flat_map(|&own| narrow_phase.contact_pairs_with(own));
                found.extend(pairs.filter_map(|pair| self.impact_in(pair)).filter(|impact| impact.body == key));
            }
        }
        found.sort_by_key(|impact| (impact.body, impact.other));
        found.dedup_by(|later, first| {
            let is_same = (later.body, later.other) == (first.body, first.other);
            first.impulse += if is_same { later.impulse } else { 0.0 };
            is_same
        });
        found
    }

    fn jolted(&self, key: u32) -> Option<&Simulated> {
        self.body(key).filter(|known| known.is_jolted)
    }

    /// At the point where the two were closing fastest. Of two bodies that were jolted, the first has the impact.
    fn impact_in(&self, pair: &ContactPair) -> Option<Impact> {
        if pair.solver_manifolds().iter().all(|manifold| manifold.data.solver_contacts.is_empty()) {
            return None;
        }
        let colliders = [pair.collider1, pair.collider2].map(|handle| &self.world.colliders[handle]);
        let owners = colliders.map(|it| match it.user_data & OF_A_BODY {
            0 => Err(it.user_data as usize),
            _ => Ok(it.user_data as u32),
        });
        let sides = (0..2).filter_map(|side| Some((owners[side].ok()?, side)));
        let (key, side, known) =
            sides.filter_map(|(key, side)| Some((key, side, self.jolted(key)?))).min_by_key(|&(key, ..)| key)?;
        let (other, sign, center) = (owners[1 - side], [-1.0, 1.0][side], known.earlier_center());
        let motion = match other {
            Ok(other) => Some(self.body(other)?.earlier),
            Err(_) => {
                let mover = colliders[1 - side].parent().map(|handle| &self.world.bodies[handle]);
                mover.map(|it| [it.center_of_mass(), it.linvel(), it.angvel()])
            }
        };
        let (ours, theirs) =
            (Twist::of(known.earlier, center), motion.map(|it| Twist::of(it, center)).unwrap_or_default());
        let (mut fastest, mut speed) = (None, GENTLEST * self.unit());
        for data in pair.solver_manifolds().iter().map(|manifold| &manifold.data) {
            let normal = data.normal * sign;
            let at_center = (theirs.at_origin - ours.at_origin).dot(normal);
            let gradient = normal.cross(theirs.angular - ours.angular);
            if at_center + gradient.length() * known.shape.radius <= speed {
                continue;
            }
            for contact in &data.solver_contacts {
                let (point, _) = data.solver_contact_world_points(contact, &self.world.bodies);
                let closing = at_center + gradient.dot(point - center);
                if closing > speed {
                    (fastest, speed) = (Some((point, normal)), closing);
                }
            }
        }
        let ((point, normal), impulse) = (fastest?, pair.total_impulse_magnitude());
        (impulse > 0.0).then_some(Impact { body: key, other, point, normal, impulse, speed })
    }
}

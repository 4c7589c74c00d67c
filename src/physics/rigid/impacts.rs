//! Which of a step's contacts were hits.

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, ContactPair};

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

impl RigidSolver {
    /// Those of the last step, in order: one for each two things, however many of their parts met.
    pub fn impacts(&self) -> Vec<Impact> {
        let mut found = Vec::new();
        // Most bodies rest or fly, and their contacts need not be looked at.
        for (key, known) in self.moved.iter().filter_map(|&key| Some((key, self.body(key).filter(|it| it.is_jolted)?)))
        {
            let first = found.len();
            for &own in self.world.bodies[known.handle].colliders() {
                let pairs = self.world.narrow_phase.contact_pairs_with(own);
                for impact in pairs.filter_map(|pair| self.impact_in(pair, own, key, known)) {
                    match found[first..].iter_mut().find(|it: &&mut Impact| it.other == impact.other) {
                        Some(same) => same.impulse += impact.impulse,
                        None => found.push(impact),
                    }
                }
            }
        }
        found
    }

    /// At the point where the two were closing fastest. Of two bodies that were jolted, the first has the impact.
    fn impact_in(&self, pair: &ContactPair, own: ColliderHandle, key: u32, known: &Simulated) -> Option<Impact> {
        let (theirs, sign) = if pair.collider1 == own { (pair.collider2, -1.0) } else { (pair.collider1, 1.0) };
        let (collider, center) = (&self.world.colliders[theirs], known.earlier_center());
        let (other, motion) = if collider.user_data & OF_A_BODY == 0 {
            let mover = collider.parent().map(|handle| &self.world.bodies[handle]);
            (Err(collider.user_data as usize), mover.map(|it| [it.center_of_mass(), it.linvel(), it.angvel()]))
        } else {
            let other = collider.user_data as u32;
            (Ok(other), Some(self.body(other).filter(|it| other > key || !it.is_jolted)?.earlier))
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

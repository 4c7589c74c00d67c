//! Which of a step's contacts were hits.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::prelude::{ColliderHandle, ContactPair};

use super::solver::{OF_A_BODY, RigidSolver};

/// Things that meet more slowly than this, in metres a second, only rest or roll on each other.
const GENTLEST: f32 = 0.4;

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

impl RigidSolver {
    /// Those of the last step, in order: one for each two things, however many of their parts met.
    pub fn impacts(&self) -> Vec<Impact> {
        let (gentlest, mut found) = (GENTLEST * self.unit(), BTreeMap::<_, Impact>::new());
        let fall = self.world.gravity * self.world.integration_parameters.dt;
        // Most bodies rest or fly, and their contacts need not be looked at.
        let is_jolted = |key: u32| {
            self.body(key).is_some_and(|known| {
                let [change, turn] =
                    [known.body.velocity - known.earlier[1], known.body.angular_velocity - known.earlier[2]];
                change.length().min((change - fall).length()) + turn.length() * known.shape.radius > gentlest / 2.0
            })
        };
        for (key, known) in
            self.moved.iter().filter(|&&key| is_jolted(key)).filter_map(|&key| Some((key, self.body(key)?)))
        {
            for &own in self.world.bodies[known.handle].colliders() {
                for pair in self.world.narrow_phase.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact())
                {
                    let other = self.owner_of(if pair.collider1 == own { pair.collider2 } else { pair.collider1 });
                    if other.is_ok_and(|other| other < key && self.has_moved(other) && is_jolted(other)) {
                        continue;
                    }
                    let Some((point, normal, speed)) = self.fastest_point(pair).filter(|it| it.2 > gentlest) else {
                        continue;
                    };
                    let normal = if pair.collider1 == own { -normal } else { normal };
                    let impact = Impact { body: key, other, point, normal, impulse: 0.0, speed };
                    found.entry((key, other)).or_insert(impact).impulse += pair.total_impulse_magnitude();
                }
            }
        }
        found.into_values().filter(|impact| impact.impulse > 0.0).collect()
    }

    fn has_moved(&self, key: u32) -> bool {
        self.moved.binary_search(&key).is_ok()
    }

    fn owner_of(&self, collider: ColliderHandle) -> Result<u32, usize> {
        let data = self.world.colliders[collider].user_data;
        if data & OF_A_BODY == 0 { Err(data as usize) } else { Ok(data as u32) }
    }

    /// Where the two were closing fastest, with the normal from the first to the second, and that speed.
    fn fastest_point(&self, pair: &ContactPair) -> Option<(Vec3, Vec3, f32)> {
        let velocity_at = |collider: ColliderHandle, point: Vec3| match self.owner_of(collider) {
            Ok(key) => self.body(key).filter(|_| self.has_moved(key)).map(|known| {
                let [center, velocity, angular_velocity] = known.earlier;
                velocity + angular_velocity.cross(point - center)
            }),
            Err(_) => self.world.colliders[collider].parent().map(|it| self.world.bodies[it].velocity_at_point(point)),
        };
        let points = pair.solver_manifolds().iter().flat_map(|manifold| {
            manifold.data.solver_contacts.iter().map(|contact| {
                let (point, _) = manifold.data.solver_contact_world_points(contact, &self.world.bodies);
                let [first, second] =
                    [pair.collider1, pair.collider2].map(|it| velocity_at(it, point).unwrap_or_default());
                (point, manifold.data.normal, (first - second).dot(manifold.data.normal))
            })
        });
        points.max_by(|a, b| a.2.total_cmp(&b.2))
    }
}

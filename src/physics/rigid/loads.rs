//! What acts on bodies from outside the solver, as a liquid or a rider does; and the players' capsules.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use glam::{Mat3, Vec3};
use rapier3d::prelude::{MassProperties, SharedShape};

use super::solver::RigidSolver;
use crate::level::RigidBody;
use crate::physics::solids::{Body, SolidKey};

/// Which of an id's solids is its capsule. No entity has so many objects.
const CAPSULE: u32 = u32::MAX;

/// About a body's centre of mass, in the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Load {
    pub force: Vec3,
    pub torque: Vec3,
    /// What has to be moved along with the body, and has no weight. The solver's contacts feel it too, so a large force
    /// on a light body is stable, and still bears all that it should.
    pub added_mass: f32,
    pub added_inertia: Mat3,
    pub keeps_awake: bool,
}

impl Load {
    pub const NONE: Self =
        Self { force: Vec3::ZERO, torque: Vec3::ZERO, added_mass: 0.0, added_inertia: Mat3::ZERO, keeps_awake: false };
}

impl AddAssign for Load {
    fn add_assign(&mut self, other: Self) {
        (self.force, self.torque) = (self.force + other.force, self.torque + other.torque);
        self.added_mass += other.added_mass;
        self.added_inertia += other.added_inertia;
        self.keeps_awake |= other.keeps_awake;
    }
}

impl RigidSolver {
    pub fn has_load(&self, key: u32) -> bool {
        self.loaded.contains(&key)
    }

    /// A body that is awake loses the load that it had. One that sleeps keeps it, for the step in which a hit wakes it.
    pub fn set_loads(&mut self, mut loads: BTreeMap<u32, Load>, gravity: Vec3) {
        loads.retain(|_, load| {
            (load.force + load.torque + load.added_mass).is_finite() && load.added_inertia.is_finite()
        });
        let sleeps = |key: &u32| self.bodies[*key as usize].as_ref().is_some_and(|known| known.body.is_asleep);
        let freed: Vec<_> = self.loaded.extract_if(.., |key| !sleeps(key) && !loads.contains_key(key)).collect();
        self.loaded.extend(loads.keys());
        for (key, load) in freed.into_iter().map(|key| (key, Load::NONE)).chain(loads) {
            let Some(known) = self.body(key) else { continue };
            let (handle, center, turn) =
                (known.handle, known.shape.center_of_mass(), Mat3::from_quat(known.pose.rotation));
            let extra = Vec3::splat(known.extra_inertia);
            let added = match load.added_mass > 0.0 {
                true => MassProperties::with_inertia_matrix(
                    center,
                    load.added_mass,
                    turn.transpose() * load.added_inertia * turn + Mat3::from_diagonal(extra),
                ),
                false => MassProperties::new(center, 0.0, extra),
            };
            let own = &mut self.world.bodies[handle];
            own.set_additional_mass_properties(added, false);
            own.reset_forces(false);
            own.reset_torques(false);
            own.add_force(load.force - gravity * own.gravity_scale() * load.added_mass, false);
            own.add_torque(load.torque, false);
            if load.keeps_awake {
                own.wake_up(true);
            }
        }
    }

    /// Each is an obstacle with that id. It has no speed, so it stops bodies, and squeezes none into a wall.
    pub fn set_capsules(&mut self, capsules: BTreeMap<usize, Body>) {
        let key = |id: usize| -> SolidKey { (id, CAPSULE) };
        let is_alike = |a: &Body, b: &Body| (a.height, a.radius) == (b.height, b.radius);
        for (id, known) in std::mem::take(&mut self.capsules) {
            if !capsules.get(&id).is_some_and(|capsule| is_alike(capsule, &known)) {
                self.remove_obstacle(key(id));
            }
        }
        for (&id, body) in &capsules {
            let (pose, capsule) = body.capsule();
            if self.obstacles.contains_key(&key(id)) {
                self.move_obstacle(key(id), pose, true);
            } else {
                // With no friction, what lands on a head slides off.
                let surface = RigidBody { friction: 0.0, ..RigidBody::default() };
                self.add_obstacle(key(id), SharedShape::new(capsule), None, pose, surface);
            }
        }
        self.capsules = capsules;
    }
}

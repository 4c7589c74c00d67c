//! Bodies that start asleep.
//!
//! One that rapier is given asleep wakes when its first contact is found, and then falls through that. So it is given
//! awake and locked in place, and goes to sleep once it has its contacts.

use rapier3d::prelude::{LockedAxes, RigidBodyHandle};

use super::solver::RigidSolver;

/// A body that is not asleep after so many steps touches one that is awake.
const MOST_STEPS: u8 = 2;

impl RigidSolver {
    pub(super) fn start_asleep(&mut self, key: u32, handle: RigidBodyHandle) {
        self.world.bodies[handle].set_locked_axes(LockedAxes::all(), false);
        self.drowsy.insert(key, MOST_STEPS);
    }

    /// Comes after each of rapier's steps.
    pub(super) fn put_to_sleep(&mut self) {
        self.drowsy.retain(|&key, steps_left| {
            let Some(known) = &self.bodies[key as usize] else { return false };
            let own = &mut self.world.bodies[known.handle];
            *steps_left -= 1;
            let waits = !own.is_sleeping() && *steps_left > 0;
            if waits {
                let activation = own.activation_mut();
                activation.time_since_can_sleep = activation.time_until_sleep;
            } else {
                own.set_locked_axes(LockedAxes::empty(), false);
            }
            waits
        });
    }
}

//! Bodies that are told to sleep.
//!
//! rapier takes the contacts from a body that is flagged as asleep, yet moves it while any that it touches is awake, or when
//! its first contact is found. It would fall through the floor. So it is locked in place until rapier puts it to sleep.

use glam::Vec3;
use rapier3d::prelude::LockedAxes;

use super::solver::RigidSolver;

/// A body that is not asleep after so many steps touches one that is awake, and stays awake with it.
const MOST_STEPS: u8 = 2;

impl RigidSolver {
    pub(super) fn hold_for_sleep(&mut self, key: u32) {
        let Some(known) = &self.bodies[key as usize] else { return };
        let own = &mut self.world.bodies[known.handle];
        own.set_linvel(Vec3::ZERO, false);
        own.set_angvel(Vec3::ZERO, false);
        own.set_locked_axes(LockedAxes::all(), false);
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

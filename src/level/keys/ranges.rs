//! The ranges of keys, for values that come from Rust.

#![cfg_attr(not(feature = "collision"), allow(dead_code, reason = "nothing is simulated"))]

use crate::level::rigid::{Joint, JointKind, Motor, RigidBody};
use crate::level::schema::{Interval, rigid as ranges};

/// Data whose numbers a program may have set to anything.
pub(crate) trait Ranges: Copy {
    /// Shows `visit` each number, with its name, its range and what may take its place.
    fn visit(&mut self, visit: &mut impl FnMut(&str, &mut f32, Interval, f32));

    fn check(mut self) -> Result<(), String> {
        let mut fault = None;
        self.visit(&mut |name, number, range, _| {
            if !range.contains(*number) {
                fault.get_or_insert_with(|| format!("`{name}` should be {range}, not {number}"));
            }
        });
        fault.map_or(Ok(()), Err)
    }

    /// With every number that is out of its range replaced.
    fn mended(mut self) -> Self {
        self.visit(&mut |_, number, range, usual| {
            if !range.contains(*number) {
                *number = usual;
            }
        });
        self
    }
}

impl Ranges for RigidBody {
    fn visit(&mut self, visit: &mut impl FnMut(&str, &mut f32, Interval, f32)) {
        let usual = Self::default();
        self.mass.iter_mut().for_each(|mass| visit("mass", mass, ranges::MASS, 1.0));
        visit("density", &mut self.density, ranges::DENSITY, usual.density);
        visit("friction", &mut self.friction, ranges::FRICTION, usual.friction);
        visit("bounce", &mut self.bounce, Interval::FRACTION, usual.bounce);
        visit("damping", &mut self.damping, ranges::DAMPING, usual.damping);
        visit("angular_damping", &mut self.angular_damping, ranges::DAMPING, usual.angular_damping);
        visit("gravity_scale", &mut self.gravity_scale, ranges::GRAVITY_SCALE, usual.gravity_scale);
        for (name, vector) in [("velocity", &mut self.velocity), ("angular_velocity", &mut self.angular_velocity)] {
            vector.as_mut().iter_mut().for_each(|number| visit(name, number, ranges::SPEED, 0.0));
        }
    }
}

impl Ranges for Joint {
    fn visit(&mut self, visit: &mut impl FnMut(&str, &mut f32, Interval, f32)) {
        for (name, vector) in [("at", &mut self.at), ("anchor", &mut self.anchor), ("axis", &mut self.axis)] {
            vector.as_mut().iter_mut().for_each(|number| visit(name, number, Interval::ANY, 0.0));
        }
        let travel = if self.kind == JointKind::Slider { ranges::TRAVEL } else { ranges::TURN };
        self.limits.iter_mut().flatten().for_each(|limit| visit("limits", limit, travel, 0.0));
        self.swing.iter_mut().for_each(|swing| visit("swing", swing, ranges::SWING, 0.0));
        if let Some(Motor { speed, force }) = &mut self.motor {
            visit("speed", speed, ranges::SPEED, 0.0);
            force.iter_mut().for_each(|force| visit("force", force, Interval::NOT_NEGATIVE, 0.0));
        }
        self.length.iter_mut().for_each(|length| visit("length", length, ranges::LENGTH, 0.0));
        visit("frequency", &mut self.frequency, ranges::FREQUENCY, 1.0);
        visit("damping", &mut self.damping, ranges::DAMPING, 0.1);
        self.thickness.iter_mut().for_each(|thickness| visit("thickness", thickness, ranges::LENGTH, 0.0));
    }
}

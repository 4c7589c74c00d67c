//! A position and a rotation in fixed point, with their rates, so that both sides extrapolate them to the same bits.

use std::f32::consts::TAU;

use glam::{EulerRot, IVec3, Quat, Vec3};

/// An angle has this many units to a turn.
pub(super) const TURN: i32 = 1 << 14;
/// A rate is in units a tick, with so many bits after the point.
pub(super) const RATE_BITS: u32 = 4;

/// The length of a position's unit: about a millimetre. It is a power of two, so whole numbers stay whole.
pub(super) fn quantum(metre: f32) -> f32 {
    (metre.log2().round() - 10.0).exp2()
}

/// Three values that are extrapolated by dead reckoning.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Track {
    pub value: IVec3,
    pub rate: IVec3,
}

impl Track {
    pub fn after(self, ticks: i32) -> Self {
        Self { value: self.value.wrapping_add(self.rate.wrapping_mul(IVec3::splat(ticks)) >> RATE_BITS), ..self }
    }

    fn at(self, ticks: f32) -> Vec3 {
        self.value.as_vec3() + self.rate.as_vec3() * (ticks / (1 << RATE_BITS) as f32)
    }
}

/// The rotation is yaw, pitch and roll, so that a thing which only turns changes one number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Motion {
    pub position: Track,
    pub rotation: Track,
}

/// The same angles, within half a turn of 0.
pub(super) fn wrapped(angles: IVec3) -> IVec3 {
    (angles.wrapping_add(IVec3::splat(TURN / 2)) & (TURN - 1)) - TURN / 2
}

impl Motion {
    pub fn at_rest(position: Vec3, rotation: Quat, quantum: f32) -> Self {
        let angles = Vec3::from(rotation.to_euler(EulerRot::YXZ)) * (TURN as f32 / TAU);
        let track = |value: Vec3| Track { value: value.round().as_ivec3(), rate: IVec3::ZERO };
        Self { position: track(position / quantum), rotation: track(angles) }
    }

    /// With the rates that lead here from a tick before.
    pub fn coming_from(mut self, earlier: Self) -> Self {
        self.position.rate = self.position.value.wrapping_sub(earlier.position.value) << RATE_BITS;
        self.rotation.rate = wrapped(self.rotation.value.wrapping_sub(earlier.rotation.value)) << RATE_BITS;
        self
    }

    pub fn after(self, ticks: i32) -> Self {
        Self { position: self.position.after(ticks), rotation: self.rotation.after(ticks) }
    }

    pub fn is_at_rest(self) -> bool {
        (self.position.rate, self.rotation.rate) == (IVec3::ZERO, IVec3::ZERO)
    }

    /// So many ticks on.
    pub fn pose(self, ticks: f32, quantum: f32) -> (Vec3, Quat) {
        let angles = Track { value: wrapped(self.rotation.value), ..self.rotation }.at(ticks) * (TAU / TURN as f32);
        (self.position.at(ticks) * quantum, Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z))
    }
}

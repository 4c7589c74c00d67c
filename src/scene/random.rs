//! Random numbers that depend on their arguments alone, so that any moment can be drawn by itself.

use std::f32::consts::TAU;

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles};

/// Three numbers from 0 to 1. The twin of `hash3` in `hash.wgsl`.
pub(crate) fn hash3(seed: UVec3) -> Vec3 {
    let stir = |v: UVec3| v.wrapping_add(v.yzx().wrapping_mul(v.zxy()));
    let v = stir(seed.wrapping_mul(UVec3::splat(1_664_525)).wrapping_add(UVec3::splat(1_013_904_223)));
    (stir(v ^ (v >> 16)) >> 8_u32).as_vec3() / 16_777_216.0
}

/// A point of the unit disc, any as likely as another.
pub(super) fn in_disc(random: Vec2) -> Vec2 {
    Vec2::from_angle(TAU * random.x) * random.y.sqrt()
}

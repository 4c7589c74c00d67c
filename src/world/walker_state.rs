//! What the stock walker keeps of each player, besides their entity.

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::entity::EntityId;

/// The most degrees that a player looks up or down.
pub(super) const STEEPEST: f32 = 85.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct WalkerState {
    /// Yaw and pitch: degrees to the right of -Z, and up from the horizon.
    pub angles: Vec2,
    pub is_flying: bool,
    pub(super) velocity: Vec3,
    /// The id of the solid that is stood on, and which of those that share it.
    pub(super) ground: Option<(usize, u32)>,
    /// Coyote time: the steps for which a jump still works after the ground has gone.
    pub(super) grace: u8,
    /// How far the camera is below the eye, to smooth a step up.
    pub(super) lag: f32,
    /// Whether the player has been put somewhere since their last step, and may have their feet in the floor.
    pub(super) is_teleported: bool,
    /// What is left of a push, along the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) push: Vec3,
    /// How far walls have brought a third-person camera in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) drawn_in: f32,
    /// Whether the player is in a liquid, and whether they are on their way up out of one, to a ledge.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_wet: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_climbing_out: bool,
    /// None unless the world has rigid bodies, which are all that needs it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) build: Option<Build>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) hold: Option<Hold>,
    /// The camera's position and angles a step ago, unless the player has jumped there.
    #[serde(skip)]
    pub(super) earlier: Option<(Vec3, Vec2)>,
}

/// What the solver has to know of a player's `Walker`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Build {
    pub height: f32,
    pub mass: f32,
}

/// A rigid body that is being carried.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hold {
    pub body: EntityId,
    /// Its rotation, from the player's heading.
    pub turn: Quat,
    /// Whether it has gone into a portal, and the player has not yet.
    pub is_beyond_portal: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl WalkerState {
    /// Comes to rest, looking along the transform's -Z.
    pub(super) fn teleport(&mut self, to: Affine3A) {
        let angles = angles_along((-to.z_axis).into());
        *self = Self { angles, is_flying: self.is_flying, is_teleported: true, ..Self::default() };
    }
}

pub(crate) fn angles_along(direction: Vec3) -> Vec2 {
    let pitch = direction.normalize_or_zero().y.asin().to_degrees();
    Vec2::new(direction.x.atan2(-direction.z).to_degrees(), pitch.clamp(-STEEPEST, STEEPEST))
}

#[cfg_attr(not(feature = "collision"), expect(dead_code, reason = "only the walker needs it"))]
pub(crate) fn direction_of(angles: Vec2) -> Vec3 {
    Quat::from_rotation_y(-angles.x.to_radians()) * Quat::from_rotation_x(angles.y.to_radians()) * Vec3::NEG_Z
}

/// An upright transform at `eye` whose -Z is `toward`, which has a length of 1.
pub(super) fn facing(eye: Vec3, toward: Vec3) -> Affine3A {
    let right = toward.cross(Vec3::Y).normalize_or(Vec3::X);
    Affine3A::from_cols(right.into(), right.cross(toward).into(), (-toward).into(), eye.into())
}

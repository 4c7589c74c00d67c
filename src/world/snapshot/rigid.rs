//! How rigid bodies and joints are written in a save. Their numbers are mended first, since JSON has no NaN.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::level::keys::Ranges;
use crate::level::{Collider, Joint, JointKind, Motor, RigidBody};
use crate::scene::Color;
use crate::world::entity::{AttachedJoint, EntityId};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BodyState(#[serde(with = "BodyFields")] pub RigidBody);

impl BodyState {
    pub fn new(body: RigidBody) -> Self {
        Self(body.mended())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "RigidBody")]
struct BodyFields {
    is_kinematic: bool,
    mass: Option<f32>,
    density: f32,
    friction: f32,
    bounce: f32,
    layers: u32,
    collides_with: u32,
    damping: f32,
    angular_damping: f32,
    gravity_scale: f32,
    #[serde(with = "ColliderName")]
    collider: Collider,
    velocity: Vec3,
    angular_velocity: Vec3,
    is_asleep: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Collider", rename_all = "snake_case")]
enum ColliderName {
    Hull,
    Parts,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "JointKind", rename_all = "snake_case")]
enum JointKindName {
    Fixed,
    Hinge,
    Slider,
    Ball,
    Spring,
    Rope,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::world) struct JointState {
    #[serde(with = "JointKindName")]
    kind: JointKind,
    body: EntityId,
    to: Option<EntityId>,
    frames: [Affine3A; 2],
    at: Vec3,
    anchor: Vec3,
    axis: Vec3,
    limits: Option<[f32; 2]>,
    swing: Option<f32>,
    /// Its speed and its force.
    motor: Option<(f32, Option<f32>)>,
    length: Option<f32>,
    frequency: f32,
    damping: f32,
    thickness: Option<f32>,
    /// In linear light.
    color: Vec3,
}

impl JointState {
    pub fn new(&AttachedJoint { joint, body, to, frames }: &AttachedJoint) -> Self {
        let Joint { kind, at, anchor, axis, limits, swing, motor, length, frequency, damping, thickness, color } =
            joint.mended();
        let frames = frames.map(|frame| if frame.is_finite() { frame } else { Affine3A::IDENTITY });
        let motor = motor.map(|Motor { speed, force }| (speed, force));
        let color = if color.0.is_finite() { color.0 } else { Vec3::ZERO };
        Self {
            kind,
            body,
            to,
            frames,
            at,
            anchor,
            axis,
            limits,
            swing,
            motor,
            length,
            frequency,
            damping,
            thickness,
            color,
        }
    }

    pub fn attached(&self) -> AttachedJoint {
        let Self {
            kind,
            body,
            to,
            frames,
            at,
            anchor,
            axis,
            limits,
            swing,
            motor,
            length,
            frequency,
            damping,
            thickness,
            color,
        } = *self;
        let (motor, color) = (motor.map(|(speed, force)| Motor { speed, force }), Color(color));
        let joint =
            Joint { kind, at, anchor, axis, limits, swing, motor, length, frequency, damping, thickness, color };
        AttachedJoint { joint, body, to, frames }
    }
}

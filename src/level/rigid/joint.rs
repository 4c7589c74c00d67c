use glam::{Affine3A, Vec3};

use crate::scene::Color;

/// In a level, or in a world.
pub(crate) const MOST_JOINTS: usize = 20_000;

/// What a [`Joint`] lets a body do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// Nothing.
    Fixed,
    /// Turn about the axis.
    #[doc(alias = "revolute")]
    Hinge,
    /// Move along the axis.
    #[doc(alias = "prismatic")]
    Slider,
    /// Turn every way.
    #[doc(alias = "spherical")]
    Ball,
    /// Anything, but it is pulled back to a distance from the anchor.
    Spring,
    /// Anything within a distance of the anchor.
    Rope,
}

/// Drives a hinge or a slider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// Degrees a second, anticlockwise as seen from the tip of the axis; or for a slider, the distance along it.
    pub speed: f32,
    /// The greatest torque or force that it has. Without it, nothing holds it back.
    pub force: Option<f32>,
}

impl Motor {
    /// One that nothing holds back.
    pub fn new(speed: f32) -> Self {
        Self { speed, force: None }
    }
}

/// Holds a rigid body to another entity, or to the world. Add one with `World::add_joint`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// What it lets the body do.
    pub kind: JointKind,
    /// Where it holds the body, in the world as it is when the joint is added.
    pub at: Vec3,
    /// Where a spring's or a rope's other end is then.
    pub anchor: Vec3,
    /// What a hinge turns about, a slider moves along and a ball twists about, then.
    pub axis: Vec3,
    /// How far each way from there: degrees for a hinge and for a ball's twist, and a distance for a slider.
    pub limits: Option<[f32; 2]>,
    /// The most degrees by which a ball leans from its axis.
    pub swing: Option<f32>,
    /// For a hinge or a slider.
    pub motor: Option<Motor>,
    /// A rope's length, or a spring's at rest. Without it, that is from `at` to `anchor`.
    pub length: Option<f32>,
    /// A spring's stiffness, as its swings in a second.
    pub frequency: f32,
    /// A spring's damping ratio: at 1 it no longer swings.
    pub damping: f32,
    /// How thick a rope or a spring's wire is drawn. At 0 it is not. Without it, that is 4 centimetres.
    pub thickness: Option<f32>,
    /// Its colour.
    pub color: Color,
}

impl Joint {
    /// A joint whose anchor is at the same point, with an upright axis, no limits and no motor.
    pub fn new(kind: JointKind, at: Vec3) -> Self {
        Self {
            kind,
            at,
            anchor: at,
            axis: Vec3::Y,
            limits: None,
            swing: None,
            motor: None,
            length: None,
            frequency: 1.0,
            damping: 0.1,
            thickness: None,
            color: Color::hex(0xb09a70),
        }
    }

    /// Whether its ends may be apart.
    pub(crate) fn has_length(&self) -> bool {
        matches!(self.kind, JointKind::Spring | JointKind::Rope)
    }

    pub(crate) fn rest_length(&self) -> f32 {
        self.length.unwrap_or(self.at.distance(self.anchor))
    }

    /// The transform does not scale.
    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        // In a mirror, things turn the other way.
        let handedness = if self.kind == JointKind::Slider { 1.0 } else { transform.matrix3.determinant().signum() };
        let [at, anchor] = [self.at, self.anchor].map(|point| transform.transform_point3(point));
        Self { at, anchor, axis: transform.transform_vector3(self.axis) * handedness, ..self }
    }
}

/// One of a level's joints, in the level's coordinates.
#[derive(Clone, Debug)]
pub(crate) struct PlacedJoint {
    pub joint: Joint,
    /// The names of the body, and of what it is held to.
    pub body: String,
    pub to: Option<String>,
    pub name: Option<String>,
    /// That of its table.
    pub id: u32,
}

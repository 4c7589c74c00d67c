//! One step of one cloth or fluid: all that the renderer needs to run it later.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::cloth::HeldPin;
use super::description::{Description, SimulationKey};
use super::wind::Wind;
use crate::scene::{Bounds, Mesh};

/// Stands for one life of a cloth or a fluid, from its first step. The renderer frees the state when this is dropped.
#[derive(Debug)]
pub(crate) struct Run;

/// All of it is in the world's coordinates and units.
#[derive(Clone, Debug)]
pub(crate) struct SimulationStep {
    pub key: SimulationKey,
    pub description: Description,
    pub run: Arc<Run>,
    /// Counts the run's steps from 0.
    pub number: u64,
    /// The world's time when the step ends.
    pub time: f64,
    /// The object's transform when the step ends.
    pub transform: Affine3A,
    pub gravity: Vec3,
    pub wind: Wind,
    /// What stands for a metre.
    pub unit: f32,
    /// A box that it has to stay in. The colliders are those that reach into it.
    pub region: Bounds,
    pub colliders: Vec<Collider>,
    /// Those of a cloth's pins that hold.
    pub pins: Vec<HeldPin>,
    /// For each of a fluid's sources and then each drain, the transform from its space to the world, unless it is off.
    pub outlets: Vec<Option<Affine3A>>,
}

impl SimulationStep {
    pub const SECONDS: f32 = 1.0 / 60.0;
    /// How many of the last steps a scene holds.
    pub const KEPT: usize = 4;
    /// How many of a world's take steps. Any more stay as they start.
    pub const MOST_AT_ONCE: usize = 64;
    /// Of more, those nearest to the middle of the region count.
    pub const MOST_COLLIDERS: usize = 256;
}

/// A solid, through one step.
#[derive(Clone, Debug)]
pub(crate) struct Collider {
    pub shape: ColliderShape,
    /// From the shape's space to the world, when the step starts and when it ends.
    pub before: Affine3A,
    pub after: Affine3A,
    /// Round all the places where it is in the step.
    pub bounds: Bounds,
}

/// All but a mesh span -0.5 to 0.5, as a [`Shape`](crate::Shape) does.
#[derive(Clone, Debug)]
pub(crate) enum ColliderShape {
    Box,
    Frustum {
        top: Vec2,
    },
    Sphere,
    Disc,
    /// Along Y. Its size along X is its diameter.
    Capsule,
    Mesh(Mesh),
}

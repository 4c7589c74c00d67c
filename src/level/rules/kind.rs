use glam::{UVec2, Vec3};

use super::Attachment;
use crate::level::RigidBody;
use crate::scene::Bounds;

/// A kind's keys, with any that one entity gives in their place.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Setup {
    /// The box that it touches, walks and is used by, from its origin. On the canvas, Z is from -0.5 to 0.5.
    pub body: Option<Bounds>,
    /// In the world, whether its solid objects block things; on the canvas, whether its body does.
    pub is_solid: bool,
    /// On the canvas, it blocks only what lands on it.
    pub is_one_way: bool,
    /// The way that it faces at first.
    pub toward: Option<Vec3>,
    /// With its speeds in the level's axes.
    pub rigid_body: Option<RigidBody>,
    /// The seconds after which it becomes a ragdoll.
    pub ragdoll: Option<f32>,
    pub behaviours: Vec<Attachment>,
}

/// Where a `[map]` lies.
#[derive(Clone, Debug)]
pub(crate) struct TextMap {
    /// The outer corner of the first cell of the first row.
    pub corner: Vec3,
    /// The side of a cell. Columns run along +X, and rows along +Z, or down the canvas.
    pub cell: f32,
    /// Columns and rows.
    pub size: UVec2,
    /// On the canvas, the bodies of the solid cells that are scenery, each with whether it is one-way.
    pub flat_solids: Vec<(Bounds, bool)>,
}

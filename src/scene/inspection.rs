//! What the viewer draws to show how a model is made.
#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the viewer asks for these"))]

use glam::{Vec2, Vec3};

use super::Color;

/// Changes to the lit scene. With any of them, lighting is direct.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Inspection {
    pub tint: Option<Tint>,
    /// Whether the sides of triangles are drawn.
    pub has_edges: bool,
    pub section: Option<Section>,
    pub grid: Option<GroundGrid>,
}

impl Inspection {
    pub fn is_on(self) -> bool {
        self != Self::default()
    }
}

/// What takes the place of materials and lights. An unlit object that casts no shadow is a marker, and keeps its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tint {
    Clay,
    Backfaces,
    Uv,
    Materials,
}

/// A plane that cuts away what lies on the side that its normal points to. Where it cuts a solid, it has a cap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Section {
    pub point: Vec3,
    pub normal: Vec3,
}

/// Level lines along X and Z. Every tenth is heavier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GroundGrid {
    pub center: Vec3,
    /// It has faded away at this distance from its centre.
    pub radius: f32,
    pub spacing: f32,
    /// The X and Z of a point where two heavy lines cross.
    pub crossing: Vec2,
}

/// A line over the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stroke {
    /// Rightward and downward from the picture's middle, in its heights.
    pub ends: [Vec2; 2],
    /// In those too. It is never under a pixel.
    pub width: f32,
    pub color: Color,
}

use std::ops::Range;

use glam::Vec3;

use super::rigid::RigidBody;

/// An object group: the things of a level that go by one name, such as the parts of a model.
///
/// Lights and pixel art may have the name too. If only they do, it has no objects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "object group")]
pub struct Named {
    /// The indices of the objects.
    pub objects: Range<usize>,
    /// The point by which the objects were placed, in the level's coordinates; with none, that of the first other thing.
    pub at: Vec3,
    /// The indices of the lights and of the pixel art that have the name too. A light's halo is pixel art.
    pub(crate) lights: Vec<usize>,
    pub(crate) artworks: Vec<usize>,
    /// The indices of the objects that are those lights' bulbs.
    pub(crate) bulbs: Vec<usize>,
    /// With its speeds in the level's axes.
    pub(crate) body: Option<RigidBody>,
    /// The seconds after which it becomes a ragdoll.
    pub(crate) ragdoll: Option<f32>,
}

impl Named {
    /// The objects with these indices, placed by `at`.
    pub fn new(objects: Range<usize>, at: Vec3) -> Self {
        Self { objects, at, lights: Vec::new(), artworks: Vec::new(), bulbs: Vec::new(), body: None, ragdoll: None }
    }
}

use glam::{Affine3A, Quat, Vec3};

/// A node of an animated model, or a bone: a transform at rest, which counts from its parent's.
///
/// It scales, then rotates, then translates. See [`RigBuilder`](crate::level::RigBuilder).
#[derive(Clone, Debug)]
#[doc(alias = "bone", alias = "joint")]
pub struct Node {
    pub(crate) parent: Option<usize>,
    /// If there is one, it takes the place of the next three, and no clip can move the node.
    pub(crate) matrix: Option<Affine3A>,
    pub(crate) translation: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
    /// Of its mesh's morph targets.
    pub(crate) weights: Vec<f32>,
}

impl Node {
    /// A root at the origin.
    pub fn new() -> Self {
        let (translation, rotation, scale) = (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
        Self { parent: None, matrix: None, translation, rotation, scale, weights: Vec::new() }
    }

    /// Hangs it on the node with this index.
    #[must_use]
    pub fn with_parent(self, parent: usize) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Sets where it is.
    #[must_use]
    pub fn with_translation(self, translation: Vec3) -> Self {
        Self { translation, ..self }
    }

    /// Sets its rotation, which is normalized.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation: rotation.normalize(), ..self }
    }

    /// Sets its scale.
    #[must_use]
    pub fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    pub(crate) fn parent_from_node(&self) -> Affine3A {
        self.matrix.unwrap_or(Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation))
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::new()
    }
}

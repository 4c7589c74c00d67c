use glam::{Affine3A, BVec3, Vec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds the points, if there are any.
    pub(crate) fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The middle of the box.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The length of the box along each axis.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    /// The smallest box that holds this one after a transform.
    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        let center = transform.transform_point3(self.center());
        let half = transform.matrix3.abs().mul_vec3(self.size() / 2.0);
        Self { min: center - half, max: center + half }
    }
}

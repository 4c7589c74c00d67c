//! How a texture lies on a flat face.

use glam::{DAffine3, DVec2, DVec3};

use crate::level::Up;
use crate::scene::FaceLayout;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Alignment {
    /// The directions in which it runs rightward and downward.
    pub axes: Option<[DVec3; 2]>,
    /// Degrees, clockwise.
    pub rotation: f64,
    pub scale: DVec2,
    /// The texture coordinates of the brush's origin. Without them, the level's origin has (0, 0).
    pub offset: Option<DVec2>,
}

impl Default for Alignment {
    fn default() -> Self {
        Self { axes: None, rotation: 0.0, scale: DVec2::ONE, offset: None }
    }
}

/// A planar projection from points to texture coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct UvMap {
    pub gradients: [DVec3; 2],
    pub offset: DVec2,
}

impl UvMap {
    pub fn at(&self, point: DVec3) -> DVec2 {
        DVec2::from(self.gradients.map(|gradient| gradient.dot(point))) + self.offset
    }

    /// The same texture, on a face that has been turned and moved.
    pub fn transformed(self, transform: DAffine3) -> Self {
        let turned = Self { gradients: self.gradients.map(|it| transform.transform_vector3(it)), offset: DVec2::ZERO };
        Self { offset: self.offset - turned.at(transform.translation), ..turned }
    }
}

impl Alignment {
    /// Those of the face of a box that looks most nearly the same way. Where that is a tie, a floor wins.
    pub fn usual_axes(normal: DVec3, up: Up) -> [DVec3; 2] {
        let normal = up.to_world(normal.as_vec3());
        let axis = (normal.abs() + glam::Vec3::new(1e-5, 2e-5, 0.0)).max_position();
        FaceLayout::usual_axes(glam::Vec3::AXES[axis] * normal[axis].signum()).map(|it| up.to_level(it).as_dvec3())
    }

    /// For a face of a brush that is `at` a place. At a scale of 1, the texture repeats every `tile` units.
    pub fn map(&self, normal: DVec3, up: Up, tile: f64, at: DVec3) -> UvMap {
        let [right, down] = self.axes.unwrap_or_else(|| Self::usual_axes(normal, up));
        let ((sine, cosine), size) = (self.rotation.to_radians().sin_cos(), self.scale * tile);
        let gradients = [(right * cosine + down * sine) / size.x, (down * cosine - right * sine) / size.y];
        UvMap { gradients, offset: self.offset.unwrap_or(gradients.map(|gradient| gradient.dot(at)).into()) }
    }
}

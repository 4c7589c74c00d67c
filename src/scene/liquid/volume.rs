//! A convex piece of a liquid.

use glam::{Affine3A, Vec3};
use rstar::AABB;

use super::properties::{Haze, Liquid};
use crate::scene::Bounds;

/// A shape with more faces than this is rounded out a little.
const MOST_PLANES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    /// Outward, and of unit length.
    pub normal: Vec3,
    pub distance: f32,
}

impl Plane {
    pub fn height(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.distance
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }

    /// The same plane, where positions count from `origin`.
    pub fn seen_from(self, origin: Vec3) -> Self {
        Self { distance: -self.height(origin), ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Volume {
    pub planes: Vec<Plane>,
    pub bounds: Bounds,
    pub liquid: Liquid,
    /// Unless it follows from the object's material.
    pub haze: Option<Haze>,
}

impl Volume {
    /// The least that holds the points, of those whose faces have these normals.
    pub fn around(points: &[Vec3], normals: impl IntoIterator<Item = Vec3>, liquid: Liquid) -> Option<Self> {
        let (bounds, mut planes) = (Bounds::around(points.iter().copied())?, Vec::<Plane>::new());
        let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        for normal in axes.chain(normals.into_iter().filter_map(Vec3::try_normalize)) {
            if planes.len() < MOST_PLANES && planes.iter().all(|known| known.normal.dot(normal) < 0.999_999) {
                let distance = points.iter().map(|point| point.dot(normal)).fold(f32::MIN, f32::max);
                planes.push(Plane { normal, distance });
            }
        }
        Some(Self { planes, bounds, liquid: liquid.clamped(), haze: None })
    }

    /// The current turns, and keeps its speed. None if that leaves it flat, or nowhere.
    pub fn transformed(&self, transform: Affine3A) -> Option<Self> {
        let for_normals = transform.matrix3.inverse().transpose();
        let place = |plane: &Plane| {
            let normal = (for_normals * plane.normal).try_normalize()?;
            Some(Plane { normal, distance: normal.dot(transform.transform_point3(plane.normal * plane.distance)) })
        };
        let current = self.liquid.current;
        let current = transform.transform_vector3(current).normalize_or_zero() * current.length();
        Some(Self {
            bounds: Some(self.bounds.transformed(transform)).filter(|bounds| bounds.size().is_finite())?,
            planes: self.planes.iter().map(place).collect::<Option<_>>()?,
            liquid: Liquid { current, ..self.liquid },
            haze: self.haze,
        })
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.planes.iter().all(|plane| plane.height(point) <= 0.0)
    }

    /// The heights between which the upright line through a point is inside it.
    pub fn span_at(&self, point: Vec3) -> Option<[f32; 2]> {
        let [mut bottom, mut top] = [f32::MIN, f32::MAX];
        for plane in &self.planes {
            let (height, rise) = (plane.height(point), plane.normal.y);
            match rise {
                1e-6.. => top = top.min(point.y - height / rise),
                ..-1e-6 => bottom = bottom.max(point.y - height / rise),
                _ if height > 0.0 => return None,
                _ => {}
            }
        }
        (bottom < top).then_some([bottom, top])
    }

    /// Its box, for an R-tree.
    pub fn envelope(&self) -> AABB<[f32; 3]> {
        AABB::from_corners(self.bounds.min.into(), self.bounds.max.into())
    }
}

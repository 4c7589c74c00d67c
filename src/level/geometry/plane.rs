//! Planes, and the convex polygons that they cut.

use glam::{DAffine3, DVec3};

use super::LARGEST;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    /// Outward, and of unit length.
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    /// The points whose dot product with `normal` is `distance`. The normal may have any length but 0.
    pub fn new(normal: DVec3, distance: f64) -> Option<Self> {
        Some(Self { normal: normal.try_normalize()?, distance: distance / normal.length() })
    }

    /// The points run clockwise, seen from outside.
    pub fn through([a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (a - b).cross(c - b).try_normalize()?;
        Some(Self { normal, distance: normal.dot(b) })
    }

    pub fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }

    /// `transform` only turns and moves.
    pub fn transformed(self, transform: DAffine3) -> Self {
        let normal = transform.transform_vector3(self.normal);
        Self { normal, distance: self.distance + normal.dot(transform.translation) }
    }

    pub fn holds(self, polygon: &[DVec3], tolerance: f64) -> bool {
        polygon.iter().all(|&corner| self.height(corner).abs() <= tolerance)
    }

    pub fn is_below_any(self, polygon: &[DVec3], tolerance: f64) -> bool {
        polygon.iter().any(|&corner| self.height(corner) > tolerance)
    }

    /// A square larger than any level. Its sides lie along axes where they can, so that cuts are exact.
    pub(super) fn square(self) -> Vec<DVec3> {
        let across = self.normal.cross(DVec3::AXES[self.normal.abs().min_position()]).normalize() * 4.0 * LARGEST;
        let (center, along) = (self.normal * self.distance, self.normal.cross(across));
        vec![center + across + along, center - across + along, center - across - along, center + across - along]
    }

    /// Keeps the part of a convex polygon that is not above the plane.
    pub fn clip(self, polygon: &mut Vec<DVec3>, tolerance: f64) {
        if !self.is_below_any(polygon, tolerance) {
            return;
        }
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (self.height(from), self.height(to));
            if start <= tolerance {
                kept.push(from);
            }
            if start.min(end) < -tolerance && start.max(end) > tolerance {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
        *polygon = if kept.len() < 3 { Vec::new() } else { kept };
    }
}

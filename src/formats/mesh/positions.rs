//! Positions that keep their detail far from the origin, as a survey's are.

use glam::{DVec3, Vec3};

use crate::level::distant_center;

#[derive(Default)]
pub(in crate::formats) struct Positions {
    rounded: Vec<Vec3>,
    /// These are kept only for as long as all of them are far away.
    exact: Vec<DVec3>,
    bounds: Option<[DVec3; 2]>,
    is_near: bool,
}

impl Positions {
    pub fn len(&self) -> usize {
        self.rounded.len()
    }

    pub fn push(&mut self, position: DVec3) {
        self.rounded.push(position.as_vec3());
        if self.is_near {
            return;
        }
        self.exact.push(position);
        // Scanners write zeros or NaN where they saw nothing.
        if position.as_vec3().is_finite() && position != DVec3::ZERO {
            let [min, max] = self.bounds.get_or_insert([position; 2]);
            (*min, *max) = (min.min(position), max.max(position));
            if distant_center(*min, *max).is_none() {
                (self.is_near, self.exact) = (true, Vec::new());
            }
        }
    }

    /// The positions, and the point that they are measured from.
    pub fn finish(self) -> (Vec<Vec3>, Vec3) {
        match self.bounds.and_then(|[min, max]| distant_center(min, max)) {
            Some(origin) => (self.exact.iter().map(|exact| (exact - origin.as_dvec3()).as_vec3()).collect(), origin),
            None => (self.rounded, Vec3::ZERO),
        }
    }
}

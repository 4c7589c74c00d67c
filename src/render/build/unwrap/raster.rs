//! Rasterising facets on the lattice: which texels they need, and where on them each texel's site is.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use super::facets::Facet;
use crate::render::shader::records::{Site, pack_normal};
use crate::scene::Lattice;

/// In cells: how far a site is above its surface, and inside its edges, so that rays leave it cleanly.
const CLEARANCE: f64 = 0.02;

pub(super) struct Raster {
    lattice: Lattice,
    /// The last cell along each axis.
    last: DVec3,
    /// For each texel's key, the best site so far, and how far that is from the texel.
    pub sites: HashMap<u64, (Site, f32), FixedState>,
}

/// As in `layout.wgsl`.
fn projected(vector: DVec3, axis: usize) -> DVec3 {
    [vector.yzx(), vector.zxy(), vector][axis]
}

pub(super) fn side_of(axis: usize, is_negative: bool, is_back: bool) -> u32 {
    1 + 2 * axis as u32 + u32::from(is_negative) + u32::from(is_back) * Site::BACK_SIDE
}

impl Raster {
    /// Nothing beyond `end` gets texels.
    pub fn new(lattice: Lattice, end: Vec3) -> Self {
        Self {
            lattice,
            last: ((end - lattice.origin) / lattice.spacing).floor().as_dvec3() + 1.0,
            sites: HashMap::default(),
        }
    }

    pub fn add(&mut self, facet: &Facet) {
        let on_lattice =
            |corner: Vec3| (corner.as_dvec3() - self.lattice.origin.as_dvec3()) / f64::from(self.lattice.spacing);
        let corners @ [a, b, c] = facet.corners.map(on_lattice);
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
        // The lookup blends in an axis from 0.8. The rest is for rounding, or for the turn of a curved surface.
        let least = if facet.is_approximate { 0.55 } else { 0.78 } * normal.abs().max_element();
        for axis in (0..3).filter(|&axis| normal[axis].abs() > least) {
            self.add_along(axis, facet, corners, normal);
        }
    }

    fn add_along(&mut self, axis: usize, facet: &Facet, corners: [DVec3; 3], face_normal: DVec3) {
        let ([a, b, c], facing) = (corners.map(|corner| projected(corner, axis)), projected(face_normal, axis));
        let (flat, side) = (FlatTriangle::new([a.xy(), b.xy(), c.xy()]), side_of(axis, facing.z < 0.0, facet.is_back));
        let slack = if facet.is_approximate { 0.12 } else { CLEARANCE };
        let (low, high, last) = (a.min(b).min(c) - slack, a.max(b).max(c) + slack, projected(self.last, axis));
        let whole = |low: f64, high: f64, last: f64| (low.max(1.0) as u32)..((high.min(last) + 1.0) as u32);
        let slopes = -facing.xy() / facing.z;
        let site_at = |weights: DVec3| {
            let position = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
            let [x, y, z] = facet.normals;
            let (weights, flat) = (weights.as_vec3(), face_normal.as_vec3());
            let smooth = (x * weights.x + y * weights.y + z * weights.z).normalize_or(flat);
            let (face_normal, normal) = (pack_normal(flat), pack_normal(smooth * smooth.dot(flat).signum()));
            // The kernel knows a curved surface by the two differing, which in the middle of a facet they may not.
            let normal = normal ^ u32::from(normal == face_normal && (x != y || y != z));
            Site { position: position.as_vec3() + flat * CLEARANCE as f32, face_normal, normal, ..Default::default() }
        };

        for row in whole(low.y, high.y, last.y) {
            for column in whole(low.x, high.x, last.x) {
                let middle = UVec2::new(column, row).as_dvec2() + 0.5;
                if !flat.touches(middle, 0.5 + slack) {
                    continue;
                }
                let (depth, spread) = (a.z + slopes.dot(middle - a.xy()), 0.5 * slopes.abs().element_sum() + slack);
                for corner in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| UVec2::new(column, row) + step) {
                    let (weights, distance) = flat.nearest(corner.as_dvec2());
                    let own_depth = weights.dot(DVec3::new(a.z, b.z, c.z));
                    for layer in whole((depth - spread).max(low.z), (depth + spread).min(high.z), last.z) {
                        // Of two surfaces under one texel, the outer is the one that shows.
                        let rank = (distance - 1e-3 * facing.z.signum() * (own_depth - f64::from(layer))) as f32;
                        let key = UVec2::new(corner.x | corner.y << 16, layer | side << 16);
                        let best = self
                            .sites
                            .entry(u64::from(key.y) << 32 | u64::from(key.x))
                            .or_insert((Site::default(), f32::MAX));
                        if rank < best.1 {
                            *best = (Site { key, ..site_at(flat.inside(weights)) }, rank);
                        }
                    }
                }
            }
        }
    }
}

/// A triangle on the lattice.
struct FlatTriangle {
    corners: [DVec2; 3],
    /// Those of each corner's barycentric weight.
    gradients: [DVec2; 3],
}

impl FlatTriangle {
    fn new(corners @ [a, b, c]: [DVec2; 3]) -> Self {
        let area = (b - a).perp_dot(c - a);
        Self { corners, gradients: [c - b, a - c, b - a].map(|edge| edge.perp() / area) }
    }

    fn weights(&self, point: DVec2) -> DVec3 {
        DVec3::from([0, 1, 2].map(|corner| self.gradients[corner].dot(point - self.corners[(corner + 1) % 3])))
    }

    /// Whether no edge has all of a square outside it.
    fn touches(&self, middle: DVec2, half_side: f64) -> bool {
        let growth = DVec3::from(self.gradients.map(|gradient| gradient.abs().element_sum()));
        (self.weights(middle) + growth * half_side).min_element() >= 0.0
    }

    /// The weights of its nearest point, and the distance to that.
    fn nearest(&self, point: DVec2) -> (DVec3, f64) {
        let weights = self.weights(point);
        if weights.min_element() >= 0.0 {
            return (weights, 0.0);
        }
        let on_edge = |(from, to): (usize, usize)| {
            let (start, edge) = (self.corners[from], self.corners[to] - self.corners[from]);
            let along = ((point - start).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
            (DVec3::AXES[from].lerp(DVec3::AXES[to], along), point.distance(start + edge * along))
        };
        let [first, second, third] = [(0, 1), (1, 2), (2, 0)].map(on_edge);
        [second, third].into_iter().fold(first, |best, other| if other.1 < best.1 { other } else { best })
    }

    /// Moves a point off the edges, where a wall may stand.
    fn inside(&self, weights: DVec3) -> DVec3 {
        let moved = weights.max(DVec3::from(self.gradients.map(|gradient| (CLEARANCE * gradient.length()).min(0.2))));
        moved / moved.element_sum()
    }
}

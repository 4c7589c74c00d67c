//! Normals for faces that came without.

use glam::{DVec3, Vec3};

use super::faces::Faces;
use super::polygon::area_vector;

/// The cosine of the most that a face may lean from a vertex's normal, before the vertex is a crease.
const CREASE: f64 = 0.85;

/// For each position, the mean normal of the smooth faces round it, unless it lies on a crease.
/// There are none if no face needs them, or if each is a triangle with its own positions.
pub(in crate::formats) fn vertex_normals(model: &Faces) -> Vec<Option<Vec3>> {
    let is_soup = model.corners.iter().zip(0..).all(|(corner, index)| corner[0] == index);
    if is_soup && model.faces.iter().all(|face| model.corners_of(face).len() == 3)
        || model.corners.iter().all(|corner| (corner[2] as usize) < model.normals.len())
    {
        return Vec::new();
    }
    let mut sums = vec![DVec3::ZERO; model.positions.len()];
    each_smooth_corner(model, |position, area| sums[position] += area);

    let mut normals: Vec<_> = sums.into_iter().map(|sum| sum.try_normalize().map(|normal| normal.as_vec3())).collect();
    each_smooth_corner(model, |position, area| {
        normals[position].take_if(|normal| normal.as_dvec3().dot(area) < CREASE * area.length());
    });
    normals
}

/// `visit` is given the index of a corner's position, and the area vector of its face.
fn each_smooth_corner(model: &Faces, mut visit: impl FnMut(usize, DVec3)) {
    let mut polygon = Vec::new();
    for corners in model.faces.iter().filter(|face| face.is_smooth).map(|face| model.corners_of(face)) {
        let area = match corners {
            [a, b, c] => {
                let [a, b, c] = [a, b, c].map(|corner| model.position_of(corner).as_dvec3());
                (b - a).cross(c - a)
            }
            _ => area_vector(model.positions_of(corners, &mut polygon)),
        };
        corners.iter().for_each(|corner| visit(corner[0] as usize, area));
    }
}

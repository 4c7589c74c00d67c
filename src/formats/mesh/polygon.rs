//! Polygons to triangles.

use std::collections::VecDeque;

use glam::Vec3;
use spade::{ConstrainedDelaunayTriangulation, HierarchyHintGenerator, Point2, Triangulation, mitigate_underflow};

pub(in crate::formats) const MOST_CORNERS: usize = 20_000;
/// Ear clipping is quickest for a few corners, but its time can go with their square.
const MOST_FOR_EARS: usize = 256;

/// Along the normal, and twice as long as the polygon's area.
pub(in crate::formats) fn area_vector(corners: &[Vec3]) -> glam::DVec3 {
    let from_first = |corner: Vec3| corner.as_dvec3() - corners[0].as_dvec3();
    corners.windows(2).map(|edge| from_first(edge[0]).cross(from_first(edge[1]))).sum()
}

/// Covers a polygon of n corners, convex or not, with exactly n - 2 triangles.
pub(in crate::formats) fn triangulate(corners: &[Vec3], mut emit: impl FnMut([usize; 3])) {
    let count = corners.len();
    if count == 3 {
        return emit([0, 1, 2]);
    }
    let normal = area_vector(corners).normalize_or_zero();
    let at = |index: usize| corners[index].as_dvec3() - corners[0].as_dvec3();
    if !corners.iter().all(|corner| corner.is_finite())
        || (1..count - 1).all(|index| at(index).cross(at(index + 1)).dot(normal) >= 0.0)
    {
        return (1..count - 1).for_each(|index| emit([0, index, index + 1]));
    }
    let (across, along) = normal.any_orthonormal_pair();
    let points = (0..count).map(|index| [at(index).dot(across), at(index).dot(along)]);
    let mut indices = Vec::<usize>::new();
    if count <= MOST_FOR_EARS {
        earcut::Earcut::new().earcut(points, &[], &mut indices);
    } else {
        indices = delaunay(&points.collect::<Vec<_>>()).unwrap_or_default();
    }
    // Both leave out triangles that have no area.
    indices.resize(3 * (count - 2), 0);
    indices.as_chunks().0.iter().copied().for_each(emit);
}

/// A constrained Delaunay triangulation of a polygon that runs anticlockwise, as three indices a triangle.
fn delaunay(points: &[[f64; 2]]) -> Option<Vec<usize>> {
    // The hierarchy finds where each point belongs in logarithmic time.
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>, (), (), (), HierarchyHintGenerator<f64>>::new();
    let (mut vertices, mut corner_of) = (vec![None; points.len()], Vec::new());
    // In a random order, each point changes only a few triangles, however they lie.
    let mut order: Vec<_> = (0..points.len()).collect();
    order.sort_by_key(|&corner| (corner as u32).wrapping_mul(0x9e37_79b1));
    for corner in order {
        vertices[corner] = Some(mesh.insert(mitigate_underflow(points[corner].into())).ok()?);
        corner_of.resize(mesh.num_vertices(), corner);
    }
    let vertices: Vec<_> = vertices.into_iter().flatten().collect();
    let sides = vertices.iter().zip(vertices.iter().cycle().skip(1)).filter(|(from, to)| from != to);
    // A side that crosses another is left out.
    let edges: Vec<_> = sides.flat_map(|(&from, &to)| mesh.try_add_constraint(from, to)).collect();

    // The inside spreads from the left of each side and the outside from its right, so a missing side leaks only nearby.
    let lefts = edges.iter().map(|&edge| (mesh.directed_edge(edge).face(), true));
    let rights = edges.iter().map(|&edge| (mesh.directed_edge(edge).rev().face(), false));
    let (mut waiting, mut is_reached) = (VecDeque::from_iter(lefts.chain(rights)), vec![false; mesh.num_all_faces()]);
    let mut indices = Vec::new();
    while let Some((face, is_inside)) = waiting.pop_front() {
        if let Some(face) = face.as_inner().filter(|face| !std::mem::replace(&mut is_reached[face.index()], true)) {
            let open = face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
            waiting.extend(open.map(|edge| (edge.rev().face(), is_inside)));
            indices.extend(face.vertices().map(|vertex| corner_of[vertex.index()]).into_iter().filter(|_| is_inside));
        }
    }
    Some(indices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_polygon_is_covered_once_from_whichever_corner_it_starts() {
        let mut corners =
            [(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)].map(|(x, z)| Vec3::new(x as f32, 7.0, z as f32));
        for _ in 0..corners.len() {
            let mut areas = Vec::new();
            triangulate(&corners, |triangle| {
                areas.push(area_vector(&triangle.map(|index| corners[index])).length() / 2.0)
            });
            assert_eq!((areas.len(), areas.iter().sum::<f64>()), (4, 3.0));
            corners.rotate_left(1);
        }
    }

    fn ring(count: usize, radius: impl Fn(usize) -> f32) -> Vec<Vec3> {
        let turn = |index: usize| glam::Vec2::from_angle(std::f32::consts::TAU * index as f32 / count as f32);
        (0..count).map(|index| (turn(index) * radius(index)).extend(3.0)).collect()
    }

    #[test]
    fn large_polygons_are_covered_once_and_keep_their_winding() {
        let star = ring(MOST_CORNERS, |index| if index % 2 == 1 { 1.0 } else { (index * 37 % 99 + 1) as f32 / 100.0 });
        let (outer, inner) = (ring(400, |_| 2.0), ring(400, |_| 1.0));
        // A hole, which a doubled side joins to the rim.
        let washer = outer.iter().chain([&outer[0], &inner[0]]).chain(inner.iter().rev()).copied().collect();
        let reversed = star.iter().rev().copied().collect();
        for corners in [star, reversed, washer] {
            let (whole, mut areas) = (area_vector(&corners), Vec::new());
            triangulate(&corners, |triangle| {
                areas.push(area_vector(&triangle.map(|index| corners[index])).z / whole.z)
            });
            assert!(areas.len() == corners.len() - 2 && areas.iter().all(|&area| area >= -1e-12));
            assert!((areas.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
}

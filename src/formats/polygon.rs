//! Polygons to triangles.

use glam::Vec3;

/// Cutting a concave polygon can take time that goes with the square of its corners.
pub(super) const MOST_CORNERS: usize = 20_000;

/// Along the normal, and twice as long as the polygon's area.
pub(super) fn area_vector(corners: &[Vec3]) -> glam::DVec3 {
    let from_first = |corner: Vec3| corner.as_dvec3() - corners[0].as_dvec3();
    corners.windows(2).map(|edge| from_first(edge[0]).cross(from_first(edge[1]))).sum()
}

/// Covers a polygon of n corners, convex or not, with exactly n - 2 triangles.
pub(super) fn triangulate(corners: &[Vec3], mut emit: impl FnMut([usize; 3])) {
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
    let mut indices = Vec::<u32>::new();
    earcut::Earcut::new().earcut(
        (0..count).map(|index| [at(index).dot(across), at(index).dot(along)]),
        &[],
        &mut indices,
    );
    // earcut leaves out triangles that have no area.
    indices.resize(3 * (count - 2), 0);
    indices.as_chunks().0.iter().for_each(|triangle: &[u32; 3]| emit(triangle.map(|index| index as usize)));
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
}

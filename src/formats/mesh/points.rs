//! Point clouds: each point becomes a ball, large enough to close the gaps, and shaded as the surface that it lies on.

use glam::{DMat3, DVec3};

use crate::scene::{Bounds, Material, Mesh, Vertex};

/// A patch of neighbours has from half of this many points up to all.
const PATCH: usize = 48;
/// A point's surface goes through this many of the nearest in its patch, which may also hold the far side of a thin part.
const NEAREST: usize = 10;
/// A ball's radius, over the distance between neighbours. 0.71 would close a lattice; this leaves 1% of a random scatter open.
const OVERLAP: f64 = 1.2;
/// A stray point's ball is no more than this many times the median.
const LARGEST: f32 = 3.0;

/// A vertex that has no normal gets one from its neighbours.
pub(in crate::formats) fn cloud(mut vertices: Vec<Vertex>, material: Material) -> Mesh {
    // Depth cameras write NaN where they saw nothing.
    vertices.retain(|vertex| vertex.position.is_finite());
    let mut radii = Vec::with_capacity(vertices.len());
    fit_patches(&mut vertices, &mut radii);

    let mut sample: Vec<_> = radii.iter().copied().step_by(PATCH / 2).collect();
    sample.sort_by(f32::total_cmp);
    let span = Bounds::around(vertices.iter().map(|vertex| vertex.position)).map_or(0.0, |all| all.size().length());
    let (least, most) = if span > 0.0 { (span * 1e-5, span / 40.0) } else { (0.1, 0.1) };
    let median = sample.get(sample.len() / 2).map_or(most, |median| median.max(least));
    radii.iter_mut().for_each(|radius| *radius = radius.max(median / LARGEST).min(median * LARGEST).min(most));
    Mesh::of_points(vertices, radii, material)
}

/// Halves the points along their longest side until they are a patch, and adds the radii in their new order.
fn fit_patches(points: &mut [Vertex], radii: &mut Vec<f32>) {
    if points.len() <= PATCH {
        let (mut near, mut spacing): (Vec<_>, _) = (points.iter().map(|point| (0, point.position)).collect(), 0.0);
        let count = NEAREST.min(near.len());
        for point in points.iter_mut() {
            near.iter_mut().for_each(|(distance, other)| *distance = other.distance_squared(point.position).to_bits());
            near.select_nth_unstable_by_key(count - 1, |&(distance, _)| distance);
            let plane = plane_of(near[..count].iter().map(|(_, position)| position.as_dvec3()));
            point.normal = point.normal.normalize_or(plane.0.as_vec3());
            spacing += plane.1 / near.len() as f64;
        }
        return radii.extend(points.iter().map(|_| (OVERLAP * spacing) as f32));
    }
    let sample = points.iter().step_by(points.len().div_ceil(256)).map(|point| point.position);
    let (axis, middle) = (Bounds::around(sample).map_or(0, |bounds| bounds.size().max_position()), points.len() / 2);
    points.select_nth_unstable_by(middle, |a, b| a.position[axis].total_cmp(&b.position[axis]));
    let (lower, upper) = points.split_at_mut(middle);
    fit_patches(lower, radii);
    fit_patches(upper, radii);
}

/// The normal of the plane that fits the points best, and the distance between them if they filled a rectangle in it.
fn plane_of(points: impl ExactSizeIterator<Item = DVec3> + Clone) -> (DVec3, f64) {
    let count = points.len() as f64;
    let mean = points.clone().sum::<DVec3>() / count;
    let outer = |offset: DVec3| DMat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = points.map(|point| outer(point - mean) / count).sum();

    // The adjugate of the covariance stretches most along the direction in which the points spread least.
    let adjugate = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let start = adjugate.col(adjugate.diagonal().max_position());
    let normal =
        (0..4).fold(start, |normal, _| (adjugate * normal.normalize_or_zero()).normalize_or(DVec3::ONE.normalize()));
    let area = 12.0 * normal.dot(adjugate * normal).max(0.0).sqrt();
    // Points along a line have no area.
    let length = (12.0 * (x.x + y.y + z.z)).sqrt();
    (normal, (area / count).sqrt().max(length / count))
}

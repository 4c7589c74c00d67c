//! Finding a camera that shows all of a level.

use glam::{Vec2, Vec3};

use crate::scene::{Bounds, Camera, Object, Shape};

/// The share of the picture's width or height that the level fills.
pub(crate) const FILL: f32 = 0.88;
/// About how many of a level's vertices are looked at.
const MOST_POINTS: usize = 200_000;
/// A point beyond this is a stray, and would overflow the camera.
const FARTHEST: f32 = 1e19;

/// `sides` is the number of directions, evenly round the level, from which all the points have to be seen.
/// Without a way `toward_eye`, one is chosen that suits their shape.
pub(crate) fn frame(points: &[Vec3], aspect: f32, fov: f32, sides: u32, toward_eye: Option<Vec3>) -> Camera {
    let bounds = Bounds::around(points.iter().copied());
    let Some(bounds) = bounds.filter(|bounds| bounds.size().max_element() > 0.0) else {
        let center = bounds.map_or(Vec3::Y, Bounds::center);
        return Camera::new(center + Vec3::Z * 4.0, center).with_fov(fov);
    };
    let (center, toward_eye) = (bounds.center(), toward_eye.unwrap_or_else(|| best_side(bounds.size())));
    let half = Vec2::new(aspect, 1.0) * (fov.to_radians() / 2.0).tan() * FILL;

    // The eye backs away until the last point is in view.
    let distance_from = |side: u32| {
        let [right, up, ahead] = Camera::new(toward_eye, Vec3::ZERO).orbited(360.0 * side as f32 / sides as f32).axes();
        let distance_for = |offset: Vec3| {
            (Vec2::new(offset.dot(right), offset.dot(up)).abs() / half).max_element() - offset.dot(ahead)
        };
        points.iter().map(|&point| distance_for(point - center)).fold(0.0, f32::max)
    };
    // Orbiting must not take the eye inside.
    let distance = (0..sides).map(distance_from).fold(0.55 * bounds.size().as_dvec3().length() as f32, f32::max);
    Camera::new(center + toward_eye * distance, center).with_fov(fov)
}

/// Points that a view of the objects has to take in.
pub(super) fn outline(objects: impl ExactSizeIterator<Item = Object>) -> Vec<Vec3> {
    let most = (MOST_POINTS / objects.len().max(1)).max(8);
    objects
        .flat_map(|object| outline_of(&object, most))
        .filter(|point| point.abs().cmple(Vec3::splat(FARTHEST)).all())
        .collect()
}

fn outline_of(object: &Object, most: usize) -> Vec<Vec3> {
    let placed = |point| object.transform.transform_point3(point);
    let step = |count: usize| count.div_ceil(most).max(1);
    match (&object.shape, object.deformed()) {
        (_, Some(deformed)) => {
            let count = deformed.mesh.vertices.len();
            (0..count).step_by(step(count)).map(|vertex| placed(deformed.position(vertex))).collect()
        }
        (Shape::Mesh(mesh), _) if mesh.0.is_cloud() => {
            without_strays(mesh.0.positions().step_by(step(mesh.0.radii.len())).map(placed).collect())
        }
        (Shape::Mesh(mesh), _) if mesh.0.position_count() <= 64 * most => {
            mesh.0.positions().step_by(step(mesh.0.position_count())).map(placed).collect()
        }
        _ => object.rough_bounds().into_iter().flat_map(Bounds::corners).collect(),
    }
}

/// Leaves out the few points of a scan that lie far from the rest.
fn without_strays(mut points: Vec<Vec3>) -> Vec<Vec3> {
    let (few, last) = (points.len() / 200, points.len() - 1);
    let mut nth = |place: usize| {
        Vec3::from(
            [0, 1, 2].map(|axis| points.select_nth_unstable_by(place, |a, b| a[axis].total_cmp(&b[axis])).1[axis]),
        )
    };
    let most = Bounds { min: nth(few), max: nth(last - few) };
    let margin = most.size().max_element() / 2.0;
    points.retain(|&point| point.clamp(most.min - margin, most.max + margin) == point);
    points
}

/// From the front, a little to the right and above; but a long or flat thing shows its broad side.
fn best_side(size: Vec3) -> Vec3 {
    let azimuth: f32 = if size.z > 1.6 * size.x { 58.0 } else { 28.0 };
    let elevation: f32 = if size.y < 0.15 * size.x.min(size.z) { 45.0 } else { 20.0 };
    direction_at(azimuth, elevation)
}

/// From degrees round from +Z toward +X, and degrees up. Straight up and straight down are exact.
pub(crate) fn direction_at(azimuth: f32, elevation: f32) -> Vec3 {
    let ((across, ahead), (rise, level)) = (azimuth.to_radians().sin_cos(), elevation.to_radians().sin_cos());
    Vec3::new(across, 0.0, ahead) * level.max(0.0) + Vec3::Y * rise
}

//! Finding a camera that shows all of a level.

use glam::{Vec2, Vec3};

use crate::scene::{Bounds, Camera, Object, Shape};

/// The share of the picture's width or height that the level fills.
const FILL: f32 = 0.88;
/// About how many of a level's vertices are looked at.
const MOST_POINTS: usize = 200_000;

pub(super) fn frame(objects: impl Iterator<Item = Object> + Clone, aspect: f32, fov: f32) -> Camera {
    let points_each = (MOST_POINTS / objects.clone().count().max(1)).max(8);
    let points = objects.flat_map(|object| outline(&object, points_each));
    let bounds = Bounds::around(points.clone());
    let Some(bounds) = bounds.filter(|bounds| bounds.size().max_element() > 0.0) else {
        return Camera::new(Vec3::new(0.0, 1.0, 4.0), Vec3::Y).with_fov(fov);
    };
    let (center, toward_eye) = (bounds.center(), best_side(bounds.size()));
    let [right, up, _] = Camera::new(toward_eye, Vec3::ZERO).axes();
    let half = Vec2::new(aspect, 1.0) * (fov.to_radians() / 2.0).tan() * FILL;

    // The eye backs away until the last point is in view.
    let distance_for = |point: Vec3| {
        let offset = point - center;
        offset.dot(toward_eye) + (Vec2::new(offset.dot(right), offset.dot(up)).abs() / half).max_element()
    };
    let distance = points.map(distance_for).fold(0.0, f32::max);
    // Orbiting must not take the eye inside.
    let clear = 0.55 * bounds.size().length();
    Camera::new(center + toward_eye * distance.max(clear), center).with_fov(fov)
}

/// Points that a view of the object has to take in.
fn outline(object: &Object, most: usize) -> Vec<Vec3> {
    match &object.shape {
        Shape::Mesh(mesh) if 3 * mesh.triangle_count() <= 64 * most => {
            let step = (3 * mesh.triangle_count()).div_ceil(most).max(1);
            mesh.0.positions().step_by(step).map(|point| object.transform.transform_point3(point)).collect()
        }
        Shape::Mesh(mesh) => mesh.0.bounds.iter().flat_map(|own| own.transformed(object.transform).corners()).collect(),
        _ => object.bounds().into_iter().flat_map(Bounds::corners).collect(),
    }
}

/// From the front, a little to the right and above; but a long or flat thing shows its broad side.
fn best_side(size: Vec3) -> Vec3 {
    let azimuth: f32 = if size.z > 1.6 * size.x { 58.0 } else { 28.0 };
    let elevation: f32 = if size.y < 0.15 * size.x.min(size.z) { 45.0 } else { 20.0 };
    let ((across, ahead), (rise, level)) = (azimuth.to_radians().sin_cos(), elevation.to_radians().sin_cos());
    Vec3::new(across * level, rise, ahead * level)
}

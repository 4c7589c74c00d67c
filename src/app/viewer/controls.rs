//! Moving the camera round, across and toward what it looks at.

use glam::{Quat, Vec2};

use crate::scene::Camera;

/// The closest that the eye comes to straight above or below, in degrees.
const STEEPEST: f32 = 88.0;

/// Turns the subject by `degrees`, rightward and downward, as if it were held in the hand.
pub fn orbit(camera: Camera, degrees: Vec2) -> Camera {
    let mut camera = camera.orbited(-degrees.x);
    let [right, _, ahead] = camera.axes();
    let elevation = (-ahead.y).clamp(-1.0, 1.0).asin().to_degrees();
    let rise = (elevation + degrees.y).clamp(-STEEPEST, STEEPEST) - elevation;
    camera.eye = camera.look_at + Quat::from_axis_angle(right, -rise.to_radians()) * (camera.eye - camera.look_at);
    camera
}

/// Slides the subject rightward and downward, in heights of the picture.
pub fn pan(mut camera: Camera, heights: Vec2) -> Camera {
    let [right, up, _] = camera.axes();
    let shift = (up * heights.y - right * heights.x) * camera.height_in_view();
    camera.eye += shift;
    camera.look_at += shift;
    camera
}

/// Brings the eye closer by `steps`, but never so near or far that floats lose the direction.
/// An orthographic camera stays where it is, and takes in less.
pub fn zoom(mut camera: Camera, steps: f32) -> Camera {
    let scale = 0.88_f32.powf(steps);
    if let Some(height) = camera.orthographic {
        let least = 1e-5 * camera.eye.length().max(camera.look_at.length());
        return camera.with_orthographic((height * scale).max(least.min(height)).clamp(1e-12, 1e15));
    }
    let arm = (camera.eye - camera.look_at) * scale;
    if (1e-4 * camera.look_at.length()..1e15).contains(&arm.length()) && arm.length() > 1e-12 {
        camera.eye = camera.look_at + arm;
    }
    camera
}

/// As [`zoom`], about a place that is rightward and downward from the picture's middle, in its heights.
pub fn zoom_toward(camera: Camera, steps: f32, place: Vec2) -> Camera {
    let zoomed = zoom(camera, steps);
    pan(zoomed, place * (1.0 - camera.height_in_view() / zoomed.height_in_view()))
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec2};

    use super::*;
    use crate::app::viewer::pointer::project;

    fn front() -> Camera {
        Camera::new(Vec3::Z * 4.0, Vec3::ZERO).with_fov(90.0)
    }

    #[test]
    fn the_subject_follows_the_hand() {
        assert!(orbit(front(), vec2(90.0, 0.0)).eye.abs_diff_eq(Vec3::NEG_X * 4.0, 1e-5));
        assert!(orbit(front(), vec2(0.0, 30.0)).eye.abs_diff_eq(Vec3::new(0.0, 2.0, 12_f32.sqrt()), 1e-5));
        assert!(pan(front(), vec2(0.5, 0.25)).look_at.abs_diff_eq(Vec3::new(-4.0, 2.0, 0.0), 1e-5));
    }

    #[test]
    fn an_orthographic_camera_zooms_and_pans_by_its_height() {
        let zoomed = zoom(front().with_orthographic(100.0), 1.0);
        assert_eq!(zoomed, front().with_orthographic(88.0));
        assert!(pan(zoomed, vec2(0.0, 0.5)).look_at.abs_diff_eq(Vec3::Y * 44.0, 1e-4));
    }

    #[test]
    fn what_is_under_the_pointer_stays_there_in_a_zoom() {
        let point = Vec3::new(2.0, -1.0, 0.0);
        for camera in [front(), front().with_orthographic(10.0)] {
            let place = project(camera, point).unwrap();
            let zoomed = zoom_toward(camera, 3.0, place);
            assert!(zoomed.height_in_view() < 0.7 * camera.height_in_view());
            assert!(project(zoomed, point).unwrap().abs_diff_eq(place, 1e-5));
        }
    }

    #[test]
    fn the_eye_never_passes_the_pole_or_the_subject() {
        assert!(orbit(front(), vec2(0.0, 170.0)).eye.z > 0.0);
        let closest = (0..10_000).fold(front(), |camera, _| zoom(camera, 1.0));
        assert!(closest.eye.z > 0.0 && closest.eye.z < 1e-3);
    }
}

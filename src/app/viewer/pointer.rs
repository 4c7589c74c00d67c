//! Where the mouse points in the world, and what it has met there.

use glam::{UVec2, Vec2, Vec3};

use crate::engine::Screen;
use crate::scene::Camera;
use crate::world::EntityId;

/// A point of the world that has been clicked.
pub(super) struct Picked {
    pub point: Vec3,
    pub name: Option<String>,
}

/// A press that has met something to move.
pub struct Poke {
    /// The pointer moves in the plane through a point that has this normal.
    pub point: Vec3,
    pub normal: Vec3,
    /// What has been grabbed, where and when, until the mouse moves.
    pub click: Option<(EntityId, UVec2, f64)>,
}

/// The origin and the direction of the ray through a pixel.
pub fn ray_through(camera: Camera, screen: Screen, pixel: UVec2) -> (Vec3, Vec3) {
    let [right, up, ahead] = camera.axes();
    let heights = on_screen(screen, pixel);
    let across = (right * heights.x - up * heights.y) * camera.height_in_view();
    match camera.orthographic {
        Some(_) => (camera.eye + across, ahead),
        None => (camera.eye, (camera.look_at + across - camera.eye).normalize_or(ahead)),
    }
}

/// The middle of a pixel, rightward and downward from that of the screen, in its heights.
pub fn on_screen(screen: Screen, pixel: UVec2) -> Vec2 {
    (pixel.as_vec2() + 0.5 - screen.pixels.as_vec2() / 2.0) * screen.pixel_extent()
}

/// Where a point is seen, in the same terms, unless it is behind the eye.
pub fn project(camera: Camera, point: Vec3) -> Option<Vec2> {
    let ([right, up, ahead], offset) = (camera.axes(), point - camera.eye);
    let nearness =
        if camera.orthographic.is_some() { 1.0 } else { camera.eye.distance(camera.look_at) / offset.dot(ahead) };
    (offset.dot(ahead) > 0.0)
        .then(|| Vec2::new(offset.dot(right), -offset.dot(up)) * nearness / camera.height_in_view())
}

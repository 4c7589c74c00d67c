//! Where the mouse points in the world, and what it has met there.

use glam::{UVec2, Vec3};

use crate::engine::Screen;
use crate::scene::Camera;
use crate::world::EntityId;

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
    let heights = (pixel.as_vec2() + 0.5 - screen.pixels.as_vec2() / 2.0) * screen.pixel_extent();
    let across = (right * heights.x - up * heights.y) * camera.height_in_view();
    match camera.orthographic {
        Some(_) => (camera.eye + across, ahead),
        None => (camera.eye, (camera.look_at + across - camera.eye).normalize_or(ahead)),
    }
}

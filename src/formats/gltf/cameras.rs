//! glTF's cameras.

use glam::{Affine3A, Vec3};

use crate::scene::{Bounds, Camera};

/// It looks at a point about as far away as the model, so that there is something to orbit.
pub(super) fn read(json: &gltf_json::Camera, world_from_node: Affine3A, model: Bounds) -> Option<Camera> {
    let mut camera = Camera::new(Vec3::ZERO, Vec3::NEG_Z).transformed(world_from_node);
    let ahead = (camera.look_at - camera.eye).try_normalize()?;
    let distance = (model.center() - camera.eye).dot(ahead).max(0.1 * model.size().length());
    camera.look_at = camera.eye + ahead * distance;
    match (&json.perspective, &json.orthographic) {
        (Some(lens), _) => camera.fov = lens.yfov.to_degrees(),
        (None, Some(lens)) if (1e-12..1e12).contains(&lens.ymag.abs()) => {
            camera.orthographic = Some(2.0 * lens.ymag.abs());
        }
        (None, _) => return None,
    }
    let is_sound = (camera.eye - camera.look_at).length().is_normal() && camera.roll.is_finite();
    (is_sound && camera.fov > 0.0 && camera.fov < 180.0).then_some(camera)
}

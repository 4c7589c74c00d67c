//! The record of a vista: where a mirror, a portal, a screen or a 3D skybox sends a ray.

use glam::{Mat3A, Vec3};

use crate::render::shader::records;
use crate::scene::{Object, Shape, Vista, thickened};

pub(super) fn vista_record(vista: Vista, object: &Object) -> records::Vista {
    let (kind, axes, origin) = match vista {
        Vista::Mirror => (records::Vista::MIRROR, Mat3A::ZERO, Vec3::ZERO),
        Vista::Sky => (records::Vista::SKY, Mat3A::ZERO, Vec3::ZERO),
        Vista::Miniature(eye) => (records::Vista::SKYBOX, Mat3A::ZERO, eye),
        Vista::Portal(exit) => (records::Vista::PORTAL, thickened(exit).matrix3, exit.translation.into()),
        Vista::Screen(camera) => {
            let [right, up, ahead] = camera.axes();
            let height = camera.orthographic.unwrap_or(2.0 * (camera.fov.clamp(0.01, 179.0).to_radians() / 2.0).tan());
            let (across, down) = (right * height * aspect_of_front(object), -up * height);
            let (kind, direction, origin) = match camera.orthographic {
                None => (records::Vista::SCREEN, ahead - (across + down) / 2.0, camera.eye),
                Some(_) => (records::Vista::ORTHOGRAPHIC_SCREEN, ahead, camera.eye - (across + down) / 2.0),
            };
            (kind, Mat3A::from_cols(across.into(), down.into(), direction.into()), origin)
        }
    };
    records::Vista { axes: axes.to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0]), origin, kind }
}

/// A box's front is its broadest face.
fn aspect_of_front(object: &Object) -> f32 {
    let [x, y, z] = object.transform.matrix3.to_cols_array_2d().map(|axis| Vec3::from(axis).length());
    match object.shape {
        Shape::Disc => x / z,
        _ if y < x.min(z) => x / z,
        _ => x.max(z) / y,
    }
}

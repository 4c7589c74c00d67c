//! The camera that the flags come to, and the flags for a camera.

use glam::{DVec3, Vec2, Vec3};

use crate::app::options::CameraFlags;
use crate::level::Level;
use crate::level::framing::{FILL, direction_at, frame};
use crate::scene::{Bounds, Camera};

/// The directions from which a model on a turntable has to fit.
pub(super) const ALL_ROUND: u32 = 36;

/// The first of a model's cameras that has the model before it.
pub(super) fn usual_camera(level: &Level) -> Option<usize> {
    let bounds = (level.cameras().len() > 0).then(|| level.bounds()).flatten()?;
    let (center, radius) = (level.up().to_world(bounds.center()), bounds.size().length() / 2.0);
    let sees_it = |camera: Camera| {
        let (ahead, offset) = (camera.axes()[2], center - camera.eye);
        let is_in_view = match camera.orthographic {
            Some(height) => offset.dot(ahead) > 0.0 && offset.reject_from(ahead).length() < height / 2.0,
            None => ahead.angle_between(offset).to_degrees() < camera.fov / 2.0,
        };
        offset.length() < radius || is_in_view
    };
    (0..level.cameras().len()).find(|&index| level.camera_at(index, 0.0).is_some_and(sees_it))
}

/// What a camera is made from.
pub(super) struct Shot<'a> {
    pub level: &'a Level,
    /// The point of the input that is at the origin of the level.
    pub origin: DVec3,
    /// One of the model's.
    pub own_camera: Option<usize>,
    pub aspect: f32,
    /// The directions, evenly round it, from which it has to fit.
    pub sides: u32,
}

impl Shot<'_> {
    pub fn camera(&self, flags: &CameraFlags) -> Camera {
        let (level, fov) = (self.level, flags.fov.map(|fov| fov as f32));
        let turn = Vec2::new(flags.azimuth.unwrap_or(0.0) as f32, flags.elevation.unwrap_or(0.0) as f32);
        let own = self.own_camera.filter(|_| flags.eye.is_none()).and_then(|index| level.camera_at(index, 0.0));
        let given = own.or(level.camera.map(|_| level.framing(self.aspect))).filter(|_| flags.view.is_none());
        let is_framed = given.is_none() && flags.eye.is_none();
        let outline = if given.is_none() { level.outline() } else { Vec::new() };
        let mut camera = given.unwrap_or_else(|| {
            let angles = Vec2::from(flags.view.unwrap_or_default()) + turn;
            let toward_eye = flags.has_angles().then(|| direction_at(angles.x, angles.y.clamp(-90.0, 90.0)));
            frame(&outline, self.aspect, fov.unwrap_or(Camera::DEFAULT_FOV), self.sides, toward_eye)
        });
        if let Some(fov) = fov {
            (camera.fov, camera.orthographic) = (fov, None);
        }
        let in_world = |point: DVec3| level.up().to_world((point - self.origin).as_vec3());
        camera.eye = flags.eye.map_or(camera.eye, in_world);
        camera.look_at = flags.look_at.map_or(camera.look_at, in_world);
        if !is_framed && turn != Vec2::ZERO {
            let angles = angles_of(camera) + turn;
            camera.eye = camera.look_at
                + direction_at(angles.x, angles.y.clamp(-90.0, 90.0)) * camera.eye.distance(camera.look_at);
        }
        if flags.orthographic {
            camera.orthographic = Some(camera.height_in_view());
            let reach =
                extent_of(&outline, camera, self.sides).filter(|_| is_framed).map(|it| it.min.abs().max(it.max.abs()));
            let fitted =
                reach.map(|reach| 2.0 * reach.y.max(reach.x / self.aspect) / FILL).filter(|&height| height > 0.0);
            camera.orthographic = fitted.or(camera.orthographic);
        }
        flags.zoom.map_or(camera, |factor| magnified(camera, factor as f32))
    }
}

/// The eye's azimuth and elevation.
pub fn angles_of(camera: Camera) -> Vec2 {
    let [right, _, ahead] = Camera { roll: 0.0, ..camera }.axes();
    // Adding zero turns -0 into 0.
    Vec2::new((-right.z).atan2(right.x).to_degrees(), (-ahead.y).clamp(-1.0, 1.0).asin().to_degrees()) + 0.0
}

/// The eye stays where it is, and takes in less.
fn magnified(camera: Camera, factor: f32) -> Camera {
    let fov = (2.0 * ((camera.fov.to_radians() / 2.0).tan() / factor).atan().to_degrees()).min(179.0);
    Camera { fov, orthographic: camera.orthographic.map(|height| height / factor), ..camera }
}

/// The box round the points as they are seen from so many `sides`, rightward and upward from the look-at point and at its distance.
fn extent_of(points: &[Vec3], camera: Camera, sides: u32) -> Option<Bounds> {
    let distance = camera.eye.distance(camera.look_at);
    Bounds::around((0..sides).flat_map(|side| {
        let [right, up, ahead] = camera.orbited(360.0 * side as f32 / sides as f32).axes();
        points.iter().map(move |&point| point - camera.look_at).map(move |offset| {
            let nearness = if camera.orthographic.is_some() {
                1.0
            } else {
                distance / (distance + offset.dot(ahead)).max(1e-3 * distance)
            };
            Vec3::new(offset.dot(right), offset.dot(up), 0.0) * nearness
        })
    }))
}

/// The camera turned to the middle of the points, and the width and height that it then needs there.
pub(super) fn centered(points: &[Vec3], mut camera: Camera, sides: u32) -> Option<(Camera, Vec2)> {
    // In perspective, a move changes the box a little.
    for _ in 0..4 {
        let ([right, up, _], middle) = (camera.axes(), extent_of(points, camera, sides)?.center());
        let shift = if sides == 1 { right * middle.x + up * middle.y } else { Vec3::Y * middle.y / up.y.max(0.1) };
        (camera.eye, camera.look_at) = (camera.eye + shift, camera.look_at + shift);
    }
    let extent = extent_of(points, camera, sides)?;
    Some((camera, 2.0 * extent.min.abs().max(extent.max.abs()).truncate())).filter(|(_, size)| size.min_element() > 0.0)
}

/// The camera, taking in this height at the look-at point.
pub(super) fn with_height(camera: Camera, height: f32) -> Camera {
    magnified(camera, camera.height_in_view() / height)
}

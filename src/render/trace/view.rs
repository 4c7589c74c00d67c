//! A frame's `View` uniform: the camera and the environment.

use glam::{Vec2, Vec3};

use super::underwater::submerge;
use crate::render::shader::{FrameParams, records};
use crate::scene::{Bounds, Camera, Scene, Show, Sky, SoftBoxes, Tint};

/// What the depth view spreads its greys over. A vast floor must not flatten what is looked at.
fn depth_range(bounds: Bounds, camera: Camera) -> (f32, f32) {
    let Camera { eye, look_at, .. } = camera;
    let farthest = (bounds.min - eye).abs().max((bounds.max - eye).abs()).length();
    let usual = (eye.distance(look_at) / 2.0).max(farthest / 1000.0).min(farthest / 4.0);
    let nearest = eye.distance(eye.clamp(bounds.min, bounds.max)).max(usual).min(farthest * 0.99);
    (nearest, farthest.min(32.0 * nearest))
}

/// More rays a pixel can resolve more of a texture. The console look never filters one.
pub(super) fn filter_width(frame: &FrameParams) -> f32 {
    if frame.is_console { 0.0 } else { (frame.samples as f32).sqrt().recip().max(0.4) }
}

/// All but the addresses and the tolerance of LODs, which are left as 0. `bounds` are those of what is opaque.
pub(super) fn view_record(scene: &Scene, frame: &FrameParams, bounds: Option<Bounds>) -> records::View {
    let environment = &scene.environment;
    let (eye, [right, up, ahead], half) = (frame.camera.eye, frame.camera.axes(), frame.half_extent());
    let [zenith, horizon, ground] = match environment.sky {
        Sky::Gradient { zenith, horizon, ground } => [zenith.0, horizon.0, ground.0],
        Sky::Pictures(_) | Sky::Panorama { .. } => [Vec3::ZERO; 3],
    };
    let (sky_turn, sky_intensity) = match (&environment.sky, environment.soft_boxes) {
        (Sky::Panorama { rotation, intensity, .. }, _) => (Vec2::from_angle(rotation.to_radians()), *intensity),
        (_, Some(SoftBoxes { right, intensity })) => (Vec2::new(right.x, -right.z).normalize_or(Vec2::X), intensity),
        _ => (Vec2::X, 1.0),
    };
    let is_orthographic = frame.camera.orthographic.is_some();
    let (nearest, farthest) = bounds.map_or((1.0, 2.0), |bounds| depth_range(bounds, frame.camera));
    let mut view = records::View {
        eye,
        ahead,
        apex: frame.apex(),
        corner: if is_orthographic { Vec3::ZERO } else { ahead } - right * half.x + up * half.y,
        per_column: right * (2.0 * half.x / frame.size.x as f32),
        per_row: -up * (2.0 * half.y / frame.size.y as f32),
        exposure: environment.exposure,
        fog: environment.fog.filter(|&distance| distance > 0.0).map_or(0.0, f32::recip),
        // Parallel rays would all see the same one.
        stars: if is_orthographic { 0.0 } else { environment.stars },
        ambient_above: environment.ambient_above.0,
        ambient_below: environment.ambient_below.0,
        nearest,
        farthest,
        zenith,
        horizon,
        ground,
        sky_turn,
        sky_intensity,
        samples: frame.samples,
        time: scene.time as f32,
        filter_width: filter_width(frame),
        sky_opacity: frame.sky_opacity(scene),
        premultiplies: frame.is_for_cells.into(),
        report: if frame.show == Show::Cost { records::View::COST_REPORT } else { records::View::NO_REPORT },
        ..Default::default()
    };
    submerge(&mut view, scene);
    set_inspection(&mut view, frame);
    view
}

fn set_inspection(view: &mut records::View, frame: &FrameParams) {
    let inspection = frame.inspection;
    view.tint = inspection.tint.map_or(records::View::NO_TINT, |tint| match tint {
        Tint::Clay => records::View::CLAY_TINT,
        Tint::Backfaces => records::View::BACKFACES_TINT,
        Tint::Uv => records::View::UV_TINT,
        Tint::Materials => records::View::MATERIALS_TINT,
    });
    view.edge_width = if inspection.has_edges { 1.0 } else { 0.0 };
    if let Some(section) = inspection.section {
        (view.section_normal, view.section_offset) = (section.normal, section.normal.dot(section.point - view.eye));
    }
    if let Some(grid) = inspection.grid {
        (view.grid_center, view.grid_radius, view.grid_spacing) = (grid.center - view.eye, grid.radius, grid.spacing);
        view.grid_crossing = grid.crossing - Vec2::new(view.eye.x, view.eye.z);
    }
}

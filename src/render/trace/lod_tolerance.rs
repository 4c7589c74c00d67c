//! How large a detail may be lost at each place: seen by the eye, and from wherever its rays start anew after a vista.
//!
//! A mirror needs no viewpoint, since the way through one is never shorter than the straight one.

use glam::{Affine3A, Vec3};

use super::view::filter_width;
use crate::render::shader::{FrameParams, records};
use crate::scene::{Bounds, Object, Scene, Shape, Show, Vista};

/// As many as the kernels take at once. Any more are merged with the nearest.
const MOST_VIEWPOINTS: usize = 4;

/// A sphere from which rays start.
#[derive(Clone, Copy)]
struct Viewpoint {
    center: Vec3,
    radius: f32,
    /// What may be lost within it, and how much more for each unit beyond.
    error: f32,
    tolerance: f32,
}

impl Viewpoint {
    fn error_in(self, bounds: Bounds) -> f32 {
        let distance = self.center.distance(self.center.max(bounds.min).min(bounds.max));
        self.error + self.tolerance * (distance - self.radius).max(0.0)
    }

    /// One that asks for as much detail as either does.
    fn merged(self, other: Self) -> Self {
        Self {
            center: self.center,
            radius: self.radius.max(self.center.distance(other.center) + other.radius),
            error: self.error.min(other.error),
            tolerance: self.tolerance.min(other.tolerance),
        }
    }

    /// Where an object's vista sends rays that come to it with this `error`, and spread by `tolerance`.
    fn behind(object: &Object, error: f32, tolerance: f32) -> Option<Self> {
        let sides = |transform: Affine3A| transform.matrix3.to_cols_array_2d().map(|axis| Vec3::from(axis).length());
        let viewpoint = match object.vista? {
            Vista::Mirror | Vista::Sky => return None,
            Vista::Miniature(center) => Self { center, radius: 0.0, error: 0.0, tolerance },
            Vista::Portal(exit) => {
                let mut scales = (Vec3::from(sides(exit)) / Vec3::from(sides(object.transform))).to_array();
                // That of its thickness means nothing.
                scales.sort_by(f32::total_cmp);
                // A mesh is stored at up to twice unit size, to one side of its origin.
                let reach = if matches!(object.shape, Shape::Mesh(_)) { 2.0 } else { 0.5 };
                let radius = reach * Vec3::from(sides(exit)).length();
                Self { center: exit.translation.into(), radius, error: error * scales[1], tolerance }
            }
            Vista::Screen(camera) => {
                let share = error / object.rough_bounds()?.size().length();
                let (error, tolerance) = match camera.orthographic {
                    Some(height) => (share * height, 0.0),
                    None => (0.0, share * camera.fov.to_radians()),
                };
                Self { center: camera.eye, radius: 0.0, error, tolerance }
            }
        };
        // This also takes a NaN to 0.
        Some(Self { error: viewpoint.error.max(0.0), tolerance: viewpoint.tolerance.max(0.0), ..viewpoint })
    }
}

pub(super) struct LodTolerance {
    eye: Viewpoint,
    others: Vec<Viewpoint>,
}

impl LodTolerance {
    /// For a frame that shows every triangle.
    pub const NONE: Self =
        Self { eye: Viewpoint { center: Vec3::ZERO, radius: 0.0, error: 0.0, tolerance: 0.0 }, others: Vec::new() };

    /// A pixel and a half. The views that show how a mesh itself is made use no LODs.
    pub fn new(scene: &Scene, frame: &FrameParams) -> Self {
        if frame.show != Show::Cost && (!frame.sees_through() || frame.inspection.has_edges) {
            return Self::NONE;
        }
        let tolerance = 1.5 * (2.0 * frame.half_extent() / frame.size.as_vec2()).min_element() * filter_width(frame);
        let eye = Viewpoint { center: frame.camera.eye, radius: 0.0, error: tolerance * frame.apex(), tolerance };

        let grouped = scene.groups.iter().flat_map(|group| group.0.vistas.iter().map(|&index| &group.0.objects[index]));
        let sends_elsewhere =
            |object: &&Object| object.is_visible && !matches!(object.vista, None | Some(Vista::Mirror | Vista::Sky));
        let entrances: Vec<_> = grouped.chain(&scene.objects).filter(sends_elsewhere).collect();
        // A ray may reach any of them through the nearest.
        let errors = entrances.iter().filter_map(|object| Some(eye.error_in(object.rough_bounds()?)));
        let error = errors.fold(f32::MAX, f32::min);

        let mut others = Vec::<Viewpoint>::new();
        for new in entrances.into_iter().filter_map(|object| Viewpoint::behind(object, error, tolerance)) {
            let gap = |known: &Viewpoint| known.center.distance(new.center) - known.radius - new.radius;
            let is_full = others.len() == MOST_VIEWPOINTS;
            match others.iter_mut().min_by(|a, b| gap(a).total_cmp(&gap(b))) {
                Some(nearest) if is_full || gap(nearest) <= 0.0 => *nearest = nearest.merged(new),
                _ => others.push(new),
            }
        }
        Self { eye, others }
    }

    pub fn has_viewpoints(&self) -> bool {
        !self.others.is_empty()
    }

    /// The size of a detail that cannot be made out anywhere in a box.
    pub fn error_in(&self, bounds: Bounds) -> f32 {
        self.others.iter().map(|other| other.error_in(bounds)).fold(self.eye.error_in(bounds), f32::min)
    }

    pub fn write_to(&self, view: &mut records::View) {
        let each = |field: &dyn Fn(Viewpoint) -> f32| -> [f32; MOST_VIEWPOINTS] {
            std::array::from_fn(|index| field(*self.others.get(index).unwrap_or(&self.eye)))
        };
        view.lod_tolerance = self.eye.tolerance;
        view.viewpoints = [0, 1, 2].map(|axis| each(&|viewpoint| viewpoint.center[axis]));
        view.viewpoint_radii = each(&|viewpoint| viewpoint.radius);
        view.viewpoint_errors = each(&|viewpoint| viewpoint.error);
        view.viewpoint_tolerances = each(&|viewpoint| viewpoint.tolerance);
    }
}

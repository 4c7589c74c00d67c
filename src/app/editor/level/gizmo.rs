//! The three tools: where their handles are, and what a drag or a key comes to.

use glam::{DVec3, Vec2, Vec3};

use super::changes::{Change, Sizing};
use super::projection::Projection;
use super::subject::Subject;
use super::things::Thing;

/// A handle's distance from the middle, in rows of cells: at the least, and at the most.
const REACH: [f32; 2] = [3.0, 7.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    Rotate,
    Resize,
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub size: f64,
    pub is_on: bool,
}

impl Grid {
    pub fn for_player(height: f32) -> Self {
        Self { size: f64::from(height / 3.2).log2().round().exp2(), is_on: true }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { size: (self.size * factor).clamp(1.0 / 256.0, 4096.0), is_on: true }
    }

    /// With the grid off, a step is the power of ten that is just too small to see.
    fn step(self, thing: &Thing, projection: &Projection) -> f64 {
        match self.is_on {
            _ if thing.is_flat => 1.0,
            true => self.size,
            false => 10_f64.powf(f64::from(projection.row_at(thing.center()) / 4.0).log10().floor()),
        }
    }

    fn degrees(self) -> f64 {
        if self.is_on { 15.0 } else { 1.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Handle {
    pub pixel: Vec2,
    /// With its direction. The one in the middle has none, and moves the thing across a plane.
    pub axis: Option<(usize, Vec3)>,
}

/// A mouse button that is down.
pub struct Drag {
    pub start: Vec2,
    pub last: Vec2,
    pub has_moved: bool,
    /// With what it acts on, as that was.
    pub handle: Option<(Handle, Subject)>,
}

fn snapped(length: f32, step: f64) -> f64 {
    (f64::from(length) / step).round() * step
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Move, Self::Rotate, Self::Resize];

    pub fn name(self) -> &'static str {
        ["move", "rotate", "resize"][self as usize]
    }

    pub fn key(self) -> &'static str {
        ["m", "r", "z"][self as usize]
    }

    pub fn handles(self, thing: &Thing, projection: &Projection) -> Vec<Handle> {
        let Some(middle) = projection.pixel_of(thing) else { return Vec::new() };
        let (center, row) = (thing.center(), projection.row_at(thing.center()));
        let reach = REACH.map(|rows| {
            rows * projection.layout.pixels_a_cell().y
                * (projection.layout.screen.cells.y as f32 / 24.0).sqrt().max(1.0)
        });
        let toward = |direction: Vec3| {
            projection
                .project(center + direction * row)
                .map(|pixel| (pixel - middle) / projection.layout.pixels_a_cell().y)
        };
        let handle = |axis: usize, direction: Vec3, along: Vec3, rows: f32| {
            // One that points at the eye could not be dragged.
            let way = toward(along).filter(|way| way.length() > 0.2)?;
            let length = (way.length() * rows * projection.layout.pixels_a_cell().y).clamp(reach[0], reach[1]);
            Some(Handle { pixel: middle + way.normalize() * length, axis: Some((axis, direction)) })
        };
        let of_axis = |axis: usize| match (self, Vec3::AXES[axis]) {
            _ if thing.is_flat => [None; 2],
            (Self::Move, direction) => [handle(axis, direction, direction, 0.0), None],
            (Self::Rotate, direction) => {
                let along = [1, 2].map(|other| Vec3::AXES[(axis + other) % 3]);
                let is_edge_on = direction.dot(projection.ray(middle)).abs() < 0.05;
                [
                    handle(axis, direction, (along[0] - along[1] * 0.5).normalize(), REACH[1]).filter(|_| !is_edge_on),
                    None,
                ]
            }
            (Self::Resize, direction) => [1.0, -1.0].map(|side| {
                let outward = thing.rotation.as_quat() * direction * side;
                handle(axis, outward, outward, thing.extent_along(outward.as_dvec3()) as f32 / 2.0 / row)
            }),
        };
        let mut handles: Vec<Handle> = Vec::new();
        for mut handle in (0..3).flat_map(of_axis).flatten() {
            // Two axes may run the same way on the screen.
            let cell = projection.layout.pixels_a_cell();
            if handles.iter().any(|other| (other.pixel - handle.pixel).abs().cmplt(cell * Vec2::new(2.0, 1.0)).all()) {
                handle.pixel += (handle.pixel - middle).normalize_or_zero() * 2.0 * cell.y;
            }
            handles.push(handle);
        }
        [handles, vec![Handle { pixel: middle, axis: None }]].concat()
    }

    /// What it comes to when a handle is dragged between two pixels.
    pub fn drag(
        self,
        thing: &Thing,
        handle: Handle,
        ends: [Vec2; 2],
        projection: &Projection,
        grid: Grid,
    ) -> Option<Change> {
        let (center, step) = (thing.center(), grid.step(thing, projection));
        let shift = |by: Vec3| Change::Shift(by.to_array().map(|length| snapped(length, step)).into());
        let Some((axis, direction)) = handle.axis else {
            if thing.is_flat {
                return Some(shift(((ends[1] - ends[0]) / projection.view.zoom as f32).extend(0.0)));
            }
            // Across the floor, unless that is seen nearly edge on.
            let facing = (projection.ray(ends[0]) * (Vec3::ONE + 3.0 * projection.up.to_level(Vec3::Y))).abs();
            let [from, to] = ends.map(|pixel| projection.on_plane(pixel, center, Vec3::AXES[facing.max_position()]));
            return Some(shift(to? - from?));
        };
        if self == Self::Rotate {
            let [from, to] =
                ends.map(|pixel| projection.on_plane(pixel, center, direction).map(|point| point - center));
            let degrees = from?.cross(to?).dot(direction).atan2(from?.dot(to?)).to_degrees();
            return Some(Change::Turn { axis, degrees: snapped(degrees, grid.degrees()) });
        }
        // On the plane through the axis that best faces the eye.
        let normal = projection.line_of_sight(center).reject_from(direction).try_normalize()?;
        let [from, to] = ends.map(|pixel| projection.on_plane(pixel, center, normal));
        let by = (to? - from?).dot(direction);
        Some(match (self, Sizing::of(thing)) {
            (Self::Move, _) => shift(direction * by),
            (_, Sizing::PerAxis) => Change::Stretch { axis, outward: direction.as_dvec3(), by: snapped(by, step) },
            _ => Change::Scale(f64::from(by / projection.row_at(center) / REACH[0]).exp2()),
        })
    }

    /// What a key comes to. `way` is along the `key_axes`.
    pub fn nudge(self, thing: &Thing, way: Vec3, key_axes: [DVec3; 3], projection: &Projection, grid: Grid) -> Change {
        let key_axes = if thing.is_flat { [DVec3::X, DVec3::NEG_Y, DVec3::ZERO] } else { key_axes };
        let (index, sign, step) =
            (way.abs().max_position(), f64::from(way.element_sum()), grid.step(thing, projection));
        match self {
            Self::Move => Change::Shift(key_axes[index] * sign * step),
            Self::Rotate if thing.is_flat => Change::Turn { axis: 2, degrees: 180.0 },
            Self::Rotate => {
                // Left and right turn it about the third axis, and the others tip it.
                let handedness = key_axes[0].cross(key_axes[1]).dot(key_axes[2]);
                let about = -key_axes[[2, 0, 1][index]] * handedness;
                Change::Turn { axis: about.abs().max_position(), degrees: about.element_sum() * sign * grid.degrees() }
            }
            Self::Resize if Sizing::of(thing) == Sizing::PerAxis => {
                let own = thing.rotation.inverse() * key_axes[index];
                let axis = own.abs().max_position();
                Change::Stretch {
                    axis,
                    outward: thing.rotation * DVec3::AXES[axis] * own[axis].signum(),
                    by: sign * step,
                }
            }
            Self::Resize => Change::Scale(if grid.is_on { 1.25_f64 } else { 1.02 }.powf(sign)),
        }
    }
}

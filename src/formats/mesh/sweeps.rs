//! Shapes that are made from a curve: a cross-section swept along it, or the curve turned about an axis.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3, Vec3};

use super::grid::add_grid;
use super::polygon::triangulate;
use crate::level::geometry::{Curve, Station};
use crate::scene::{Mesh, MeshBuilder, Vertex};

/// The sides of a lathe, and the turn between two stations of a curve: as fine as a patch.
const SIDES: usize = 128;
const TURN: f64 = TAU / SIDES as f64;
/// A tube is thin, so it does with fewer.
const TUBE_SIDES: usize = 48;
/// The cosine of the most that a profile may turn at a corner that is shaded smoothly.
const CREASE: f64 = 0.87;
/// A cross-section is kept upright, unless the sine of the curve's slope passes this somewhere.
const STEEPEST: f64 = 0.98;

/// A closed cross-section.
pub(in crate::formats) struct Profile {
    /// Anticlockwise.
    corners: Vec<DVec2>,
    /// Round it and back to the start: a place, its normal, and the distance so far. A crease has two.
    ring: Vec<(DVec2, DVec2, f64)>,
}

impl Profile {
    pub const MOST_CORNERS: usize = 1024;

    pub fn circle(radius: f64) -> Option<Self> {
        Self::new(
            (0..TUBE_SIDES).map(|side| DVec2::from_angle(TAU * side as f64 / TUBE_SIDES as f64) * radius).collect(),
        )
    }

    /// None if it has no area.
    pub fn new(mut corners: Vec<DVec2>) -> Option<Self> {
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        let (count, around) = (corners.len(), corners.iter().zip(corners.iter().cycle().skip(1)));
        match around.map(|(from, to)| from.perp_dot(*to)).sum() {
            0.0 => return None,
            ..0.0 => corners.reverse(),
            _ => {}
        }
        let side = |index: usize| corners[(index + 1) % count] - corners[index % count];
        let (mut ring, mut distance) = (Vec::new(), 0.0);
        for index in 0..=count {
            let [before, after] = [index + count - 1, index].map(|it| -side(it).perp().normalize_or_zero());
            let normals = if before.dot(after) > CREASE { vec![before + after] } else { vec![before, after] };
            ring.extend(normals.into_iter().map(|normal| (corners[index % count], normal, distance)));
            distance += side(index).length();
        }
        Some(Self { corners, ring })
    }
}

/// Where a cross-section is.
#[derive(Clone, Copy)]
struct Frame {
    station: Station,
    /// Where its corners go: its X and Y, sheared at a mitre.
    axes: [DVec3; 2],
    /// The same two, at right angles to the tangent.
    normals: [DVec3; 2],
}

impl Frame {
    fn place(&self, corner: DVec2) -> Vec3 {
        (self.station.point + self.axes[0] * corner.x + self.axes[1] * corner.y).as_vec3()
    }
}

/// Upright frames; or on a steep curve, those that turn least.
fn frames(stations: &[Station], up: DVec3, is_closed: bool) -> Vec<Frame> {
    let is_steep = stations.iter().any(|station| station.tangent.dot(up).abs() > STEEPEST);
    let (first, last) = (stations[0].tangent, stations[stations.len() - 1]);
    let start = first.cross(up).try_normalize().unwrap_or(DVec3::X);
    let mut carried = (first, start);
    let mut right_at = |tangent: DVec3| {
        carried = (tangent, DQuat::from_rotation_arc(carried.0, tangent) * carried.1);
        if is_steep { carried.1 } else { tangent.cross(up).normalize() }
    };
    let rights: Vec<_> = stations.iter().map(|station| right_at(station.tangent)).collect();
    // A closed curve spreads out the twist by which its ends would differ.
    let back = right_at(first);
    let twist = if is_closed { back.cross(start).dot(first).atan2(back.dot(start)) / last.distance } else { 0.0 };
    let frame = |(&station, right): (&Station, DVec3)| {
        let right = right.rotate_axis(station.tangent, twist * station.distance);
        let axes = [right, right.cross(station.tangent)];
        Frame { station, axes, normals: axes }
    };
    let mut frames: Vec<_> = stations.iter().zip(rights).map(frame).collect();
    for (before, after) in (1..frames.len()).map(|it| (it - 1, it)).chain(is_closed.then_some((frames.len() - 1, 0))) {
        let [one, other] = [before, after].map(|index| frames[index].station);
        if one.point == other.point || after == 0 {
            let across = one.tangent + other.tangent;
            let mitred = |axis: DVec3| axis - one.tangent * axis.dot(across) / one.tangent.dot(across).max(0.1);
            frames[before].axes = frames[before].axes.map(mitred);
            (frames[after].axes, frames[after].station.point) = (frames[before].axes, one.point);
        }
    }
    frames
}

/// The stations of each level step. It is as high as the higher of its ends.
fn steps_of(curve: &Curve, count: usize, up: DVec3) -> Vec<Vec<Station>> {
    let (all, tread) = (curve.stations(TURN), curve.length() / count as f64);
    let step = |index: usize| {
        let [from, to] = [index, index + 1].map(|it| tread * it as f64);
        let ends = [from, to.min(curve.length() * (1.0 - 1e-12))].map(|distance| curve.at(distance));
        let height = ends[0].point.dot(up).max(ends[1].point.dot(up));
        let between = all[all.partition_point(|it| it.distance <= from)..].iter().take_while(|it| it.distance < to);
        let level = |station: &Station| Station {
            point: station.point + up * (height - station.point.dot(up)),
            tangent: station.tangent.reject_from(up).normalize_or(up.any_orthonormal_vector()),
            ..*station
        };
        [&ends[0]].into_iter().chain(between).chain([&ends[1]]).map(level).collect()
    };
    (0..count).map(step).collect()
}

pub(in crate::formats) struct Sweep<'a> {
    pub curve: &'a Curve,
    pub profile: Profile,
    pub steps: Option<usize>,
    pub up: DVec3,
    /// The texture repeats every so many units, or else covers it once.
    pub tile: Option<f64>,
}

impl Sweep<'_> {
    /// The most that it has.
    pub fn triangle_count(&self) -> usize {
        2 * self.profile.ring.len() * (self.curve.stations(TURN).len() + 2 * self.steps.unwrap_or(1))
    }

    pub fn mesh(&self) -> Mesh {
        let (mut builder, ring) = (Mesh::builder(), &self.profile.ring);
        let repeat = self.tile.map_or(DVec2::new(self.curve.length(), ring[ring.len() - 1].2), DVec2::splat);
        let is_closed = self.curve.is_closed && self.steps.is_none();
        let runs = self.steps.map_or_else(|| vec![self.curve.stations(TURN)], |it| steps_of(self.curve, it, self.up));
        for frames in runs.iter().map(|stations| frames(stations, self.up, is_closed)) {
            add_grid(&mut builder, [frames.len(), ring.len()], |row, column| {
                let (frame, (corner, normal, around)) = (&frames[row], ring[column]);
                Vertex::new(frame.place(corner))
                    .with_normal((frame.normals[0] * normal.x + frame.normals[1] * normal.y).as_vec3())
                    .with_uv((DVec2::new(frame.station.distance, -around) / repeat).as_vec2())
            });
            if !is_closed {
                self.add_cap(&mut builder, &frames[0], [0, 1, 2]);
                self.add_cap(&mut builder, &frames[frames.len() - 1], [2, 1, 0]);
            }
        }
        builder.build()
    }

    fn add_cap(&self, builder: &mut MeshBuilder, frame: &Frame, order: [usize; 3]) {
        let (corners, repeat) = (&self.profile.corners, DVec2::new(1.0, -1.0) * self.tile.unwrap_or(1.0));
        let vertex = |&corner: &DVec2| Vertex::new(frame.place(corner)).with_uv((corner / repeat).as_vec2());
        let indices: Vec<_> = corners.iter().map(|corner| builder.add_vertex(vertex(corner))).collect();
        let flat: Vec<_> = corners.iter().map(|corner| corner.extend(0.0).as_vec3()).collect();
        triangulate(&flat, |triangle| builder.add_triangle(order.map(|corner| indices[triangle[corner]])));
    }
}

pub(in crate::formats) fn lathe_triangle_count(outline: &Curve) -> usize {
    2 * SIDES * outline.stations(TURN).len()
}

/// Turns a curve in the XY plane about Y. A texture goes round it a whole number of times.
pub(in crate::formats) fn lathe(outline: &Curve, tile: Option<f64>) -> Mesh {
    let mut stations = outline.stations(TURN);
    let is_sealed =
        outline.is_closed || [&stations[0], &stations[stations.len() - 1]].iter().all(|end| end.point.x == 0.0);
    let mut builder = if is_sealed { Mesh::builder() } else { Mesh::builder().thin() };
    // From the top down, its outside is the front.
    let rise: f64 = stations.array_windows().map(|[a, b]| (a.point.x + b.point.x) * (b.point.y - a.point.y)).sum();
    if rise > 0.0 {
        stations.reverse();
        stations.iter_mut().for_each(|it| (it.tangent, it.distance) = (-it.tangent, outline.length() - it.distance));
    }
    let widest = stations.iter().map(|station| station.point.x.abs()).fold(0.0, f64::max);
    let repeats = tile.map_or(1.0, |tile| (TAU * widest / tile).round().max(1.0));
    add_grid(&mut builder, [stations.len(), SIDES + 1], |row, side| {
        let (Station { point, tangent, distance, .. }, (sine, cosine)) =
            (stations[row], (TURN * (side % SIDES) as f64).sin_cos());
        let turned = |radius: f64, height: f64| DVec3::new(radius * sine, height, radius * cosine).as_vec3() + 0.0;
        let uv = DVec2::new(repeats * side as f64 / SIDES as f64, distance / tile.unwrap_or(outline.length()));
        Vertex::new(turned(point.x, point.y)).with_normal(turned(-tangent.y, tangent.x)).with_uv(uv.as_vec2())
    });
    builder.build()
}

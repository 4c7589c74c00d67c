//! Tessellates Bezier patches, with exact normals.
//!
//! How finely an edge is divided depends on its own three control points alone, and it is evaluated alike from either end.
//! So neighbours agree on it to the last bit, whatever their insides need.

use std::ops::{Add, Mul};

use glam::{DVec2, DVec3};

use super::grid::add_grid;
use crate::level::geometry::{ControlPoint, Patch};
use crate::scene::{MeshBuilder, Vertex};

type Piece = [[ControlPoint; 3]; 3];

fn quadratic<T: Add<Output = T> + Mul<f64, Output = T>>([a, b, c]: [T; 3], t: f64) -> T {
    let s = 1.0 - t;
    (a * (s * s) + c * (t * t)) + b * (2.0 * s * t)
}

fn slope([a, b, c]: [DVec3; 3], t: f64) -> DVec3 {
    (b - a).lerp(c - b, t)
}

/// A power of two. A right angle gets 32, and then strays from the curve by 1/5,000 of its length.
fn divisions(bend: f64) -> usize {
    ((40.0 * bend).max(12.0 * bend.sqrt()).ceil() as usize).clamp(1, 64).next_power_of_two()
}

/// From 0 for a line that is followed evenly, to 1 for a hairpin.
fn bend_of([a, b, c]: [DVec3; 3]) -> f64 {
    (a + c - 2.0 * b).length() / (a.distance(b) + c.distance(b)).max(f64::MIN_POSITIVE)
}

fn transposed<T: Copy>(rows: [[T; 3]; 3]) -> [[T; 3]; 3] {
    [0, 1, 2].map(|column| rows.map(|row| row[column]))
}

/// The divisions of a piece along its rows and down its columns.
fn divisions_of(piece: &Piece) -> [usize; 2] {
    let positions = piece.map(|row| row.map(|point| point.position));
    let uvs = piece.map(|row| row.map(|point| point.uv.extend(0.0)));
    // A saddle has straight rows and columns, but its diagonals bend.
    let [[a, _, b], _, [c, _, d]] = positions;
    let normal = (d - a).cross(c - b).normalize_or_zero();
    let twist = (a + d - b - c).dot(normal).abs() / (a.distance(d) + b.distance(c)).max(f64::MIN_POSITIVE);
    let most = |lines: [[DVec3; 3]; 3], uvs: [[DVec3; 3]; 3]| {
        divisions(lines.map(bend_of).into_iter().chain(uvs.map(|line| bend_of(line) / 4.0)).fold(twist, f64::max))
    };
    [most(positions, uvs), most(transposed(positions), transposed(uvs))]
}

/// The most that [`tessellate`] makes.
pub(in crate::formats) fn triangle_count(patch: &Patch) -> usize {
    patch.pieces().map(|piece| 2 * divisions_of(&piece).iter().product::<usize>()).sum()
}

pub(super) fn tessellate(patch: &Patch, builder: &mut MeshBuilder) {
    for piece in patch.pieces() {
        let ([across, down], rows) = (divisions_of(&piece), piece.map(|row| row.map(|point| point.position)));
        let (columns, uvs) = (transposed(rows), piece.map(|row| row.map(|point| point.uv)));
        // On an edge, the extra vertices collapse onto those that it has by itself.
        let on_edge = |lines: [[DVec3; 3]; 3], t: f64, other: f64| match other {
            0.0 | 1.0 => {
                let count = divisions(bend_of(lines[2 * other as usize])) as f64;
                (t * count).round() / count
            }
            _ => t,
        };
        let normal = |at: DVec2| {
            let downward = slope(rows.map(|row| quadratic(row, at.x)), at.y);
            let along = slope(columns.map(|column| quadratic(column, at.y)), at.x);
            Some(downward.cross(along)).filter(|it| it.length() > 1e-9 * (downward + along).length_squared())
        };
        add_grid(builder, [down + 1, across + 1], |row, column| {
            let (u, v) = (column as f64 / across as f64, row as f64 / down as f64);
            let at = DVec2::new(on_edge(rows, u, v), on_edge(columns, v, u));
            // At a pole, each triangle has the normal from just inside it.
            let normal = normal(at).or_else(|| normal(DVec2::new(u, v).lerp(DVec2::splat(0.5), 1e-3)));
            Vertex::new(quadratic(rows.map(|row| quadratic(row, at.x)), at.y).as_vec3())
                .with_normal(normal.unwrap_or_default().normalize_or_zero().as_vec3())
                .with_uv(quadratic(uvs.map(|row| quadratic(row, at.x)), at.y).as_vec2())
        });
    }
}

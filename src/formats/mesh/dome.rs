//! A paraboloid hill, as triangles.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::scene::{Bounds, Mesh, Vertex};

const RINGS: u32 = 12;
const SPOKES: u32 = 40;

/// The dome that fills the box from -0.5 to 0.5, open underneath, and cut off where X or Z leaves `within`.
/// A texture lies on it as on the top of the box.
pub(in crate::formats) fn dome(within: Option<Bounds>) -> Mesh {
    static WHOLE: LazyLock<Mesh> = LazyLock::new(|| build(Vec2::NEG_ONE, Vec2::ONE));
    match within.map(|within| (within.min.xz(), within.max.xz())) {
        Some((min, max)) if min.max_element() > -0.5 || max.min_element() < 0.5 => build(min, max),
        _ => WHOLE.clone(),
    }
}

fn build(min: Vec2, max: Vec2) -> Mesh {
    let mut builder = Mesh::builder();
    let point = |ring: u32, spoke: u32| {
        Vec2::from_angle(TAU * (spoke % SPOKES) as f32 / SPOKES as f32) * 0.5 * ring as f32 / RINGS as f32
    };
    let sides = [(Vec2::X, max.x), (Vec2::Y, max.y), (Vec2::NEG_X, -min.x), (Vec2::NEG_Y, -min.y)];
    for (ring, spoke) in (0..RINGS).flat_map(|ring| (0..SPOKES).map(move |spoke| (ring, spoke))) {
        let mut patch = vec![point(ring, spoke), point(ring + 1, spoke), point(ring + 1, spoke + 1)];
        if ring > 0 {
            patch.push(point(ring, spoke + 1));
        }
        let patch = sides.iter().fold(patch, |patch, &(normal, limit)| clipped(&patch, normal, limit));
        let corners: Vec<_> = patch.into_iter().map(|at| builder.add_vertex(vertex(at))).collect();
        for last in 2..corners.len() {
            builder.add_triangle([corners[0], corners[last - 1], corners[last]]);
        }
    }
    builder.build()
}

fn vertex(at: Vec2) -> Vertex {
    let position = Vec3::new(at.x, 0.5 - 4.0 * at.length_squared(), at.y);
    Vertex::new(position).with_normal(Vec3::new(8.0 * at.x, 1.0, 8.0 * at.y)).with_uv(at + 0.5)
}

/// The part of a convex polygon where `normal · point` is at most `limit`.
fn clipped(polygon: &[Vec2], normal: Vec2, limit: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (before, after) = (from.dot(normal) - limit, to.dot(normal) - limit);
        if before <= 0.0 {
            kept.push(from);
        }
        if before * after < 0.0 {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}

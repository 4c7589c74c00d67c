//! Convex hulls of a few points.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::contact;
use rapier3d::prelude::SharedShape;

use crate::scene::{Bounds, Mesh, Vertex};

/// The axes, and a Fibonacci spiral over the sphere.
static DIRECTIONS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    const SPIRAL: u8 = 32;
    let on_spiral = |index: f32| {
        let (y, (z, x)) =
            (1.0 - (2.0 * index + 1.0) / f32::from(SPIRAL), (index * PI * (3.0 - 5_f32.sqrt())).sin_cos());
        (Vec3::new(x, 0.0, z) * (1.0 - y * y).sqrt()).with_y(y)
    };
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain((0..SPIRAL).map(f32::from).map(on_spiral)).collect()
});

/// Of all the points that it was given, the farthest in each of the directions.
#[derive(Clone, Debug, Default)]
pub(super) struct Hull(Vec<Vec3>);

impl Hull {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.0.iter().copied()
    }

    pub fn add(&mut self, point: Vec3) {
        if !point.is_finite() {
            return;
        }
        self.0.resize(DIRECTIONS.len(), point);
        for (farthest, &direction) in self.0.iter_mut().zip(&*DIRECTIONS) {
            if (point - *farthest).dot(direction) > 0.0 {
                *farthest = point;
            }
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        other.points().for_each(|point| self.add(point));
    }

    pub fn center(&self) -> Vec3 {
        Bounds::around(self.points()).map_or(Vec3::ZERO, Bounds::center)
    }

    /// To its farthest point.
    pub fn reach_from(&self, from: Vec3) -> f32 {
        self.points().map(|point| point.distance(from)).fold(0.0, f32::max)
    }

    /// To its nearest point or its centre, which is enough to tell which of several is nearest.
    pub fn distance_from(&self, from: Vec3) -> f32 {
        self.points().map(|point| point.distance(from)).fold(self.center().distance(from), f32::min)
    }

    pub fn extent_along(&self, direction: Vec3) -> f32 {
        let farthest = |direction: Vec3| self.points().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
        farthest(direction) + farthest(-direction)
    }

    /// Gives a flat one, such as an ear's, a volume.
    pub fn thicken(&mut self, radius: f32) {
        let center = self.center();
        DIRECTIONS.iter().for_each(|&direction| self.add(center + direction * radius));
    }

    fn shape(&self) -> Option<SharedShape> {
        SharedShape::convex_hull(&self.0)
    }

    pub fn volume(&self) -> f32 {
        self.shape().map_or(0.0, |shape| shape.mass_properties(1.0).mass())
    }

    /// Flattens both where they meet, until there is a `gap` between them.
    pub fn part_from(&mut self, other: &mut Self, gap: f32) {
        if self.center().distance(other.center()) > self.reach_from(self.center()) + other.reach_from(other.center()) {
            return;
        }
        let Some((own, others)) = self.shape().zip(other.shape()) else { return };
        let Ok(Some(touch)) = contact(&Pose::IDENTITY, &*own, &Pose::IDENTITY, &*others, gap) else { return };
        let middle = touch.point1.midpoint(touch.point2);
        self.flatten(middle - touch.normal1 * gap / 2.0, touch.normal1);
        other.flatten(middle + touch.normal1 * gap / 2.0, -touch.normal1);
    }

    /// Presses it against a plane, but leaves it at least half as thick.
    fn flatten(&mut self, on_plane: Vec3, outward: Vec3) {
        let level = on_plane.dot(outward).max(self.center().dot(outward));
        for point in &mut self.0 {
            *point -= outward * (point.dot(outward) - level).max(0.0);
        }
    }

    /// With `origin` at its origin.
    pub fn mesh(&self, origin: Vec3) -> Option<Mesh> {
        let (points, triangles) = self.shape()?.as_convex_polyhedron()?.to_trimesh();
        let mut builder = Mesh::builder();
        for point in points {
            builder.add_vertex(Vertex::new(point - origin));
        }
        triangles.into_iter().for_each(|corners| builder.add_triangle(corners));
        Some(builder.build())
    }
}

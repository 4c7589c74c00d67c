//! A body's shape as triangles, for finding how much of it is in a liquid.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::{Ball, SharedShape};

use super::colliders::BodyShape;

const SPOKES: u32 = 12;
const RINGS: u32 = 8;

impl BodyShape {
    /// Those of each of its parts, from its centre of mass, once it has been turned.
    pub fn triangles(&self, rotation: Quat) -> impl Iterator<Item = Vec<[Vec3; 3]>> {
        let surfaces = self.surfaces.get_or_init(|| self.parts.iter().map(|(_, shape)| surface_of(shape)).collect());
        self.parts.iter().zip(surfaces).map(move |((pose, shape), surface)| {
            let offset = rotation * (pose.translation - self.center_of_mass());
            // A ball's facets stay as they are, or it would come to rest on one.
            let turn =
                if shape.as_ball().is_some() { Mat3::IDENTITY } else { Mat3::from_quat(rotation * pose.rotation) };
            surface.iter().map(|corners| corners.map(|corner| turn * corner + offset)).collect()
        })
    }

    /// Its inertia tensor for each kilogram, once it has been turned.
    pub fn inertia(&self, rotation: Quat) -> Mat3 {
        let turn = Mat3::from_quat(rotation);
        turn * self.unit_mass.reconstruct_inertia_matrix() * turn.transpose() / self.volume()
    }
}

fn surface_of(shape: &SharedShape) -> Vec<[Vec3; 3]> {
    let triangles = |(points, indices): (Vec<Vec3>, Vec<[u32; 3]>)| -> Vec<[Vec3; 3]> {
        indices.into_iter().map(|corners| corners.map(|corner| points[corner as usize])).collect()
    };
    if let Some(ball) = shape.as_ball() {
        // It is enlarged to the ball's volume.
        let facets = triangles(Ball::new(1.0).to_trimesh(SPOKES, RINGS));
        let volume: f32 = facets.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        let radius = ball.radius * (4.0 / 3.0 * PI / volume).cbrt();
        return facets.into_iter().map(|corners| corners.map(|corner| corner * radius)).collect();
    }
    let of_cuboid = shape.as_cuboid().map(|cuboid| cuboid.to_trimesh());
    let of_capsule = || Some(shape.as_capsule()?.to_trimesh(SPOKES, RINGS));
    triangles(
        of_cuboid.or_else(|| Some(shape.as_convex_polyhedron()?.to_trimesh())).or_else(of_capsule).unwrap_or_default(),
    )
}

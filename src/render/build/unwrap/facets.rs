//! The surfaces that get texels, as triangles in the world.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Vec2, Vec3};

use crate::scene::{Bounds, MeshData, Object, Shape, thickened};

/// A triangle whose corners run anticlockwise seen from the side that is lit.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [Vec3; 3],
    /// Zero where it is flat.
    pub normals: [Vec3; 3],
    /// Whether it only stands for a curved surface, which is a little way off.
    pub is_approximate: bool,
    pub is_back: bool,
}

impl Facet {
    fn flat(corners: [Vec3; 3]) -> Self {
        Self { corners, normals: [Vec3::ZERO; 3], is_approximate: false, is_back: false }
    }

    fn reversed(self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.corners, self.normals);
        Self { corners: [a, c, b], normals: [x, z, y], ..self }
    }
}

/// An object, and whether it is lit on its back or inside too.
pub(super) struct Surface<'a> {
    pub object: &'a Object,
    pub is_two_sided: bool,
}

impl Surface<'_> {
    /// A sphere's are within a twentieth of `tolerance` of it.
    pub fn facets(&self, tolerance: f32, mut take: impl FnMut(Facet)) {
        let transform = thickened(self.object.transform);
        let (for_normals, is_mirrored) =
            (Mat3::from(transform.matrix3).inverse().transpose(), transform.matrix3.determinant() < 0.0);
        let mut place = |facet: Facet| {
            let corners = facet.corners.map(|corner| transform.transform_point3(corner));
            let facet = Facet {
                corners,
                normals: facet.normals.map(|normal| (for_normals * normal).normalize_or_zero()),
                ..facet
            };
            if corners.iter().all(|corner| corner.is_finite()) {
                take(if is_mirrored { facet.reversed() } else { facet });
                if self.is_two_sided {
                    take(Facet { is_back: true, ..if is_mirrored { facet } else { facet.reversed() } });
                }
            }
        };
        match &self.object.shape {
            Shape::Box => frustum(Vec2::ONE, &mut place),
            Shape::Frustum { top } => frustum(top.max(Vec2::ZERO), &mut place),
            Shape::Disc => disc(&mut place),
            Shape::Sphere => {
                let radius = self.object.rough_bounds().map_or(0.0, |bounds| bounds.size().max_element() / 2.0);
                sphere(((8.0 * (radius / tolerance).sqrt()) as u32).clamp(16, 512), &mut place);
            }
            Shape::Mesh(mesh) => {
                for &corners in &mesh.0.triangles {
                    let normals = corners.map(|corner| mesh.0.vertices.get(corner).normal);
                    let normals = if normals.contains(&Vec3::ZERO) { [Vec3::ZERO; 3] } else { normals };
                    place(Facet { normals, ..Facet::flat(mesh.0.positions_of(corners)) });
                }
            }
        }
    }
}

fn frustum(top: Vec2, take: &mut impl FnMut(Facet)) {
    let corners = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }.corners();
    let corners = corners.map(|corner| if corner.y > 0.0 { corner * Vec3::new(top.x, 1.0, top.y) } else { corner });
    for face in [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]] {
        let [a, b, c, d] = face.map(|index| corners[index]);
        take(Facet::flat([a, b, c]));
        take(Facet::flat([a, c, d]));
    }
}

/// A polygon round it.
fn disc(take: &mut impl FnMut(Facet)) {
    const SIDES: u8 = 32;
    let rim = |index: u8| {
        let (x, z) = (TAU * f32::from(index) / f32::from(SIDES)).sin_cos();
        Vec3::new(x, 0.0, z) * 0.5 / (PI / f32::from(SIDES)).cos()
    };
    (0..SIDES).for_each(|index| take(Facet::flat([Vec3::ZERO, rim(index), rim(index + 1)])));
}

/// They lie just outside it, so that no site is within.
fn sphere(rings: u32, take: &mut impl FnMut(Facet)) {
    let step = PI / rings as f32;
    let normal = |ring: u32, spoke: u32| {
        let ((across, y), (x, z)) = ((step * ring as f32).sin_cos(), (step * spoke as f32).sin_cos());
        Vec3::new(x * across, y, z * across)
    };
    for (ring, spoke) in (0..rings).flat_map(|ring| (0..2 * rings).map(move |spoke| (ring, spoke))) {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(down, along)| normal(ring + down, spoke + along));
        for normals in [[a, b, c], [a, c, d]] {
            take(Facet {
                corners: normals.map(|normal| normal * 0.5 / (0.75 * step).cos()),
                normals,
                is_approximate: true,
                is_back: false,
            });
        }
    }
}

/// Whether a mesh is, or all but is, the outside of a solid, whose triangles nobody sees from behind.
pub(super) fn is_solid(mesh: &MeshData) -> bool {
    let center = mesh.bounds.map_or(Vec3::ZERO, Bounds::center).as_dvec3();
    let (mut opening, mut area, mut volume) = (glam::DVec3::ZERO, 0.0, 0.0);
    for &corners in &mesh.triangles {
        let [a, b, c] = mesh.positions_of(corners).map(|corner| corner.as_dvec3() - center);
        let across = (b - a).cross(c - a);
        (opening, area, volume) = (opening + across, area + across.length(), volume + across.dot(a));
    }
    opening.length() < 0.1 * area && volume > 1e-6 * area.powf(1.5)
}

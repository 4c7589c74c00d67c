//! Objects as parry's shapes, which can be turned and moved but not stretched.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::mem::Discriminant;
use std::sync::Arc;

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use rapier3d::math::Pose;
use rapier3d::prelude::{SharedShape, TriMeshFlags};

use crate::scene::{Bounds, Object, Shape};

const SPOKES: u32 = 24;

/// Splits an object's transform into a pose, and the stretch that is left to put into its shape.
pub(super) fn split(object: &Object) -> (Pose, Mat3) {
    split_transform(object.transform)
}

pub(crate) fn split_transform(transform: Affine3A) -> (Pose, Mat3) {
    let matrix = Mat3::from(transform.matrix3);
    // A thing squashed flat still has two axes to go by.
    let axis = |index: usize| {
        matrix
            .col(index)
            .try_normalize()
            .or(matrix.col((index + 1) % 3).cross(matrix.col((index + 2) % 3)).try_normalize())
    };
    let x = axis(0).unwrap_or(Vec3::X);
    let z = axis(1).and_then(|y| x.cross(y).try_normalize()).unwrap_or_else(|| x.any_orthonormal_vector());
    let rotation = Mat3::from_cols(x, z.cross(x), z);
    let pose = Pose::from_parts(transform.translation.into(), Quat::from_mat3(&rotation).normalize());
    (pose, rotation.transpose() * matrix)
}

/// Copies of a shape at one size share a collision shape. That of a mesh is slow to build.
#[derive(Clone, Default)]
pub(super) struct ShapeCache {
    /// The last that was built of each kind. A mesh goes by its address, which no other can take while it is here.
    latest: HashMap<(Discriminant<Shape>, usize), (Shape, Mat3, SharedShape)>,
    /// The entries that the last sweep left. The next waits for twice as many.
    kept: usize,
    is_for_contacts: bool,
}

impl ShapeCache {
    /// Its meshes know their neighbouring triangles, so a body that slides does not catch on the edges between them.
    pub fn for_contacts() -> Self {
        Self { is_for_contacts: true, ..Self::default() }
    }

    /// None for a shape with no area.
    pub fn stretched(&mut self, shape: &Shape, stretch: Mat3) -> Option<SharedShape> {
        // Turning a mesh leaves rounding errors in its stretch, which must not cost a new shape.
        let (address, slack) =
            if let Shape::Mesh(mesh) = shape { (Arc::as_ptr(&mesh.0).addr(), 1e-6) } else { (0, 0.0) };
        let key = (std::mem::discriminant(shape), address);
        if let Some((known, known_stretch, built)) = self.latest.get(&key)
            && is_same(known, shape)
            && known_stretch.abs_diff_eq(stretch, slack * stretch.diagonal().abs().max_element())
        {
            return Some(built.clone());
        }
        let mut built = stretched(shape, stretch)?;
        if self.is_for_contacts
            && let Some(mesh) = built.make_mut().as_trimesh_mut()
        {
            mesh.set_flags(TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED).ok()?;
        }
        self.latest.insert(key, (shape.clone(), stretch, built.clone()));
        Some(built)
    }

    /// Frees the meshes that nothing else holds.
    pub fn sweep(&mut self) {
        if self.latest.len() > 2 * self.kept {
            self.latest.retain(|_, (shape, ..)| !matches!(shape, Shape::Mesh(mesh) if Arc::strong_count(&mesh.0) == 1));
            self.kept = self.latest.len();
        }
    }
}

pub(super) fn stretched(shape: &Shape, stretch: Mat3) -> Option<SharedShape> {
    let size = stretch.diagonal().abs();
    let is_square = stretch.abs().abs_diff_eq(Mat3::from_diagonal(size), 1e-5 * size.max_element());
    let corners = |top: Vec2| {
        let taper = move |corner: Vec3| if corner.y > 0.0 { corner * Vec3::new(top.x, 1.0, top.y) } else { corner };
        Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }.corners().map(taper).to_vec()
    };
    let ring = |radius: f32, height: f32| {
        (0..SPOKES)
            .map(move |spoke| Vec2::from_angle(TAU * spoke as f32 / SPOKES as f32) * radius)
            .map(move |at| Vec3::new(at.x, height, at.y))
    };
    let triangles = |points: Vec<Vec3>, indices| {
        SharedShape::trimesh(points.into_iter().map(|point| stretch * point).collect(), indices).ok()
    };
    let hull = |points: Vec<Vec3>| {
        SharedShape::convex_hull(&points.into_iter().map(|point| stretch * point).collect::<Vec<_>>())
    };
    match shape {
        Shape::Box if is_square => Some(SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)),
        Shape::Box => hull(corners(Vec2::ONE)),
        Shape::Frustum { top } => hull(corners(*top)),
        Shape::Sphere if is_square && size.min_element() > 0.9999 * size.max_element() => {
            Some(SharedShape::ball(size.x / 2.0))
        }
        Shape::Sphere => {
            let latitudes = (-6..=6).map(|step| Vec2::from_angle(TAU * step as f32 / 24.0) / 2.0);
            hull(latitudes.flat_map(|at| ring(at.x, at.y)).collect())
        }
        Shape::Disc => triangles(ring(0.5, 0.0).collect(), (2..SPOKES).map(|last| [0, last - 1, last]).collect()),
        Shape::Mesh(mesh) => {
            let is_finite = |&corners: &_| mesh.0.positions_of(corners).iter().all(|position| position.is_finite());
            let indices = mesh.0.triangles.iter().copied().filter(is_finite).collect();
            triangles(mesh.0.vertices.positions.clone(), indices)
        }
    }
}

pub(super) fn is_same(a: &Shape, b: &Shape) -> bool {
    match (a, b) {
        (Shape::Mesh(a), Shape::Mesh(b)) => Arc::ptr_eq(&a.0, &b.0),
        (Shape::Frustum { top: a }, Shape::Frustum { top: b }) => a == b,
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

pub(crate) fn is_same_stretch(a: Mat3, b: Mat3) -> bool {
    a.abs_diff_eq(b, 1e-4 * b.diagonal().abs().max_element())
}

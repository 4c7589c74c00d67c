//! The convex shapes that a body collides as, and their mass.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{Affine3A, Mat3, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::transformation::vhacd::{VHACD, VHACDParameters};
use rapier3d::prelude::{MassProperties, SharedShape};

use crate::level::{Collider, RigidBody};
use crate::physics::shapes::{split, stretched};
use crate::scene::{Bounds, Mesh, Object, Shape};

/// A contact's cost grows with the corners of a hull, and with the parts of a body.
const MOST_CORNERS: usize = 96;
const MOST_PARTS: usize = 64;
const MOST_PARTS_OF_A_MESH: u32 = 16;
/// A flat thing is this thick, over its width, so that it has a mass.
const THINNEST: f32 = 0.01;
/// The radii that 32-bit floats can simulate, in metres.
const RADII: std::ops::Range<f32> = 1e-4..1e5;
/// In kilograms for each cubic metre.
pub(crate) const WATER: f32 = 1000.0;

/// In the space of the body's pose.
pub(crate) struct BodyShape {
    /// Each is convex: a cuboid, a ball or a polyhedron.
    pub(super) parts: Vec<(Pose, SharedShape)>,
    /// At a density of 1 for each unit of volume.
    pub(super) unit_mass: MassProperties,
    /// From the centre of mass.
    pub radius: f32,
    /// The least side of its box.
    pub thickness: f32,
    /// Whether it is a ragdoll's, which the solver takes more care over.
    pub is_bone: bool,
    /// The triangles of each part, once it has been in a liquid.
    pub(super) surfaces: OnceLock<Vec<Vec<[Vec3; 3]>>>,
}

impl BodyShape {
    /// None if the objects have no extent, or one that cannot be simulated.
    pub fn new(objects: &[Object], collider: Collider, unit: f32, hulls: &Hulls) -> Option<Self> {
        let objects = objects.iter().filter(|object| object.transform.is_finite());
        let mut parts: Vec<_> = objects.flat_map(|object| parts_of(object, collider, hulls)).collect();
        if parts.len() > MOST_PARTS {
            let corners = parts.iter().flat_map(|(pose, shape)| {
                let shape = shape.as_support_map().expect("each part is convex");
                directions().map(move |direction| shape.support_point(pose, direction))
            });
            parts = Vec::from_iter(hull(&outermost(corners.collect())).map(|hull| (Pose::IDENTITY, hull)));
        }
        let bounds = parts.iter().map(|(pose, shape)| shape.compute_aabb(pose)).reduce(|a, b| a.merged(&b))?;
        let unit_mass: MassProperties =
            parts.iter().map(|(pose, shape)| shape.mass_properties(1.0).transform_by(pose)).sum();
        let radius = (bounds.maxs - unit_mass.local_com).max(unit_mass.local_com - bounds.mins).length();
        let is_usable = RADII.contains(&(radius / unit)) && unit_mass.mass().is_normal();
        is_usable.then(|| Self {
            parts,
            unit_mass,
            radius,
            thickness: bounds.extents().min_element(),
            is_bone: false,
            surfaces: OnceLock::new(),
        })
    }

    pub fn volume(&self) -> f32 {
        self.unit_mass.mass()
    }

    pub fn center_of_mass(&self) -> Vec3 {
        self.unit_mass.local_com
    }

    /// In kilograms. `unit` is what stands for a metre.
    pub fn mass(&self, body: &RigidBody, unit: f32) -> f32 {
        // Any lighter, and the inverse of its inertia would overflow.
        body.mass.unwrap_or(body.density * WATER * self.volume() / unit.powi(3)).max(1e-6)
    }

    /// Changes a body's speeds as an impulse at a point of the world does.
    pub fn apply_impulse(&self, body: &mut RigidBody, pose: Pose, impulse: Vec3, point: Vec3, unit: f32) {
        let (mass, arm) = (self.mass(body, unit), point - pose * self.center_of_mass());
        let (frame, turn) = (pose.rotation * self.unit_mass.principal_inertia_local_frame, arm.cross(impulse));
        body.velocity += impulse / mass;
        body.angular_velocity +=
            frame * (self.unit_mass.inv_principal_inertia * (frame.inverse() * turn)) * self.volume() / mass;
    }
}

fn parts_of(object: &Object, collider: Collider, hulls: &Hulls) -> Vec<(Pose, SharedShape)> {
    let (pose, stretch) = split(object);
    let stretched_hull = |points: &Vec<Vec3>| hull(&Vec::from_iter(points.iter().map(|&point| stretch * point)));
    let shapes = match (&object.shape, object.deformed()) {
        (Shape::Mesh(mesh), Some(deformed)) => {
            let points = (0..mesh.0.vertices.positions.len()).map(|vertex| deformed.position(vertex));
            Vec::from_iter(stretched_hull(&outermost(points.collect())))
        }
        (Shape::Mesh(mesh), None) => hulls.of(mesh, collider).iter().filter_map(stretched_hull).collect(),
        (Shape::Disc, _) => {
            let round = |spoke: u32| glam::Vec2::from_angle(PI * spoke as f32 / 12.0) / 2.0;
            Vec::from_iter(stretched_hull(&(0..24).map(round).map(|at| Vec3::new(at.x, 0.0, at.y)).collect()))
        }
        (shape, _) => {
            let size = stretch.diagonal().abs();
            let lacking = (Vec3::splat(THINNEST * size.max_element()) - size).max(Vec3::ZERO);
            let thickened = stretch + Mat3::from_diagonal(lacking.copysign(stretch.diagonal()));
            Vec::from_iter((size.max_element() > 0.0).then(|| stretched(shape, thickened)).flatten())
        }
    };
    shapes.into_iter().map(|shape| (pose, shape)).collect()
}

/// Points that lie in a plane or on a line are given a thickness.
fn hull(points: &[Vec3]) -> Option<SharedShape> {
    let width = Some(Bounds::around(points.iter().copied())?.size().max_element()).filter(|width| width.is_normal())?;
    let has_volume = |hull: &SharedShape| hull.mass_properties(1.0).mass() > (THINNEST * width).powi(2) * width;
    SharedShape::convex_hull(points).filter(has_volume).or_else(|| {
        let offsets = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|way| way * THINNEST * width / 2.0);
        let thickened = offsets.flat_map(|offset| points.iter().map(move |&point| point + offset));
        SharedShape::convex_hull(&outermost(thickened.collect()))
    })
}

/// The axes, so that a hull has its mesh's box, and then a Fibonacci sphere.
fn directions() -> impl Iterator<Item = Vec3> {
    let count = MOST_CORNERS - 6;
    let spiral = (0..count).map(move |index| {
        let height = 1.0 - (2 * index + 1) as f32 / count as f32;
        let round = glam::Vec2::from_angle(index as f32 * PI * (3.0 - 5_f32.sqrt())) * (1.0 - height * height).sqrt();
        Vec3::new(round.x, height, round.y)
    });
    Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(spiral)
}

/// The points that reach farthest each way.
fn outermost(mut points: Vec<Vec3>) -> Vec<Vec3> {
    points.retain(|point| point.is_finite());
    let Some(bounds) = Bounds::around(points.iter().copied()).filter(|_| points.len() > MOST_CORNERS) else {
        return points;
    };
    // As if its box were a cube, or the ends of a long thing would take every direction.
    let size = bounds.size().max(Vec3::splat(THINNEST * bounds.size().max_element()));
    let farthest = |way: Vec3| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    directions().filter_map(|direction| farthest(direction / size)).collect()
}

type Corners = Arc<[Vec<Vec3>]>;
type ByMesh = HashMap<(usize, Collider), (Mesh, Corners)>;

/// The corners of each mesh's convex parts, which are slow to find. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hulls(Arc<Mutex<ByMesh>>);

impl Hulls {
    fn of(&self, mesh: &Mesh, collider: Collider) -> Corners {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A mesh goes by its address, which no other can take while it is here.
        let key = (Arc::as_ptr(&mesh.0).addr(), collider);
        if !known.contains_key(&key) && known.len().is_power_of_two() {
            known.retain(|_, (mesh, _)| Arc::strong_count(&mesh.0) > 1);
        }
        known.entry(key).or_insert_with(|| (mesh.clone(), corners_of(mesh, collider))).1.clone()
    }
}

fn corners_of(mesh: &Mesh, collider: Collider) -> Corners {
    let (positions, whole) = (&mesh.0.vertices.positions, || Arc::from([outermost(mesh.0.positions().collect())]));
    let is_finite = |&corners: &_| mesh.0.positions_of(corners).iter().all(|position| position.is_finite());
    let triangles: Vec<_> = mesh.0.triangles.iter().copied().filter(is_finite).collect();
    let bounds = mesh.0.bounds.filter(|bounds| bounds.size().min_element() > THINNEST * bounds.size().max_element());
    let Some(bounds) = bounds.filter(|_| collider == Collider::Parts && !triangles.is_empty()) else { return whole() };

    // V-HACD's tolerances are for things of about unit size.
    let from_unit =
        Affine3A::from_translation(bounds.center()) * Affine3A::from_scale(Vec3::splat(bounds.size().length()));
    let to_unit = from_unit.inverse();
    let within = |&point: &Vec3| if point.is_finite() { to_unit.transform_point3(point) } else { Vec3::ZERO };
    let points: Vec<_> = positions.iter().map(within).collect();
    let parameters = VHACDParameters { resolution: 40, max_convex_hulls: MOST_PARTS_OF_A_MESH, ..Default::default() };
    let parts =
        VHACD::decompose(&parameters, &points, &triangles, true).compute_exact_convex_hulls(&points, &triangles);
    let corners =
        |(part, _): (Vec<Vec3>, _)| outermost(part.into_iter().map(|it| from_unit.transform_point3(it)).collect());
    if parts.is_empty() { whole() } else { parts.into_iter().map(corners).collect() }
}

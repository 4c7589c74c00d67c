//! Questions about what is in the way, answered by parry and rapier. What a hit means is up to the game.

mod shapes;
mod walking;

use std::collections::HashMap;
use std::fmt;

use glam::{Mat3, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{DefaultQueryDispatcher, ShapeCastOptions};
use rapier3d::prelude::{
    Capsule, ColliderBuilder, ColliderHandle, ColliderSet, QueryFilter, QueryPipeline, Ray, RigidBodySet,
};

pub use walking::Stride;

use crate::level::Level;
use crate::scene::{Object, Shape};

/// An upright capsule, such as a person. One that is no higher than it is wide is a ball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its lowest point.
    pub feet: Vec3,
    /// From there to its top.
    pub height: f32,
    /// Half its width.
    pub radius: f32,
    /// The highest step that it [walks](Solids::walk) up or down.
    pub step_height: f32,
}

impl Body {
    /// A body that climbs steps of up to three tenths of its height.
    pub fn new(feet: Vec3, height: f32, radius: f32) -> Self {
        Self { feet, height, radius, step_height: 0.3 * height }
    }

    fn middle(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0).max(self.radius)
    }

    fn capsule(&self) -> (Pose, Capsule) {
        (Pose::from_translation(self.middle()), Capsule::new_y((self.height / 2.0 - self.radius).max(0.0), self.radius))
    }
}

/// Where a ray or a moving body meets a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The solid's id.
    pub id: usize,
    /// How far the ray or the body got.
    pub distance: f32,
    /// The point that was touched.
    pub point: Vec3,
    /// The direction out of the solid there.
    pub normal: Vec3,
}

/// Objects in the world that things collide with, each under an id of the game's choosing. It needs no GPU.
///
/// ```
/// use glyphray::glam::{Vec3, vec3};
/// use glyphray::{Body, Object, Shape, Solids};
///
/// let mut solids = Solids::new();
/// solids.set(7, &Object::new(Shape::Box).scaled(vec3(10.0, 1.0, 10.0)));
/// assert_eq!(solids.ray(vec3(0.0, 3.0, 0.0), Vec3::NEG_Y * 9.0).map(|hit| (hit.id, hit.distance)), Some((7, 2.5)));
///
/// let mut player = Body::new(vec3(0.0, 3.0, 0.0), 1.8, 0.3);
/// assert!(solids.walk(&mut player, vec3(1.0, -5.0, 0.0)).ground.is_some());
/// ```
#[derive(Clone, Default)]
pub struct Solids {
    solids: HashMap<usize, Solid>,
    colliders: ColliderSet,
    /// Always empty: nothing is simulated.
    bodies: RigidBodySet,
    bvh: Bvh,
}

#[derive(Clone)]
struct Solid {
    handle: ColliderHandle,
    shape: Shape,
    stretch: Mat3,
    /// Where it was before it was last set.
    earlier: Pose,
}

impl Solids {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The objects of a level as they are `time` seconds in, each under its index.
    pub fn of_level(level: &Level, time: f64) -> Self {
        let mut solids = Self::new();
        for index in 0..level.objects().len() {
            solids.set_collider(index, &level.object_at(index, time));
        }
        let leaves =
            solids.colliders.iter().map(|(handle, collider)| (leaf_of(handle) as usize, collider.compute_aabb()));
        solids.bvh = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        solids
    }

    /// Brings the level's [moving objects](Level::moving_objects) to where they are `time` seconds in.
    pub fn follow(&mut self, level: &Level, time: f64) {
        level.moving_objects().for_each(|index| self.set(index, &level.object_at(index, time)));
    }

    /// Adds a solid, or moves or changes the one with this id. An object that is not [solid](Object::is_solid) removes it.
    pub fn set(&mut self, id: usize, object: &Object) {
        if let Some(handle) = self.set_collider(id, object) {
            self.bvh.insert(self.colliders[handle].compute_aabb(), leaf_of(handle));
        }
    }

    /// Returns the collider if it is new or has moved.
    fn set_collider(&mut self, id: usize, object: &Object) -> Option<ColliderHandle> {
        let (pose, stretch) = shapes::split(object);
        let is_wanted = object.is_solid && object.transform.is_finite();
        if let Some(solid) = self.solids.get_mut(&id)
            && is_wanted
            && shapes::is_same(&solid.shape, &object.shape)
            && solid.stretch.abs_diff_eq(stretch, 1e-4 * stretch.diagonal().abs().max_element())
        {
            solid.earlier = *self.colliders[solid.handle].position();
            self.colliders[solid.handle].set_position(pose);
            return Some(solid.handle).filter(|_| solid.earlier != pose);
        }
        self.remove(id);
        let shape = is_wanted.then(|| shapes::stretched(&object.shape, stretch))??;
        let handle = self.colliders.insert(ColliderBuilder::new(shape).position(pose).user_data(id as u128));
        self.solids.insert(id, Solid { handle, shape: object.shape.clone(), stretch, earlier: pose });
        Some(handle)
    }

    /// Removes the solid with this id, if there is one.
    pub fn remove(&mut self, id: usize) {
        if let Some(solid) = self.solids.remove(&id) {
            self.bvh.remove(leaf_of(solid.handle));
            self.colliders.remove(
                solid.handle,
                &mut Default::default(),
                &mut self.bodies,
                &mut Default::default(),
                false,
            );
            // Only a simulation would ever take these notes.
            drop((self.colliders.take_modified(), self.colliders.take_removed()));
        }
    }

    /// How far a point that rode on a solid was carried when the solid was last [set](Self::set).
    pub fn carried(&self, id: usize, point: Vec3) -> Vec3 {
        let Some(solid) = self.solids.get(&id) else { return Vec3::ZERO };
        let now = self.colliders[solid.handle].position();
        if *now == solid.earlier {
            Vec3::ZERO
        } else {
            now.transform_point(solid.earlier.inverse_transform_point(point)) - point
        }
    }

    /// The first surface on the way from `origin` to `origin + by`.
    pub fn ray(&self, origin: Vec3, by: Vec3) -> Option<Contact> {
        let ray = Ray::new(origin, by.try_normalize()?);
        let (handle, hit) = self.queries().cast_ray_and_get_normal(&ray, by.length(), false)?;
        let normal = if hit.normal.dot(by) > 0.0 { -hit.normal } else { hit.normal };
        Some(Contact {
            id: self.id_of(handle),
            distance: hit.time_of_impact,
            point: ray.point_at(hit.time_of_impact),
            normal,
        })
    }

    /// The first solid that a body would run into if it moved by `by`. One that it is leaving does not count.
    pub fn sweep(&self, body: &Body, by: Vec3) -> Option<Contact> {
        let (pose, capsule) = body.capsule();
        let options =
            ShapeCastOptions { max_time_of_impact: by.length(), stop_at_penetration: false, ..Default::default() };
        let (handle, hit) = self.queries().cast_shape(&pose, by.try_normalize()?, &capsule, options)?;
        Some(Contact { id: self.id_of(handle), distance: hit.time_of_impact, point: hit.witness1, normal: hit.normal1 })
    }

    /// The ids of the solids that a body is in or touches, in order. Of a mesh, only the triangles count.
    pub fn overlaps(&self, body: &Body) -> Vec<usize> {
        let ((pose, capsule), queries) = (body.capsule(), self.queries());
        let mut ids: Vec<_> = queries.intersect_shape(pose, &capsule).map(|(handle, _)| self.id_of(handle)).collect();
        ids.sort_unstable();
        ids
    }

    fn queries(&self) -> QueryPipeline<'_> {
        let Self { bvh, bodies, colliders, .. } = self;
        QueryPipeline { dispatcher: &DefaultQueryDispatcher, bvh, bodies, colliders, filter: QueryFilter::new() }
    }

    fn id_of(&self, handle: ColliderHandle) -> usize {
        self.colliders[handle].user_data as usize
    }
}

fn leaf_of(handle: ColliderHandle) -> u32 {
    handle.into_raw_parts().0
}

impl fmt::Debug for Solids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solids({})", self.solids.len())
    }
}

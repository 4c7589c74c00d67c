//! The shapes that things collide with, in a BVH, and the queries on them.

use std::collections::HashMap;
use std::fmt;

use foldhash::fast::RandomState;
use glam::{Affine3A, Mat3, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{DefaultQueryDispatcher, ShapeCastOptions};
use rapier3d::prelude::{
    Capsule, Collider, ColliderBuilder, ColliderHandle, ColliderSet, Cuboid, QueryFilter, QueryPipeline, Ray,
    RigidBodySet,
};

use super::shapes::{self, ShapeCache};
use crate::level::Level;
use crate::scene::{Bounds, Object, Shape};

/// A leaf that is updated in place only ever enlarges its ancestors. A few do no harm, and they keep the order of the
/// BVH, on which a walk into a corner depends, and so a recording. Once more have moved, a leaf is inserted afresh, with
/// a margin of so many times its size.
const FEW_MOVERS: usize = 256;
const MARGIN: f32 = 1.0;
/// The box also holds where it will be after this many more moves like the last.
const STEPS_AHEAD: f32 = 16.0;

/// A character capsule: upright, such as a person. One that is no higher than it is wide is a ball.
#[doc(alias("capsule", "character"))]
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

    pub(super) fn middle(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0).max(self.radius)
    }

    pub(super) fn capsule(&self) -> (Pose, Capsule) {
        (Pose::from_translation(self.middle()), Capsule::new_y((self.height / 2.0 - self.radius).max(0.0), self.radius))
    }
}

/// A cast hit: where a ray or a moving body meets a solid.
#[doc(alias("hit", "raycast"))]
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
    pub(crate) part: u32,
}

/// An id, and which of the solids that share it.
pub(crate) type SolidKey = (usize, u32);

/// A collision world: objects that things collide with, each under an id of the game's choosing. It needs no GPU.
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
#[doc(alias("collision world", "colliders"))]
pub struct Solids {
    handles: HashMap<SolidKey, ColliderHandle, RandomState>,
    /// By the index of the collider.
    solids: Vec<Option<Solid>>,
    colliders: ColliderSet,
    /// Always empty: nothing is simulated.
    bodies: RigidBodySet,
    bvh: Bvh,
    shapes: ShapeCache,
    /// How many solids have ever moved.
    movers: usize,
    /// Counts the calls of `forget_motion`.
    epoch: u64,
}

/// Finds a solid without a look-up of its key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SolidHandle(ColliderHandle);

#[derive(Clone)]
struct Solid {
    shape: Shape,
    stretch: Mat3,
    /// Where it was before it was last set, and the epoch in which that was.
    earlier: Pose,
    epoch: u64,
    has_moved: bool,
    /// Its box in the BVH. With a margin, most moves leave the BVH alone.
    leaf: Aabb,
}

impl Solids {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The objects of a level as they are `time` seconds in, each under its index.
    pub fn of_level(level: &Level, time: f64) -> Self {
        Self::of_objects((0..level.objects().len()).map(|index| ((index, 0), level.object_at(index, time))))
    }

    pub(crate) fn of_objects(objects: impl IntoIterator<Item = (SolidKey, Object)>) -> Self {
        let mut solids = Self::new();
        for (key, object) in objects {
            solids.add_collider(key, &object);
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
        self.set_part((id, 0), self.handle_of((id, 0)), object, true);
    }

    pub(crate) fn handle_of(&self, key: SolidKey) -> Option<SolidHandle> {
        self.handles.get(&key).copied().map(SolidHandle)
    }

    pub(crate) fn bounds_of(&self, key: SolidKey) -> Option<Bounds> {
        let aabb = self.colliders[*self.handles.get(&key)?].compute_aabb();
        Some(Bounds { min: aabb.mins, max: aabb.maxs })
    }

    /// Takes the handle that the key has, and returns the one that it then has. A solid that moves takes what stands
    /// on it along if it `carries`.
    pub(crate) fn set_part(
        &mut self,
        key: SolidKey,
        handle: Option<SolidHandle>,
        object: &Object,
        carries: bool,
    ) -> Option<SolidHandle> {
        if let Some(SolidHandle(known)) = handle {
            if is_wanted(object) && self.try_move(known, object, carries) {
                return handle;
            }
            self.remove_part(key);
        }
        let (handle, bounds) = self.add_collider(key, object)?;
        self.bvh.insert(bounds, leaf_of(handle));
        Some(SolidHandle(handle))
    }

    /// Fails if the object is of another shape or size.
    fn try_move(&mut self, handle: ColliderHandle, object: &Object, carries: bool) -> bool {
        let (pose, stretch) = shapes::split(object);
        let is_alike = |solid: &&mut Solid| {
            shapes::is_same(&solid.shape, &object.shape) && shapes::is_same_stretch(solid.stretch, stretch)
        };
        let Some(solid) = self.solids[leaf_of(handle) as usize].as_mut().filter(is_alike) else { return false };
        let collider = &mut self.colliders[handle];
        let before = *collider.position();
        (solid.earlier, solid.epoch) = (if carries { before } else { pose }, self.epoch);
        if before != pose {
            collider.set_position(pose);
            let bounds = collider.compute_aabb();
            self.movers += usize::from(!std::mem::replace(&mut solid.has_moved, true));
            if self.movers <= FEW_MOVERS {
                solid.leaf = bounds;
                self.bvh.insert(bounds, leaf_of(handle));
            } else if !solid.leaf.contains(&bounds) {
                let margin = bounds.extents().max_element().max(0.0) * MARGIN;
                let ahead = ((pose.translation - before.translation) * STEPS_AHEAD).clamp_length_max(4.0 * margin);
                solid.leaf = bounds.loosened(margin).merged(&bounds.translated(ahead).loosened(margin));
                self.bvh.remove(leaf_of(handle));
                self.bvh.insert(solid.leaf, leaf_of(handle));
            }
        }
        true
    }

    fn add_collider(&mut self, key: SolidKey, object: &Object) -> Option<(ColliderHandle, Aabb)> {
        let (pose, stretch) = is_wanted(object).then(|| shapes::split(object))?;
        let shape = self.shapes.stretched(&object.shape, stretch)?;
        let (leaf, user_data) = (shape.compute_aabb(&pose), u128::from(key.1) << 64 | key.0 as u128);
        let handle = self.colliders.insert(ColliderBuilder::new(shape).position(pose).user_data(user_data));
        let index = leaf_of(handle) as usize;
        self.solids.resize(self.solids.len().max(index + 1), None);
        self.solids[index] = Some(Solid {
            shape: object.shape.clone(),
            stretch,
            earlier: pose,
            epoch: self.epoch,
            has_moved: false,
            leaf,
        });
        self.handles.insert(key, handle);
        Some((handle, leaf))
    }

    /// Removes the solid with this id, if there is one.
    pub fn remove(&mut self, id: usize) {
        self.remove_part((id, 0));
    }

    pub(crate) fn remove_part(&mut self, key: SolidKey) {
        let Some(handle) = self.handles.remove(&key) else { return };
        self.bvh.remove(leaf_of(handle));
        self.colliders.remove(handle, &mut Default::default(), &mut self.bodies, &mut Default::default(), false);
        // Only a simulation would ever take these notes.
        drop((self.colliders.take_modified(), self.colliders.take_removed()));
        self.solids[leaf_of(handle) as usize] = None;
        self.shapes.sweep();
    }

    /// No solid carries anything until it is set again.
    pub(crate) fn forget_motion(&mut self) {
        self.epoch += 1;
    }

    /// How far a point that rode on a solid was carried when the solid was last [set](Self::set). In a
    /// [world](crate::world::World::solids), that is in its last step.
    pub fn carried(&self, id: usize, point: Vec3) -> Vec3 {
        self.carried_by_part((id, 0), point)
    }

    pub(crate) fn carried_by_part(&self, key: SolidKey, point: Vec3) -> Vec3 {
        let Some(&handle) = self.handles.get(&key) else { return Vec3::ZERO };
        let Some(solid) = self.solids[leaf_of(handle) as usize].as_ref().filter(|solid| solid.epoch == self.epoch)
        else {
            return Vec3::ZERO;
        };
        let now = self.colliders[handle].position();
        if *now == solid.earlier {
            Vec3::ZERO
        } else {
            now.transform_point(solid.earlier.inverse_transform_point(point)) - point
        }
    }

    /// The shapes whose boxes reach into `bounds`, in the order of their keys. Each comes with its transforms before and
    /// after the move by which it [carries](Self::carried) things.
    pub(crate) fn within(&self, bounds: Bounds) -> impl Iterator<Item = (&Shape, [Affine3A; 2])> {
        let (aabb, Queries(pipeline)) = (Aabb::new(bounds.min, bounds.max), self.all());
        // A leaf may be larger than its solid, by a margin that a restored world would not have.
        let mut found: Vec<_> = pipeline
            .intersect_aabb_conservative(aabb)
            .filter(|(_, collider)| collider.compute_aabb().intersects(&aabb))
            .map(|(handle, collider)| (key_of(collider), handle, *collider.position()))
            .collect();
        found.sort_unstable_by_key(|&(key, ..)| key);
        found.into_iter().filter_map(|(_, handle, now)| {
            let solid = self.solids[leaf_of(handle) as usize].as_ref()?;
            let transform = |pose: Pose| {
                Affine3A::from_mat3_translation(Mat3::from_quat(pose.rotation) * solid.stretch, pose.translation)
            };
            Some((&solid.shape, [if solid.epoch == self.epoch { solid.earlier } else { now }, now].map(transform)))
        })
    }

    /// The first surface on the way from `origin` to `origin + by`.
    pub fn ray(&self, origin: Vec3, by: Vec3) -> Option<Contact> {
        self.all().ray(origin, by)
    }

    /// The first solid that a body would run into if it moved by `by`. One that it is leaving does not count.
    pub fn sweep(&self, body: &Body, by: Vec3) -> Option<Contact> {
        self.all().sweep(body, by)
    }

    /// The ids of the solids that a body is in or touches, in order. Of a mesh, only the triangles count.
    pub fn overlaps(&self, body: &Body) -> Vec<usize> {
        let ((pose, capsule), Queries(pipeline)) = (body.capsule(), self.all());
        let mut ids: Vec<_> = pipeline.intersect_shape(pose, &capsule).map(|(_, solid)| key_of(solid).0).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub(super) fn all(&self) -> Queries<'_> {
        let Self { bvh, bodies, colliders, .. } = self;
        Queries(QueryPipeline {
            dispatcher: &DefaultQueryDispatcher,
            bvh,
            bodies,
            colliders,
            filter: QueryFilter::new(),
        })
    }

    /// Asks about only the solids whose ids pass a test.
    pub(crate) fn among<T>(&self, counts: impl Fn(usize) -> bool, ask: impl FnOnce(Queries<'_>) -> T) -> T {
        let predicate = |_, solid: &Collider| counts(key_of(solid).0);
        ask(Queries(self.all().0.with_filter(QueryFilter::new().predicate(&predicate))))
    }
}

/// All of the solids, or some.
pub(crate) struct Queries<'a>(pub(super) QueryPipeline<'a>);

impl Queries<'_> {
    pub fn ray(&self, origin: Vec3, by: Vec3) -> Option<Contact> {
        let ray = Ray::new(origin, by.try_normalize()?);
        let (handle, hit) = self.0.cast_ray_and_get_normal(&ray, by.length(), false)?;
        let normal = if hit.normal.dot(by) > 0.0 { -hit.normal } else { hit.normal };
        let (id, part) = key_of(&self.0.colliders[handle]);
        Some(Contact { id, distance: hit.time_of_impact, point: ray.point_at(hit.time_of_impact), normal, part })
    }

    pub fn sweep(&self, body: &Body, by: Vec3) -> Option<Contact> {
        let (pose, capsule) = body.capsule();
        let options =
            ShapeCastOptions { max_time_of_impact: by.length(), stop_at_penetration: false, ..Default::default() };
        let (handle, hit) = self.0.cast_shape(&pose, by.try_normalize()?, &capsule, options)?;
        let (id, part) = key_of(&self.0.colliders[handle]);
        Some(Contact { id, distance: hit.time_of_impact, point: hit.witness1, normal: hit.normal1, part })
    }

    /// Whether a box is in a solid. To touch one is not enough, and of a mesh only the triangles count.
    pub fn is_blocked(&self, bounds: Bounds) -> bool {
        let (center, half) = (bounds.center(), bounds.size().abs() * 0.499);
        (center + half).is_finite()
            && self.0.intersect_shape(Pose::from_translation(center), &Cuboid::new(half)).next().is_some()
    }
}

pub(super) fn key_of(solid: &Collider) -> SolidKey {
    (solid.user_data as u64 as usize, (solid.user_data >> 64) as u32)
}

fn is_wanted(object: &Object) -> bool {
    object.is_solid && object.transform.is_finite()
}

fn leaf_of(handle: ColliderHandle) -> u32 {
    handle.into_raw_parts().0
}

impl fmt::Debug for Solids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solids({})", self.handles.len())
    }
}

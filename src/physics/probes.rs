//! Queries for finding paths and for counting walls. Each sees only the solids that its caller accepts.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::{Collider, Cuboid, Cylinder, QueryFilter, QueryPipeline, Ray, Shape};

use super::solids::{SolidKey, Solids, key_of};

/// Where a line goes through a solid's surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub distance: f32,
    pub is_entry: bool,
}

impl Solids {
    /// The height of the first surface within `depth` below a point, and the upward part of its normal.
    pub(crate) fn surface_below(
        &self,
        point: Vec3,
        depth: f32,
        accepts: impl Fn(SolidKey) -> bool,
    ) -> Option<[f32; 2]> {
        let ray = Ray::new(point, Vec3::NEG_Y);
        let (_, hit) = self.accepting(accepts, |queries| queries.cast_ray_and_get_normal(&ray, depth, false))?;
        Some([point.y - hit.time_of_impact, hit.normal.y.abs()])
    }

    /// Some solid that an upright cylinder would meet as its middle went from `from` to `to`, which are level. The half
    /// that trails it at `from` is left out.
    ///
    /// It is two overlap tests, which are much faster than a shape cast.
    pub(crate) fn in_the_way(
        &self,
        [from, to]: [Vec3; 2],
        radius: f32,
        height: f32,
        accepts: impl Fn(SolidKey) -> bool,
    ) -> Option<SolidKey> {
        let by = to - from;
        let middle = Pose::from_parts(from.midpoint(to), Quat::from_rotation_y(by.x.atan2(by.z)));
        let swept = Cuboid::new(Vec3::new(radius, height / 2.0, by.length() / 2.0));
        self.accepting(accepts, |queries| {
            // The least, so that the answer does not depend on the order of the BVH.
            let meets = |pose, shape: &dyn Shape| queries.intersect_shape(pose, shape).map(|it| key_of(it.1)).min();
            let on_the_way = if by == Vec3::ZERO { None } else { meets(middle, &swept) };
            on_the_way.or_else(|| meets(Pose::from_translation(to), &Cylinder::new(height / 2.0, radius)))
        })
    }

    /// Every surface between two points, in no order. A convex solid that holds either point is left out.
    pub(crate) fn crossings(&self, from: Vec3, to: Vec3, accepts: impl Fn(SolidKey) -> bool) -> Vec<Crossing> {
        let Some(direction) = (to - from).try_normalize() else { return Vec::new() };
        let (ray, length, mut crossings) = (Ray::new(from, direction), from.distance(to), Vec::new());
        self.accepting(accepts, |queries| {
            for (_, collider, entry) in queries.intersect_ray(ray, length, true) {
                let (shape, pose) = (collider.shape(), collider.position());
                if let Some(mesh) = shape.as_trimesh() {
                    let ray = ray.inverse_transform_by(pose);
                    let leaves = mesh.bvh().leaves(|node| node.aabb().intersects_local_ray(&ray, length));
                    crossings.extend(leaves.map(|leaf| mesh.triangle(leaf)).filter_map(|triangle| {
                        let distance = triangle.cast_local_ray(&ray, length, false)?;
                        Some(Crossing { distance, is_entry: triangle.scaled_normal().dot(ray.dir) < 0.0 })
                    }));
                } else if let Some(back) = shape.cast_ray(pose, &Ray::new(to, -direction), length, true)
                    && back.min(entry.time_of_impact) > 0.0
                {
                    crossings.push(Crossing { distance: entry.time_of_impact, is_entry: true });
                    crossings.push(Crossing { distance: length - back, is_entry: false });
                }
            }
        });
        crossings
    }

    fn accepting<T>(&self, accepts: impl Fn(SolidKey) -> bool, query: impl FnOnce(QueryPipeline<'_>) -> T) -> T {
        let predicate = |_, solid: &Collider| accepts(key_of(solid));
        query(self.all().0.with_filter(QueryFilter::new().predicate(&predicate)))
    }
}

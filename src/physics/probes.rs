//! Queries for finding paths and for counting walls. Each sees only the solids that its caller accepts.

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::query::RayCast;
use rapier3d::prelude::{Collider, Cuboid, Cylinder, QueryFilter, QueryPipeline, Ray, Shape, TriMesh};

use super::solids::{SolidKey, Solids, key_of};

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

    /// The distances between which a line is in a solid, in no order. A convex solid that holds either end is left out.
    pub(crate) fn spans(&self, from: Vec3, to: Vec3, accepts: impl Fn(SolidKey) -> bool) -> Vec<[f32; 2]> {
        let Some(direction) = (to - from).try_normalize() else { return Vec::new() };
        let (ray, length, mut spans) = (Ray::new(from, direction), from.distance(to), Vec::new());
        self.accepting(accepts, |queries| {
            for (_, collider, entry) in queries.intersect_ray(ray, length, true) {
                let (shape, pose) = (collider.shape(), collider.position());
                if let Some(mesh) = shape.as_trimesh() {
                    spans.extend(spans_in_mesh(mesh, ray.inverse_transform_by(pose), length));
                } else if let Some(back) = shape.cast_ray(pose, &Ray::new(to, -direction), length, true)
                    && back.min(entry.time_of_impact) > 0.0
                {
                    spans.push([entry.time_of_impact, length - back]);
                }
            }
        });
        spans
    }

    fn accepting<T>(&self, accepts: impl Fn(SolidKey) -> bool, query: impl FnOnce(QueryPipeline<'_>) -> T) -> T {
        let predicate = |_, solid: &Collider| accepts(key_of(solid));
        query(self.all().0.with_filter(QueryFilter::new().predicate(&predicate)))
    }
}

/// A mesh may be open, or have faces inside it. So all is taken to be solid but what lies from a back face to a front one.
fn spans_in_mesh(mesh: &TriMesh, ray: Ray, length: f32) -> Vec<[f32; 2]> {
    let leaves = mesh.bvh().leaves(|node| node.aabb().intersects_local_ray(&ray, length));
    let hit = |leaf| {
        let triangle = mesh.triangle(leaf);
        Some((triangle.cast_local_ray(&ray, length, false)?, triangle.scaled_normal().dot(ray.dir) < 0.0))
    };
    let mut hits: Vec<_> = leaves.filter_map(hit).collect();
    // Where two parts touch, the line leaves one before it enters the other.
    let order = |&(distance, is_front): &(f32, bool)| distance + if is_front { 1e-4 * length } else { 0.0 };
    hits.sort_by(|a, b| order(a).total_cmp(&order(b)));
    let span = |(index, &(distance, is_front)): (usize, &(f32, bool))| {
        let next = hits.get(index + 1).filter(|&&(_, is_next_front)| is_front || !is_next_front);
        [distance, next.map_or(distance, |&(next, _)| next.max(distance))]
    };
    hits.iter().enumerate().map(span).collect()
}

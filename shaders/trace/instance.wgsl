// Four rays against an instance's analytic shape, or against one of its primitives. Traversal calls these at its leaves.
// Each returns the rays' new ends: a hit shortens a view ray, and makes a shadow ray inactive.
#expect SHADOW_RAYS, CUTOUTS, VISTAS: bool
#expect POINT_CLOUDS, FRUSTA, SPHERES, DISCS: bool
#import shading/console_look
#import shared/view
#import trace/intersect
#if CUTOUTS
#import trace/cutout
#endif

fn in_world_space(rays: RayQuad) -> RayQuad {
    return RayQuad(rays.origin + splat(view.eye), rays.direction, rays.start, rays.end);
}

// Directions keep their scale, so a distance means the same in both spaces.
fn in_object_space(rays: RayQuad, instance: Instance) -> RayQuad {
    let matrix = object_from_world(instance);
    let origin = rays.origin + splat(view.eye - instance.position);
    return RayQuad(transform4(matrix, origin), transform4(matrix, rays.direction), rays.start, rays.end);
}

// Shortens the rays that hit a primitive at `distance`.
fn ends_after(rays: RayQuad, distance: vec4f, instance: Instance, primitive: u32) -> vec4f {
    var hit = (distance > vec4f(rays.start)) & (distance < rays.end);
#if CUTOUTS
    if (instance.flags & HAS_CUTOUT) != 0u {
        hit = alpha_test(hit, rays, distance, instance, primitive);
    }
#endif
    return select(rays.end, select(distance, vec4f(INACTIVE), SHADOW_RAYS), hit);
}

fn hit_primitive(rays: RayQuad, texels: PrimitiveTexels, instance: Instance, address: u32) -> vec4f {
    var distance = hit_face(rays, as_vertices(texels), instance);
#if POINT_CLOUDS
    if instance.kind == POINT_CLOUD {
        distance = hit_point(rays, as_point(texels));
    }
#endif
    return ends_after(rays, distance, instance, address);
}

// Where four rays enter and leave an analytic shape.
fn shape_interval(rays: RayQuad, instance: Instance) -> Interval {
#if FRUSTA
    if instance.kind == FRUSTUM {
        return frustum_interval(rays, frustum_shape(instance).top);
    }
#endif
#if SPHERES
    if instance.kind == SPHERE {
        return sphere_interval(rays);
    }
#endif
#if DISCS
    return Interval(hit_disc(rays), vec4f(FAR));
#else
    return Interval(vec4f(FAR), vec4f(FAR));
#endif
}

fn hit_shape(rays: RayQuad, instance: Instance) -> vec4f {
    var interval = shape_interval(rays, instance);
#if VISTAS
    if (instance.flags & FILLED) != 0u {
        interval.enter = max(interval.enter, min(interval.leave, vec4f(1e-10)));
    }
#endif
    let end = ends_after(rays, interval.enter, instance, NONE);
    if !SHOWS_FAR_SIDES {
        return end;
    }
    // The far side shows from inside, and through a hole in the near one. In a flat shape, the two are one.
    let is_flat = vec4(CUTOUTS) & (interval.leave - interval.enter < 1e-6 * interval.enter);
    return ends_after(ending_at(rays, end), select(interval.leave, vec4f(FAR), is_flat), instance, NONE);
}

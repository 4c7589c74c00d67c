// Rays against an instance's analytic shape, or against one of its primitives. Traversal calls these at its leaves.
// Each returns the rays' new ends: a hit shortens a view ray, and makes a shadow ray inactive.
#expect SHADOW_RAYS, SCATTERS, CUTOUTS, VISTAS, TRANSMISSION, SECTION: bool
#expect POINT_CLOUDS, FRUSTA, SPHERES, DISCS, FLUIDS: bool
#import shading/console_look
#import shading/material
#import shared/view
#import trace/intersect
#if CUTOUTS
#import trace/cutout
#endif
#if SECTION
#import inspection/section
#endif
#if FLUIDS
#import trace/fluid
#endif

// Shadow rays pass through what casts no shadow.
fn can_be_hit(instance: Instance) -> bool {
#if SHADOW_RAYS && TRANSMISSION
    // A mesh that is all glass need not be traversed.
    if (instance.flags & HAS_GLASS) != 0u && instance.material != NONE && lets_light_by(instance, NONE) {
        return false;
    }
#endif
    return (instance.flags & select(VISIBLE, CASTS_SHADOWS, are_shadow_rays())) != 0u;
}

// Whether its shape is primitives, in a BVH of their own.
fn has_tree(instance: Instance) -> bool {
    return instance.kind == MESH || (POINT_CLOUDS && instance.kind == POINT_CLOUD);
}

fn in_world_space(rays: Rays) -> Rays {
    return Rays(rays.origin + broadcast(view.eye), rays.direction, rays.start, rays.end);
}

// Directions keep their scale, so a distance means the same in both spaces.
fn in_object_space(rays: Rays, instance: Instance) -> Rays {
    let matrix = object_from_world(instance);
    let origin = rays.origin + broadcast(view.eye - instance.position);
    return Rays(transformed(matrix, origin), transformed(matrix, rays.direction), rays.start, rays.end);
}

fn lets_light_by(instance: Instance, primitive: u32) -> bool {
    var material = instance.material;
    if material == NONE {
        let of_point = as_point(load_primitive(primitive)).material;
        material = select(load_triangle(primitive, TRIANGLE_TEXELS).material, of_point, POINT_CLOUDS && instance.kind == POINT_CLOUD);
    }
#if SCATTERS
    return shadow_transmittance(load_material(material)) > glass_threshold;
#else
    return (load_material(material).flags & MATERIAL_GLASS) != 0u;
#endif
}

// Shortens the rays that hit a primitive at `distance`.
fn ends_after(rays: Rays, distance: Floats, instance: Instance, primitive: u32) -> Floats {
    var hit = (distance > Floats(rays.start)) & (distance < rays.end);
#if SECTION
    let plane = section_in(instance);
    hit &= dots_with(rays.origin + scaled(rays.direction, distance), plane.xyz) <= Floats(plane.w);
#endif
#if SHADOW_RAYS && TRANSMISSION || SCATTERS && TRANSMISSION
    if are_shadow_rays() && (instance.flags & HAS_GLASS) != 0u && lane_bits(hit) != 0u {
        hit &= Bools(!lets_light_by(instance, primitive));
    }
#endif
#if CUTOUTS
    if (instance.flags & HAS_CUTOUT) != 0u {
        hit = alpha_test(hit, rays, distance, instance, primitive);
    }
#endif
    return select(rays.end, select(distance, Floats(INACTIVE), are_shadow_rays()), hit);
}

fn hit_primitive(rays: Rays, texels: PrimitiveTexels, instance: Instance, address: u32) -> Floats {
    var distance = hit_face(rays, as_vertices(texels), instance);
#if POINT_CLOUDS
    if instance.kind == POINT_CLOUD {
        distance = hit_point(rays, as_point(texels));
    }
#endif
    return ends_after(rays, distance, instance, address);
}

// Where rays enter and leave an analytic shape.
fn shape_interval(rays: Rays, instance: Instance) -> Interval {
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
#if FLUIDS
    if instance.kind == FLUID {
        return fluid_interval(rays, fluid_shape(instance));
    }
#endif
#if DISCS
    return Interval(hit_disc(rays), Floats(FAR));
#else
    return Interval(Floats(FAR), Floats(FAR));
#endif
}

fn hit_shape(rays: Rays, instance: Instance) -> Floats {
    var interval = shape_interval(rays, instance);
#if VISTAS
    if (instance.flags & FILLED) != 0u {
        interval.enter = max(interval.enter, min(interval.leave, Floats(1e-10)));
    }
#endif
#if TRANSMISSION
    interval.leave *= select(1.0, 1.0 + FAR_GLASS_BIAS, (instance.flags & HAS_GLASS) != 0u && instance.kind != DISC);
#endif
    let end = ends_after(rays, interval.enter, instance, NONE);
    if !SHOWS_FAR_SIDES {
        return end;
    }
    // The far side shows from inside, and through a hole in the near one. In a flat shape, the two are one.
    let is_flat = Bools(CUTOUTS) & (interval.leave - interval.enter < 1e-6 * interval.enter);
    return ends_after(ending_at(rays, end), select(interval.leave, Floats(FAR), is_flat), instance, NONE);
}

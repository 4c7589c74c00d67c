// The scene as scattered rays see it, and the two questions that they ask: what is the nearest hit, and is there any?
//
// Such rays share no nodes with their neighbours, and on a software adapter each fetch of a node costs as much as a dozen
// box tests. So a scene's plain boxes and spheres, if they are few, are in a uniform list, and every ray tests them all.
#expect LISTS_SHAPES: bool
#import shading/surface_point
#import trace/single/traverse

#binding var<uniform> transport: TransportScene;
#binding var<uniform> listed_shapes: array<ListedShape, MOST_LISTED>;

const MOST_LISTED = 128u;

struct TransportScene {
    // The node reference of the TLAS of all that is not listed.
    root: u32,
    first_light: u32,
    end_of_lights: u32,
    first_emitter: u32,
    emitter_count: u32,
    // One over the emitters' area times their luma, summed.
    inverse_emitter_power: f32,
    // The boxes come first in the list, and then the spheres.
    listed_boxes: u32,
    listed_count: u32,
    // The address of the first listed shape's instance. The others follow it.
    first_listed: u32,
}

// The rows of object_from_world, where the world is measured from the eye.
struct ListedShape {
    rows: mat3x4f,
}

#if LISTS_SHAPES
fn in_listed_space(ray: Rays, index: u32) -> Rays {
    let rows = listed_shapes[index].rows;
    return Rays(vec4f(ray.origin, 1.0) * rows, vec4f(ray.direction, 0.0) * rows, ray.start, ray.end);
}

fn unit_box_interval(ray: Rays) -> Interval {
    let reciprocal = 1.0 / nonzero3(ray.direction);
    let to_center = -ray.origin * reciprocal;
    let half = 0.5 * abs(reciprocal);
    return Interval(largest(to_center - half), -largest(-to_center - half));
}

fn with_listed(hit: Hit, start: f32, interval: Interval, index: u32) -> Hit {
    let distance = select(interval.leave, interval.enter, interval.enter > start);
    let is_hit = (interval.enter <= interval.leave) & (distance > start) & (distance < hit.distance);
    return Hit(select(hit.distance, distance, is_hit), select(hit.instance, transport.first_listed + index * INSTANCE_TEXELS, is_hit), NONE);
}
#endif

fn nearest_listed(ray: Rays) -> Hit {
    var hit = Hit(ray.end, NONE, NONE);
#if LISTS_SHAPES
    for (var index = 0u; index < transport.listed_boxes; index++) {
        hit = with_listed(hit, ray.start, unit_box_interval(in_listed_space(ray, index)), index);
    }
    for (var index = transport.listed_boxes; index < transport.listed_count; index++) {
        hit = with_listed(hit, ray.start, sphere_interval(in_listed_space(ray, index)), index);
    }
#endif
    return hit;
}

fn closest_hit(invocation: Invocation, ray: Rays) -> Hit {
    let listed = nearest_listed(ray);
    if LISTS_SHAPES && transport.root == NONE {
        return listed;
    }
    is_tracing_shadow = false;
    let hits = trace(invocation, ray, transport.root, Hits(listed.distance, listed.instance, NONE));
    return Hit(hits.end, hits.instance, hits.payload);
}

fn is_unblocked(invocation: Invocation, ray: Rays) -> bool {
    var is_clear = nearest_listed(ray).instance == NONE;
    if is_clear && transport.root != NONE {
        is_tracing_shadow = true;
        is_clear = unblocked(trace(invocation, ray, transport.root, no_hits(ray)));
    }
    return is_clear;
}

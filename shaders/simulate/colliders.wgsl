// What cloth and fluid collide with in one step: the distance to each solid, its normal and its velocity.
//
// Solids are where they are when the step starts. Ask once a step, and hold a point to the planes of its contacts
// through the substeps. That also keeps it on its own side of a mesh, which has no inside.
#import shared/math
#import simulate/collision_mesh

#binding var<uniform> colliders: Colliders;

const MOST_COLLIDERS = 256u;

const BOX_COLLIDER = 0u;
const FRUSTUM_COLLIDER = 1u;
const SPHERE_COLLIDER = 2u;
const DISC_COLLIDER = 3u;
const CAPSULE_COLLIDER = 4u;
const MESH_COLLIDER = 5u;

struct Collider {
    // Round all the places where it is in the step.
    low: vec3f,
    kind: u32,
    high: vec3f,
    // The farthest that any of it moves in the step.
    travel: f32,
    // A mesh's axes are its transform's. Any other's are of unit length.
    x_axis: vec3f,
    // A frustum's top over its base.
    top_x: f32,
    y_axis: vec3f,
    top_z: f32,
    z_axis: vec3f,
    // A mesh's root in `collision_meshes`.
    root: u32,
    center: vec3f,
    half_x: f32,
    velocity: vec3f,
    half_y: f32,
    // In radians a second.
    spin: vec3f,
    half_z: f32,
}

// lavapipe reads a uniform once for all of its lanes, and a storage buffer once for each.
struct Colliders {
    // Only `x` is used.
    count: vec4u,
    list: array<Collider, MOST_COLLIDERS>,
}

// The part of a solid that is nearest to a point.
struct Contact {
    // Out of the solid.
    normal: vec3f,
    // Negative inside it, and FAR if there is none.
    distance: f32,
    // Of its surface there.
    velocity: vec3f,
}

const NO_CONTACT = Contact(vec3f(), FAR, vec3f());

// The first collider from `first` on whose bounds are within `reach` of a point, or else their count.
// A loop of its own, so that lanes which run together pass over the far ones at little cost.
fn next_in_reach(first: u32, point: vec3f, reach: f32) -> u32 {
    var index = first;
    for (; index < colliders.count.x; index++) {
        if all(point + reach >= colliders.list[index].low) && all(point - reach <= colliders.list[index].high) {
            break;
        }
    }
    return index;
}

// The nearest solid that may come within `reach` of a point in this step.
fn nearest_contact(point: vec3f, reach: f32) -> Contact {
    return next_contact(point, reach, NO_CONTACT, NO_CONTACT);
}

// The nearest but for those that are known, and whatever their planes hide. Either may be NO_CONTACT.
fn next_contact(point: vec3f, reach: f32, first: Contact, second: Contact) -> Contact {
    let known = mat2x4f(vec4f(first.normal, first.distance), vec4f(second.normal, second.distance));
    var nearest = NO_CONTACT;
    var index = 0u;
    loop {
        index = next_in_reach(index, point, reach);
        if index >= colliders.count.x {
            break;
        }
        let collider = colliders.list[index];
        let within = min(reach + collider.travel, nearest.distance);
        let found = plane_of(collider, point - collider.center, within, known);
        if found.w < within && !is_hidden(found, known) {
            let arm = point - collider.center - found.xyz * found.w;
            nearest = Contact(found.xyz, found.w, collider.velocity + cross(collider.spin, arm));
        }
        index++;
    }
    return nearest;
}

// A normal and a signed distance, for a point that is measured from the collider's centre.
fn plane_of(collider: Collider, point: vec3f, within: f32, known: mat2x4f) -> vec4f {
    let axes = mat3x3f(collider.x_axis, collider.y_axis, collider.z_axis);
    if collider.kind == MESH_COLLIDER {
        return mesh_plane(collider.root, axes, point, within, known);
    }
    let local = point * axes;
    let half = vec3f(collider.half_x, collider.half_y, collider.half_z);
    var plane = vec4f();
    switch collider.kind {
        case BOX_COLLIDER: { plane = box_plane(local, half); }
        case FRUSTUM_COLLIDER: { plane = frustum_plane(local, half, vec2f(collider.top_x, collider.top_z)); }
        case SPHERE_COLLIDER: { plane = ellipsoid_plane(local, half); }
        case DISC_COLLIDER: { plane = disc_plane(local, half.xz); }
        default: { plane = capsule_plane(local, half); }
    }
    return vec4f(axes * plane.xyz, plane.w);
}

fn sides_of(point: vec3f) -> vec3f {
    return select(vec3f(-1.0), vec3f(1.0), point >= vec3f());
}

fn farther(a: vec4f, b: vec4f) -> vec4f {
    return select(a, b, b.w > a.w);
}

fn box_plane(point: vec3f, half: vec3f) -> vec4f {
    let past = abs(point) - half;
    let face = farther(vec4f(0.0, 1.0, 0.0, past.y), farther(vec4f(1.0, 0.0, 0.0, past.x), vec4f(0.0, 0.0, 1.0, past.z)));
    return select(face, plane_along(max(past, vec3f())), face.w > 1e-6 * largest(half)) * vec4f(sides_of(point), 1.0);
}

// The face that the point is farthest in front of. Beyond an edge, that is a little less than the distance.
fn frustum_plane(point: vec3f, half: vec3f, top: vec2f) -> vec4f {
    let from_base = vec3f(abs(point.x) - half.x, point.y + half.y, abs(point.z) - half.z);
    let lean = half.xz * (1.0 - top);
    let across = unit(vec3f(2.0 * half.y, lean.x, 0.0));
    let along = unit(vec3f(0.0, lean.y, 2.0 * half.y));
    let side = farther(vec4f(across, dot(across, from_base)), vec4f(along, dot(along, from_base)));
    let sides = sides_of(point);
    return farther(vec4f(0.0, sides.y, 0.0, abs(point.y) - half.y), side * vec4f(sides.x, 1.0, sides.z, 1.0));
}

// The tangent plane where the line from the centre leaves it, which for a ball is exact.
fn ellipsoid_plane(point: vec3f, half: vec3f) -> vec4f {
    let on_ball = plane_along(point / half).xyz;
    let normal = unit(on_ball / half);
    return vec4f(normal, dot(normal, point - on_ball * half));
}

fn disc_plane(point: vec3f, half: vec2f) -> vec4f {
    let on_disc = point.xz / max(length(point.xz / half), 1.0);
    return plane_along(point - vec3f(on_disc.x, 0.0, on_disc.y));
}

fn capsule_plane(point: vec3f, half: vec3f) -> vec4f {
    let straight = max(half.y - half.x, 0.0);
    return plane_along(point - vec3f(0.0, clamp(point.y, -straight, straight), 0.0)) - vec4f(vec3f(), half.x);
}

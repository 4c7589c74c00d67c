// One ray against the eight children of a node, and the order in which it visits those that it meets.
#import shared/wide_bvh
#import trace/rays

// A ray, with what is precomputed for its box tests in one tree.
struct PrecomputedRay {
    origin: vec3f,
    direction: vec3f,
    reciprocal: vec3f,
    // A bit for each axis along which it runs backward.
    octant: u32,
}

fn precompute_ray(ray: Rays) -> PrecomputedRay {
    let reciprocal = 1.0 / nonzero3(ray.direction);
    return PrecomputedRay(ray.origin, ray.direction, reciprocal, dot(vec3u(reciprocal < vec3f()), vec3u(1u, 2u, 4u)));
}

// The slab test of four children, whose planes are a byte each of `near` and `far`. Plane p is at the distance
// p * per_cell + to_near, or + to_far. Returns where the ray enters each, or FAR.
fn enter_four(near: vec3u, far: vec3u, per_cell: vec3f, to_near: vec3f, to_far: vec3f, end: f32) -> vec4f {
    var enter = vec4f();
    var leave = vec4f(end);
    for (var axis = 0u; axis < 3u; axis++) {
        enter = max(enter, vec4f(bytes_of(near[axis])) * per_cell[axis] + to_near[axis]);
        leave = min(leave, vec4f(bytes_of(far[axis])) * per_cell[axis] + to_far[axis]);
    }
    return select(vec4f(FAR), enter, enter <= leave);
}

// Where a ray enters the box in each slot, short of `end`; or FAR.
fn entry_distances(ray: PrecomputedRay, node: WideNode, end: f32) -> mat2x4f {
    let offset = node.origin - ray.origin;
    // Wider by the rounding of what follows, so that no ray slips past a box that it touches.
    let slack = dot(abs(offset) + 255.0 * node.cell, vec3f(4e-7)) * abs(ray.reciprocal);
    let to_near = offset * ray.reciprocal - slack;
    let to_far = offset * ray.reciprocal + slack;
    let per_cell = node.cell * ray.reciprocal;

    // The near planes first.
    let x = select(node.planes[0], node.planes[0].zwxy, ray.reciprocal.x < 0.0);
    let y = select(node.planes[1], node.planes[1].zwxy, ray.reciprocal.y < 0.0);
    let z = select(node.planes[2], node.planes[2].zwxy, ray.reciprocal.z < 0.0);
    return mat2x4f(
        enter_four(vec3u(x.x, y.x, z.x), vec3u(x.z, y.z, z.z), per_cell, to_near, to_far, end),
        enter_four(vec3u(x.y, y.y, z.y), vec3u(x.w, y.w, z.w), per_cell, to_near, to_far, end),
    );
}

fn slots_where(low: vec4<bool>, high: vec4<bool>) -> u32 {
    return dot(vec4u(low), vec4u(1u, 2u, 4u, 8u)) | dot(vec4u(high), vec4u(16u, 32u, 64u, 128u));
}

// Moves each of eight bits from place n to place n ^ octant. Slots in that order go roughly from front to back, with no sort.
fn in_octant_order(slots: u32, octant: u32) -> u32 {
    var bits = slots;
    bits = select(bits, ((bits & 0x55u) << 1u) | ((bits >> 1u) & 0x55u), (octant & 1u) != 0u);
    bits = select(bits, ((bits & 0x33u) << 2u) | ((bits >> 2u) & 0x33u), (octant & 2u) != 0u);
    return select(bits, ((bits & 0x0fu) << 4u) | (bits >> 4u), (octant & 4u) != 0u);
}

// A node group is the children of one node that a ray has yet to visit: a bit for each in octant order, under the node's
// number. It is one word, which keeps the stack short.
const GROUP_BITS = 0xffu;
const NO_GROUP = 0u;

fn is_empty(group: u32) -> bool {
    return (group & GROUP_BITS) == 0u;
}

fn parent_of(group: u32) -> u32 {
    return (group >> 8u) * WIDE_NODE_TEXELS;
}

// The node group of the children that a ray meets.
fn children_met(ray: PrecomputedRay, address: u32, end: f32) -> u32 {
    let node = load_wide_node(address);
    let distances = entry_distances(ray, node, end);
    let slots = slots_where(distances[0] < vec4f(FAR), distances[1] < vec4f(FAR)) & node.occupied;
    return ((address / WIDE_NODE_TEXELS) << 8u) | in_octant_order(slots, ray.octant);
}

// The part of a group whose boxes the ray enters first, for when a rough order will not do.
fn nearest_of(group: u32, ray: PrecomputedRay) -> u32 {
    let slots = vec4u(in_octant_order(group & GROUP_BITS, ray.octant));
    let distances = entry_distances(ray, load_wide_node(parent_of(group)), FAR);
    let low = select(vec4f(FAR), distances[0], (slots & vec4u(1u, 2u, 4u, 8u)) != vec4u());
    let high = select(vec4f(FAR), distances[1], (slots & vec4u(16u, 32u, 64u, 128u)) != vec4u());
    let least = vec4f(-highest(-min(low, high)));
    return group & in_octant_order(slots_where(low == least, high == least), ray.octant);
}

// Takes the next child out of a group that is not empty, and returns its node reference.
fn take_child(group: ptr<function, u32>, ray: PrecomputedRay, is_sorted: bool) -> u32 {
    var candidates = *group;
    if is_sorted && countOneBits(candidates & GROUP_BITS) > 1u {
        candidates = nearest_of(candidates, ray);
    }
    let place = firstTrailingBit(candidates);
    *group ^= 1u << place;
    return load_child(parent_of(*group), place ^ ray.octant);
}

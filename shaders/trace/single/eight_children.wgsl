// One ray against the eight children of a node.
#import shared/wide_bvh
#import trace/single/slots

const SLOT_COUNT = 8u;
// Nodes are at multiples of this.
const NODE_ALIGNMENT = WIDE_NODE_TEXELS;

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

// Which of the `candidates`, a bit for each slot, the ray meets.
fn children_met(ray: PrecomputedRay, address: u32, candidates: u32, end: f32) -> ChildrenMet {
    let node = load_wide_node(address);
    let distances = entry_distances(ray, node, end);
    let open = vec4u(candidates & node.occupied);
    let low = (distances[0] < vec4f(FAR)) & ((open & LOW_BITS) != vec4u());
    let high = (distances[1] < vec4f(FAR)) & ((open & HIGH_BITS) != vec4u());

    // A key is a child's distance, with its slot in the low bits.
    let unmet = vec4u(0xffffffffu);
    let keys = min(
        select(unmet, (bitcast<vec4u>(distances[0]) & vec4u(0x7ffffff8u)) | vec4u(0u, 1u, 2u, 3u), low),
        select(unmet, (bitcast<vec4u>(distances[1]) & vec4u(0x7ffffff8u)) | vec4u(4u, 5u, 6u, 7u), high),
    );
    let bits = select(vec4u(), LOW_BITS, low) | select(vec4u(), HIGH_BITS, high);
    return ChildrenMet(bits.x | bits.y | bits.z | bits.w, min(min(keys.x, keys.y), min(keys.z, keys.w)) & 7u);
}

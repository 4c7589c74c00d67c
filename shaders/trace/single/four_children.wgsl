// One ray against the four children of a packets' node. Scattered rays go singly on a software adapter too.
#import shared/bvh
#import trace/single/slots

const SLOT_COUNT = 4u;
// Nodes are at multiples of this.
const NODE_ALIGNMENT = 1u;

fn load_child(node_address: u32, slot: u32) -> u32 {
    return word_of(load_children(node_address), slot);
}

// Where a ray enters a box, short of `end`; or FAR.
fn entry_distance(ray: PrecomputedRay, packed: PackedBox, end: f32) -> f32 {
    let to_center = packed.center - ray.origin;
    // Wider by the rounding of what follows, so that no ray slips past a box that it touches.
    let half = (half_size(packed) + dot(abs(to_center), vec3f(4e-7))) * abs(ray.reciprocal);
    let enter = max(largest(to_center * ray.reciprocal - half), 0.0);
    return select(FAR, enter, enter <= min(-largest(-to_center * ray.reciprocal - half), end));
}

// Which of the `candidates`, a bit for each slot, the ray meets.
fn children_met(ray: PrecomputedRay, address: u32, candidates: u32, end: f32) -> ChildrenMet {
    let node = load_node(address);
    let distances = vec4f(
        entry_distance(ray, node.boxes[0], end),
        entry_distance(ray, node.boxes[1], end),
        entry_distance(ray, node.boxes[2], end),
        entry_distance(ray, node.boxes[3], end),
    );
    let met = (distances < vec4f(FAR)) & (node.children != vec4u(NONE)) & ((vec4u(candidates) & LOW_BITS) != vec4u());
    return ChildrenMet(dot(vec4u(met), LOW_BITS), highest_lane(select(vec4f(-FAR), -distances, met)));
}

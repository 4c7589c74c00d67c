// BVH refit. Copies one level of nodes, with boxes that fit the deformed triangles. The level below is done already.
// An invocation takes a node.
#import deform/tasks
#import shared/bits
#import shared/bvh

struct Box {
    low: vec3f,
    high: vec3f,
}

const NO_BOX = Box(vec3f(1e30), vec3f(-1e30));

fn around_leaf(mesh: DeformParams, first: u32, count: u32) -> Box {
    var box = NO_BOX;
    for (var vertex = 0u; vertex < 3u * count; vertex++) {
        let position = xyz(deformed[first + vertex / 3u * mesh.stride + vertex % 3u]);
        box = Box(min(box.low, position), max(box.high, position));
    }
    return box;
}

fn around_node(node: u32) -> Box {
    var box = NO_BOX;
    let count = dot(vec4u(deformed[node + 4u] != vec4u(NONE)), vec4u(1u));
    for (var child = node; child < node + count; child++) {
        let packed = PackedBox(xyz(deformed[child]), deformed[child].w);
        box = Box(min(box.low, packed.center - half_size(packed)), max(box.high, packed.center + half_size(packed)));
    }
    return box;
}

// The twin of `pack_box` in `bvh.rs`.
fn pack_box(box: Box) -> vec4u {
    let center = 0.5 * (box.low + box.high);
    let half = max(box.high - center, center - box.low) + abs(center) * 2.4e-7;
    let exponent = (bitcast<u32>(max(max(half.x, half.y), max(half.z, 1e-30)) / 254.0) >> 23u) + 1u;
    let steps = vec3u(ceil(half * bitcast<f32>((254u - exponent) << 23u)));
    return vec4u(bitcast<vec3u>(center), steps.x | (steps.y << 8u) | (steps.z << 16u) | (exponent << 24u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let work = work_of(invocation);
    if !work.exists {
        return;
    }
    let mesh = work.mesh;
    let offset = word_of(fetch(mesh.node_order + work.item / 4u), work.item) * NODE_TEXELS;
    let children = load_children(mesh.rest + offset);
    for (var child = 0u; child < 4u; child++) {
        let node_ref = word_of(children, child);
        let below = mesh.copy + address_of(node_ref) - mesh.rest;
        if is_node(node_ref) {
            deformed[mesh.copy + offset + child] = pack_box(around_node(below));
        } else if node_ref != NONE {
            deformed[mesh.copy + offset + child] = pack_box(around_leaf(mesh, below, leaf_count(node_ref)));
        }
    }
    deformed[mesh.copy + offset + 4u] = select(children - mesh.rest + mesh.address, children, children == vec4u(NONE));
}

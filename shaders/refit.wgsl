// Copies one level of a BVH's nodes, with boxes that fit the bent triangles. The level below is done already.
#import bend
#import words

struct Box {
    low: vec3f,
    high: vec3f,
}

const NO_BOX = Box(vec3f(1e30), vec3f(-1e30));

fn around_leaf(bend: Bend, first: u32, count: u32) -> Box {
    var box = NO_BOX;
    for (var corner = 0u; corner < 3u * count; corner++) {
        let position = xyz(bent[first + corner / 3u * bend.stride + corner % 3u]);
        box = Box(min(box.low, position), max(box.high, position));
    }
    return box;
}

fn around_node(node: u32) -> Box {
    var box = NO_BOX;
    let count = dot(vec4u(bent[node + 4u] != vec4u(NONE)), vec4u(1u));
    for (var child = node; child < node + count; child++) {
        let packed = PackedBox(xyz(bent[child]), bent[child].w);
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
    let bend = work.bend;
    let offset = word_of(fetch(bend.node_order + work.item / 4u), work.item) * NODE_TEXELS;
    let links = load_links(bend.rest + offset);
    for (var child = 0u; child < 4u; child++) {
        let link = word_of(links, child);
        let below = bend.copy + leaf_address(link) - bend.rest;
        if is_node(link) {
            bent[bend.copy + offset + child] = pack_box(around_node(below));
        } else if link != NONE {
            bent[bend.copy + offset + child] = pack_box(around_leaf(bend, below, leaf_count(link)));
        }
    }
    bent[bend.copy + offset + 4u] = select(links - bend.rest + bend.address, links, links == vec4u(NONE));
}

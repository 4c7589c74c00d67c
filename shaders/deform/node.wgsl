// Refitting a four-wide node.
#import deform/boxes

fn around_node(node: u32) -> Box {
    var box = NO_BOX;
    let count = dot(vec4u(deformed[node + 4u] != vec4u(NONE)), vec4u(1u));
    for (var child = node; child < node + count; child++) {
        let packed = PackedBox(xyz(deformed[child]), deformed[child].w);
        box = joined(box, Box(packed.center - half_size(packed), packed.center + half_size(packed)));
    }
    return box;
}

// The twin of `pack_box` in `nodes.rs`.
fn pack_box(box: Box) -> vec4u {
    let center = 0.5 * (box.low + box.high);
    let half = max(box.high - center, center - box.low) + abs(center) * 2.4e-7;
    let exponent = (bitcast<u32>(max(max(half.x, half.y), max(half.z, 1e-30)) / 254.0) >> 23u) + 1u;
    let steps = vec3u(ceil(half * bitcast<f32>((254u - exponent) << 23u)));
    return vec4u(bitcast<vec3u>(center), steps.x | (steps.y << 8u) | (steps.z << 16u) | (exponent << 24u));
}

fn refit_node(mesh: DeformParams, index: u32) {
    let offset = index * NODE_TEXELS;
    let children = load_children(mesh.rest + offset);
    for (var child = 0u; child < 4u; child++) {
        let node_ref = word_of(children, child);
        let below = copy_of(mesh, node_ref);
        if is_node(node_ref) {
            deformed[mesh.copy + offset + child] = pack_box(around_node(below));
        } else if node_ref != NONE {
            deformed[mesh.copy + offset + child] = pack_box(around_leaf(mesh, below, leaf_count(node_ref)));
        }
    }
    deformed[mesh.copy + offset + 4u] = relocated(mesh, children);
}

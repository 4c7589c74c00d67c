// Refitting an eight-wide node. This is the twin of `wide_node` in `nodes.rs`.
#import deform/boxes
#import shared/wide_bvh

fn child_box(mesh: DeformParams, node_ref: u32) -> Box {
    let below = copy_of(mesh, node_ref);
    if is_node(node_ref) {
        let origin = xyz(deformed[below]);
        return Box(origin, origin + 255.0 * xyz(deformed[below + 1u]));
    }
    return around_leaf(mesh, below, leaf_count(node_ref));
}

fn refit_node(mesh: DeformParams, index: u32) {
    let rest = mesh.rest + index * WIDE_NODE_TEXELS;
    var whole = NO_BOX;
    for (var slot = 0u; slot < 8u; slot++) {
        whole = joined(whole, child_box(mesh, load_child(rest, slot)));
    }
    let margin = max(abs(whole.low), abs(whole.high)) * 2.4e-7;
    let origin = whole.low - margin;
    let cell = max((whole.high + margin - origin) * (1.000001 / 255.0), vec3f(1e-30));

    var planes = array<vec4u, 3>();
    for (var slot = 0u; slot < 8u; slot++) {
        let box = child_box(mesh, load_child(rest, slot));
        let low = vec3u(clamp(floor((box.low - margin - origin) / cell), vec3f(), vec3f(255.0)));
        let high = vec3u(clamp(ceil((box.high + margin - origin) / cell), vec3f(), vec3f(255.0)));
        let place = select(vec2u(1u, 0u), vec2u(0u, 1u), slot >= 4u) << vec2u(slot % 4u * 8u);
        planes[0] |= vec4u(low.x * place, high.x * place);
        planes[1] |= vec4u(low.y * place, high.y * place);
        planes[2] |= vec4u(low.z * place, high.z * place);
    }

    let copy = copy_of(mesh, rest);
    deformed[copy] = vec4u(bitcast<vec3u>(origin), load_wide_node(rest).occupied);
    deformed[copy + 1u] = vec4u(bitcast<vec3u>(cell), 0u);
    deformed[copy + 2u] = planes[0];
    deformed[copy + 3u] = planes[1];
    deformed[copy + 4u] = planes[2];
    deformed[copy + FIRST_CHILD_TEXEL] = relocated(mesh, fetch(rest + FIRST_CHILD_TEXEL));
    deformed[copy + FIRST_CHILD_TEXEL + 1u] = relocated(mesh, fetch(rest + FIRST_CHILD_TEXEL + 1u));
}

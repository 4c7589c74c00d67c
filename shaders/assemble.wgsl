// Copies each triangle, with the corners that `skin` has moved.
#import bend

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let work = work_of(invocation);
    if !work.exists {
        return;
    }
    let bend = work.bend;
    let offset = bend.first_triangle + work.item * bend.stride;
    let corners = bend.corners + fetch(bend.indices + work.item).xyz;
    let is_flat = load_corner(bend.rest + offset).normal == 0u;
    let kept = select(vec4u(0xffffffffu), vec4u(vec3u(0xffffffffu), 0u), is_flat);
    bent[bend.copy + offset] = bent[corners.x] & kept;
    bent[bend.copy + offset + 1u] = bent[corners.y] & kept;
    bent[bend.copy + offset + 2u] = bent[corners.z] & kept;
    for (var texel = offset + 3u; texel < offset + bend.stride; texel++) {
        bent[bend.copy + texel] = fetch(bend.rest + texel);
    }
}

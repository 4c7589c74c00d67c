// Finds the four nearest points of other parts of the cloth, within half a cell. An invocation takes a point.
//
// The lists are in whatever order the atomics ran, but the four best are the same in any order.
#import simulate/cloth/hash

#input links: rgba32uint
#binding var<storage, read> slots: array<u32>;
// Nearest first: each a measure of nearness above a packed texel, or 0.
#binding var neighbors: texture_storage_2d<rgba32uint, write>;

// Only a cloth that is crushed to a point has so many. It keeps the search within lavapipe's loop limit.
const MOST_VISITS = 4096u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let texel = texel_of(invocation);
    if !is_point(texel) {
        return;
    }
    let position = floats(read_links(texel)).xyz;
    let radius = 0.5 * cloth.cell_size;
    let first_cell = cell_of(position - radius);

    var best = vec4u();
    var visits = 0u;
    for (var corner = 0u; corner < 8u; corner++) {
        var other = slots[slot_of(first_cell + ((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)))];
        for (; other != 0u && visits < MOST_VISITS; visits++) {
            let link = read_links(unpack_texel(other));
            let apart = (floats(link).xyz - position) / radius;
            let nearness = 1.0 - dot(apart, apart);
            let is_other_part = distance_at_rest(texel, unpack_texel(other)) > 1.05 * radius;
            let key = select(0u, (rounded(nearness * 4095.0) << 20u) | other, nearness > 0.0 && is_other_part);
            best = max(best, min(vec4u(0xffffffffu, best.xyz), vec4u(key)));
            other = link.w;
        }
    }
    textureStore(neighbors, texel, best);
}

// Adds a sample of the picture to the cluster of its nearest entry. An invocation takes a sample.
#import palette/entries
#import shared/hash
#import shared/invocation

#input source: rgba8unorm
#binding var<storage, read_write> clusters: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let item = item_of(invocation, vec2u(PALETTE_SAMPLES_ACROSS));
    if any(item >= vec2u(PALETTE_SAMPLES_ACROSS)) {
        return;
    }
    let share = (vec2f(item) + hash3(vec3u(item, params.round)).xy) / f32(PALETTE_SAMPLES_ACROSS);
    let color = read_source(min(vec2u(share * vec2f(params.picture_size)), params.picture_size - 1u));
    if color.a < 0.5 {
        return;
    }
    var nearest = 0xffffffffu;
    for (var index = 0u; index < params.color_count; index++) {
        nearest = min(nearest, entry_key(index, color.rgb));
    }
    let first = (nearest & 0xffu) * CLUSTER_WORDS;
    let error = min(rounded(sqrt(min(bitcast<f32>(nearest), 1.0)) * 255.0), 255u);
    let bytes = rounded3(color.rgb * 255.0);
    atomicAdd(&clusters[first], bytes.r);
    atomicAdd(&clusters[first + 1u], bytes.g);
    atomicAdd(&clusters[first + 2u], bytes.b);
    atomicAdd(&clusters[first + 3u], 1u);
    atomicAdd(&clusters[first + 4u], error * error);
    atomicMax(&clusters[first + 5u], (error << 24u) | pack_bytes(vec4f(color.rgb, 0.0)));
}

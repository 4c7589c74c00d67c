// One pass of an edge-avoiding à-trous filter, which blurs as far as the variance calls for.
// Dammertz and others, "Edge-Avoiding À-Trous Wavelet Transform"; Schied and others, "Spatiotemporal Variance-Guided Filtering".
#import denoise/texel
#import shared/color
#import shared/invocation
#import transport/film_input

#input noisy: rgba32uint

// The standard deviations by which two pixels' light may differ, and still be taken for the same.
const TOLERANCE = 2.5;

// Outside the picture, it has no depth.
fn tap_at(pixel: vec2u, offset: vec2i) -> NoisyPixel {
    let step = offset * i32(params.stride);
    let neighbor = neighbor_of(pixel, step);
    var tap = unpack_noisy(read_noisy(neighbor));
    tap.depth *= f32(all(vec2i(neighbor) == vec2i(pixel) + step));
    return tap;
}

// How much the surface's own depth changes over a stride. At an edge, the side that changes less is on the surface.
fn slope_at(pixel: vec2u, depth: f32, axis: vec2i) -> f32 {
    return min(abs(tap_at(pixel, axis).depth - depth), abs(tap_at(pixel, -axis).depth - depth));
}

fn filtered_at(pixel: vec2u, own: NoisyPixel) -> NoisyPixel {
    let slope = slope_at(pixel, own.depth, vec2i(1, 0)) + slope_at(pixel, own.depth, vec2i(0, 1));
    let per_depth = 1.0 / (1.5 * min(slope, 0.02 * f32(params.stride) * own.depth) + 0.005 * own.depth);
    var sum = vec4f();
    var variance = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let other = tap_at(pixel, offset);
        // Both variances count, so a bright path gives its neighbours as much as it loses, and the picture is no darker.
        let in_light = luma(other.light - own.light) * inverseSqrt(own.variance + other.variance + 1e-12) / TOLERANCE;
        let in_depth = (other.depth - own.depth) * per_depth;
        let tent = select(vec2f(0.6), vec2f(1.0), offset == vec2i());
        let likeness = exp2(-min(in_light * in_light + in_depth * in_depth, 60.0)) * normal_weight(own.normal, other.normal);
        let weight = tent.x * tent.y * likeness * f32(other.depth > 0.0);
        sum += vec4f(other.light, 1.0) * weight;
        variance += other.variance * weight * weight;
    }
    return NoisyPixel(sum.rgb / sum.a, variance / (sum.a * sum.a), own.normal, own.depth);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, params.size);
    if any(pixel >= params.size) {
        return;
    }
    var own = tap_at(pixel, vec2i());
    if own.depth > 0.0 {
        own = filtered_at(pixel, own);
    }
    var texel = pack_noisy(own);
    if params.is_last != 0u {
        var mean = load_film(pixel);
        mean.radiance = own.light * demodulator(mean.albedo);
        texel = pack_film_light(mean);
    }
    textureStore(filtered, pixel, texel);
}

// The denoiser's first pass: it divides the film's light by the albedo, and estimates its variance.
#import denoise/texel
#import shared/color
#import shared/invocation
#import transport/film_input

// With fewer, a pixel's own paths say less of its variance than its neighbours do.
const ENOUGH_SAMPLES = 4u;

fn variance_at(pixel: vec2u, normal: vec3f) -> f32 {
    // The weight; the luma and its square; and the variance of one path.
    var sums = vec4f(1e-6, 0.0, 0.0, 0.0);
    for (var tap = 0; tap < 9; tap++) {
        let other = load_film(neighbor_of(pixel, vec2i(tap % 3, tap / 3) - 1));
        let scale = 1.0 / luma(demodulator(other.albedo));
        let light = min(luma(other.radiance) * scale, 1e9);
        let within = clamp(other.second_moment * scale * scale - light * light, 0.0, 1e18);
        sums += vec4f(1.0, light, light * light, within) * (normal_weight(normal, other.normal) * f32(other.depth > 0.0));
    }
    let means = sums / sums.x;
    if params.samples < ENOUGH_SAMPLES {
        return max(means.z - means.y * means.y, 0.0);
    }
    return means.w / f32(params.samples - 1u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, params.size);
    if all(pixel < params.size) {
        let own = load_film(pixel);
        let light = clamp(own.radiance / demodulator(own.albedo), vec3f(), vec3f(1e9));
        textureStore(filtered, pixel, pack_noisy(NoisyPixel(light, variance_at(pixel, own.normal), own.normal, own.depth)));
    }
}

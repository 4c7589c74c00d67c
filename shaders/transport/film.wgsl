// The film: the means of each pixel's paths so far, in two texels.
#import shared/bits

struct FilmPixel {
    // After the exposure, and before the tone map.
    radiance: vec3f,
    // As in a GBufferSample.
    tone_map_bypass: f32,
    alpha: f32,
    // The rest guides the denoiser: the first surface that a path met, and the square of the radiance's luma.
    albedo: vec3f,
    normal: vec3f,
    depth: f32,
    second_moment: f32,
}

// `a` times one weight, plus `b` times another.
fn weighted_sum(a: FilmPixel, a_weight: f32, b: FilmPixel, b_weight: f32) -> FilmPixel {
    return FilmPixel(
        a.radiance * a_weight + b.radiance * b_weight,
        a.tone_map_bypass * a_weight + b.tone_map_bypass * b_weight,
        a.alpha * a_weight + b.alpha * b_weight,
        a.albedo * a_weight + b.albedo * b_weight,
        a.normal * a_weight + b.normal * b_weight,
        a.depth * a_weight + b.depth * b_weight,
        a.second_moment * a_weight + b.second_moment * b_weight,
    );
}

fn pack_film_light(pixel: FilmPixel) -> vec4u {
    let shares = rounded2(saturate(vec2f(pixel.tone_map_bypass, pixel.alpha)) * 65535.0);
    return vec4u(bitcast<vec3u>(pixel.radiance), shares.x | (shares.y << 16u));
}

fn pack_film_guides(pixel: FilmPixel) -> vec4u {
    return vec4u(pack_tens(pixel.albedo), pack_tens(pixel.normal * 0.5 + 0.5), bitcast<vec2u>(vec2f(pixel.depth, pixel.second_moment)));
}

fn unpack_film(light: vec4u, guides: vec4u) -> FilmPixel {
    let shares = vec2f(vec2i(vec2u(light.w & 0xffffu, light.w >> 16u))) * (1.0 / 65535.0);
    let rest = bitcast<vec2f>(guides.zw);
    return FilmPixel(bitcast<vec3f>(light.xyz), shares.x, shares.y, unpack_tens(guides.x), unpack_tens(guides.y) * 2.0 - 1.0, rest.x, rest.y);
}

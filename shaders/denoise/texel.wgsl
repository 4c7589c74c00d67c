// What the denoiser knows of a pixel. It is one texel, since each pass fetches thirteen.
#import shared/bits

struct NoisyPixel {
    // The radiance over the albedo, so that filtering it leaves textures sharp.
    light: vec3f,
    // That of the light's luma.
    variance: f32,
    // The mean of the paths' normals, which is shorter where they differ.
    normal: vec3f,
    // 0 where there is no lit surface. Such a pixel is left as it is.
    depth: f32,
}

fn demodulator(albedo: vec3f) -> vec3f {
    return max(albedo, vec3f(0.02));
}

// The normal takes the low 10 bits of the light's floats. The depth and the variance are the tops of positive floats, in
// 20 bits and in 12.
fn pack_noisy(pixel: NoisyPixel) -> vec4u {
    let light = (bitcast<vec3u>(pixel.light) + 512u) & vec3u(0xfffffc00u);
    let depth = (bitcast<u32>(pixel.depth) << 1u) & 0xfffff000u;
    let variance = (bitcast<u32>(pixel.variance) >> 19u) & 0xfffu;
    return vec4u(light | rounded3(saturate(pixel.normal * 0.5 + 0.5) * 1023.0), depth | variance);
}

fn unpack_noisy(texel: vec4u) -> NoisyPixel {
    return NoisyPixel(
        bitcast<vec3f>(texel.xyz & vec3u(0xfffffc00u)),
        bitcast<f32>((texel.w & 0xfffu) << 19u),
        vec3f(vec3i(texel.xyz & vec3u(1023u))) * (2.0 / 1023.0) - 1.0,
        bitcast<f32>((texel.w & 0xfffff000u) >> 1u),
    );
}

#binding var<uniform> params: DenoiseParams;
#binding var filtered: texture_storage_2d<rgba32uint, write>;

struct DenoiseParams {
    size: vec2u,
    // The paths in each pixel of the film.
    samples: u32,
    // The pixels from one tap to the next.
    stride: u32,
    // Whether this pass writes the film's light again.
    is_last: u32,
}

// The pixel at an offset from another. Past an edge, it is the one at the edge.
fn neighbor_of(pixel: vec2u, offset: vec2i) -> vec2u {
    return vec2u(clamp(vec2i(pixel) + offset, vec2i(), vec2i(params.size) - 1));
}

// The more samples there are, the less of a surface's relief is given up for smoothness.
fn normal_weight(a: vec3f, b: vec3f) -> f32 {
    return saturate(1.0 - min(4.0 + f32(params.samples), 30.0) * dot(a - b, a - b));
}

// Light of any brightness, in one word.
#import shared/bits

// Square roots spend the bits on the dark end, where steps would show: 9 bits a channel, and a
// shared exponent from 2^-16 to 2^15.
fn pack_radiance(radiance: vec3f) -> u32 {
    let root = sqrt(clamp(radiance, vec3f(), vec3f(1e8)));
    let exponent = bitcast<u32>(max(max(root.r, root.g), max(root.b, 1.0 / 65536.0)) * 1.002) >> 23u;
    let mantissas = rounded3(root * bitcast<f32>((262u - exponent) << 23u));
    return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | ((exponent - 111u) << 27u);
}

fn unpack_radiance(packed: u32) -> vec3f {
    let mantissas = (vec3u(packed) >> vec3u(0u, 9u, 18u)) & vec3u(511u);
    let root = vec3f(vec3i(mantissas)) * bitcast<f32>(((packed >> 27u) + 103u) << 23u);
    return root * root;
}

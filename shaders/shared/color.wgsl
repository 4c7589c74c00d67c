// Between linear light and sRGB.
#import shared/bits

fn linear_from_srgb(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn srgb_from_linear(light: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(light, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, light * 12.92, light <= vec3f(0.0031308));
}

fn unpack_srgb(packed: u32) -> vec3f {
    return linear_from_srgb(unpack_bytes(packed).rgb);
}

fn luma(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

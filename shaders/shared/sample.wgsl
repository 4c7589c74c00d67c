// What `trace` leaves for the console ramp in place of a receiver's look, and how a pixel names its glyph.
#import color

// How a sample is lit: not at all and with no glyph; at full brightness; by lights; by lights that also change its colour.
const BLANK = 0u;
const ALWAYS_BRIGHT = 1u;
const TEXTURED = 2u;
const PLAIN = 3u;

// The brightness of the last glyph.
const FULL = 13.0;

// Colours are sRGB.
struct Sample {
    kind: u32,
    color: vec3f,
    // The additive billboards in front of it.
    added: vec3f,
}

// The first word is the receiver's, since shadow rays need its normal.
fn pack_sample(look: vec4u, sample: Sample) -> vec4u {
    return vec4u(look.x, sample.kind, pack_bytes(vec4f(sample.color, 0.0)), pack_bytes(vec4f(sample.added, 0.0)));
}

fn unpack_sample(look: vec4u) -> Sample {
    return Sample(look.y, unpack_bytes(look.z).rgb, unpack_bytes(look.w).rgb);
}

// An alpha of 0 is a space, and any other is one of the ramp's glyphs.
fn alpha_from_brightness(brightness: f32) -> f32 {
    return (ceil(brightness) + 1.0) / (FULL + 1.0);
}

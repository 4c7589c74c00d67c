// A picture that is ink has the ink's colour at each pixel. Its alpha has how much ink there is, and in its lowest bit
// whether the pixel is on a line.
#import shared/bits
#import shared/color

fn pack_ink(density: f32, is_line: bool) -> f32 {
    return (2.0 * round(saturate(density) * 127.0) + f32(is_line)) / 255.0;
}

fn is_on_line(alpha: f32) -> bool {
    return (rounded(alpha * 255.0) & 1u) != 0u;
}

// A strong colour counts for more than its luma.
fn brightness_of(color: vec3f) -> f32 {
    return mix(luma(color), max(color.r, max(color.g, color.b)), 0.5);
}

// How much light ink a colour deserves, from 0 to 1. Dark backgrounds get none.
fn tone_of(color: vec3f) -> f32 {
    return saturate((brightness_of(color) - 0.23) / 0.67);
}

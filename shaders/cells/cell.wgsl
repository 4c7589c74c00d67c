// A character cell, and the colours that it may hold.
#import shared/color

struct Cell {
    // An index into the glyph table or the atlas.
    glyph: u32,
    // Packed colours: sRGB in the low three bytes, and in the top one the colour's index, if it is one of a palette.
    fg: u32,
    bg: u32,
}

// The glyph of a cell that holds nothing.
const NO_GLYPH = 0xffffffffu;
// The terminal's default colour. No palette has a black at this index.
const DEFAULT_COLOR = 0x01000000u;

fn squared(v: vec3f) -> f32 {
    return dot(v, v);
}

fn cell_rgb(color: u32) -> vec3f {
    return unpack_bytes(color).rgb;
}

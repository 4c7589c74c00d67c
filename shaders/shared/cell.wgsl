// A character cell, and the colours that it may hold.
#import color

struct Cell {
    // An index into the glyph table or the atlas.
    glyph: u32,
    // sRGB in the low three bytes. With a palette, the top byte is the colour's index in it.
    fg: u32,
    bg: u32,
}

fn cell_rgb(color: u32) -> vec3f {
    return unpack_bytes(color).rgb;
}

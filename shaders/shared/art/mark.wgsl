// A mark: one stencil, flame or shape in its place. A sprite is a mark for each of its parts.
#import heap

const STENCIL = 0u;
const RECTANGLE = 1u;
const RING = 2u;
const LINE = 3u;
const FLAME = 4u;
const CLOUD = 5u;
const BOLT = 6u;
// These two have no roles.
const PICTURE = 7u;
const BLUR = 8u;

const ADDITIVE = 0x80000000u;

const MARK_TEXELS = 3u;

struct Mark {
    // The outer corner of the first art pixel, and the art pixels to a canvas pixel: negative if flipped.
    origin: vec2f,
    per_pixel: vec2f,
    // In art pixels: 16 bits of width and 15 of height. Then the bit ADDITIVE.
    size: u32,
    // The kind, from LEAF_SHIFT up, over the address of the palette's row. With NONE, every role is the tint.
    kind_and_palette: u32,
    // From the low end: a byte each of `keep` and `grey` in 128ths (see `washed`), and 16 bits of hue.
    wash: u32,
    // The sRGB that the wash adds, and the opacity.
    tint: u32,
    // What the kind needs: see `role_at`.
    shape: vec4u,
}

fn load_mark(address: u32) -> Mark {
    let place = bitcast<vec4f>(fetch(address));
    let look = fetch(address + 1u);
    return Mark(place.xy, place.zw, look.x, look.y, look.z, look.w, fetch(address + 2u));
}

fn size_of(mark: Mark) -> vec2f {
    return vec2f(vec2i(vec2u(mark.size, mark.size >> 16u) & vec2u(0x7fffu)));
}

// A role is a character's code less that of the space.
const CLEAR = 0u;
const INK = 3u;

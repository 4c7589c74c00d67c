// A sprite primitive: one stencil, picture or procedural shape, placed. A sprite has one for each of its parts.
#import shared/bits
#import shared/scene_buffer

// The kinds of primitive.
const STENCIL = 0u;
const RECTANGLE = 1u;
const RING = 2u;
const LINE = 3u;
const FLAME = 4u;
const CLOUD = 5u;
const BOLT = 6u;
// From here on, a kind has colours of its own, and no roles.
const FROM_ATLAS = 7u;
const PICTURE = 8u;
const BLUR = 9u;

const KIND_SHIFT = 28u;
const ADDITIVE = 0x80000000u;

const SPRITE_PRIMITIVE_TEXELS = 3u;

struct SpritePrimitive {
    // The outer corner of the first art pixel, and the art pixels to a canvas pixel. A negative scale is a flip.
    origin: vec2f,
    scale: vec2f,
    // Bitfields. Read them with `size_of` and `is_additive`; `kind_of` and `palette_of`; and `color_effect_of`.
    size_and_blend: u32,
    kind_and_palette: u32,
    color_effect: u32,
    // The sRGB that is added to its colours, and its opacity. Without a palette, that is all the colour it has.
    tint: u32,
    // A union, tagged by the kind. Read it with `stencil_shape`, `ring_shape` and so on.
    shape: vec4u,
}

fn load_sprite_primitive(address: u32) -> SpritePrimitive {
    let placement = bitcast<vec4f>(fetch(address));
    let words = fetch(address + 1u);
    return SpritePrimitive(placement.xy, placement.zw, words.x, words.y, words.z, words.w, fetch(address + 2u));
}

// In art pixels.
fn size_of(primitive: SpritePrimitive) -> vec2f {
    return vec2f(vec2i(vec2u(primitive.size_and_blend, primitive.size_and_blend >> 16u) & vec2u(0x7fffu)));
}

fn is_additive(primitive: SpritePrimitive) -> bool {
    return primitive.size_and_blend >= ADDITIVE;
}

fn kind_of(primitive: SpritePrimitive) -> u32 {
    return primitive.kind_and_palette >> KIND_SHIFT;
}

// The address of its palette's row, or NONE.
fn palette_of(primitive: SpritePrimitive) -> u32 {
    return primitive.kind_and_palette & ((1u << KIND_SHIFT) - 1u);
}

fn has_full_opacity(primitive: SpritePrimitive) -> bool {
    return primitive.tint >= 0xff000000u;
}

// Any sequence of fades and tints comes to keep · colour + grey · its luma + tint.
struct ColorEffect {
    // In 128ths.
    keep: i32,
    grey: i32,
    // In 65,536ths of a turn.
    hue: i32,
}

fn color_effect_of(primitive: SpritePrimitive) -> ColorEffect {
    let bytes = bytes_of(primitive.color_effect);
    return ColorEffect(bytes.x, bytes.y, i32(primitive.color_effect >> 16u));
}

// A role is a stencil character's code less that of the space. It is an index into the palette.
const CLEAR = 0u;
const INK = 3u;

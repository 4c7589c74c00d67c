// The colour of a sprite primitive at a point. Flat sprites and billboards both come here.
#expect PICTURES, FORMULAS: bool
#import shared/bits
#import sprites/colors
#import sprites/flame
#import sprites/shapes
#import sprites/storm
#if PICTURES
#import sprites/picture
#endif

// Nothing shows through an alpha above this.
const OPAQUE = 0.998;

struct StencilShape {
    // The address of a byte for each art pixel, row by row.
    roles: u32,
}

fn stencil_shape(primitive: SpritePrimitive) -> StencilShape {
    return StencilShape(primitive.shape.x);
}

fn stencil_role(pixel: vec2f, size: vec2f, stencil: StencilShape) -> u32 {
    let index = rounded(pixel.y * size.x + pixel.x);
    return (fetch_word(stencil.roles + index / 16u, index / 4u) >> (index % 4u * 8u)) & 0xffu;
}

fn role_at(primitive: SpritePrimitive, pixel: vec2f) -> u32 {
    let size = size_of(primitive);
#if FORMULAS
    switch kind_of(primitive) {
        case STENCIL: { return stencil_role(pixel, size, stencil_shape(primitive)); }
        case RING: { return ring_role(pixel, size, ring_shape(primitive)); }
        case LINE: { return line_role(pixel, size, line_shape(primitive)); }
        case FLAME: { return flame_role(pixel, size, flame_shape(primitive)); }
        case CLOUD: { return cloud_role(pixel, cloud_shape(primitive)); }
        case BOLT: { return bolt_role(pixel, size, bolt_shape(primitive)); }
        default: { return INK; }
    }
#else
    if kind_of(primitive) != STENCIL {
        return INK;
    }
    return stencil_role(pixel, size, stencil_shape(primitive));
#endif
}

// Premultiplied sRGB, from 0 to 1. `footprint` is the width of the ray at `point`.
fn draw_primitive(primitive: SpritePrimitive, point: vec2f, footprint: vec2f) -> vec4f {
    let at = (point - primitive.origin) * primitive.scale;
    let pixel = floor(at);
    var color = vec4f();
    if all((pixel >= vec2f()) & (pixel < size_of(primitive))) {
        var role = role_at(primitive, pixel);
#if PICTURES
        if kind_of(primitive) >= PICTURE {
            color = smooth_color(primitive, at / size_of(primitive), footprint * abs(primitive.scale) / size_of(primitive));
            role = CLEAR;
        }
#endif
        if role != CLEAR {
            color = color_of(primitive, role, pixel);
        }
    }
    return vec4f(color.rgb, select(color.a, 0.0, is_additive(primitive)));
}

// What a mark shows at a point. Flat sprites and billboards both come here.
#import art/colors
#import art/flame
#if PICTURES
#import art/picture
#endif
#import art/storm
#import words

// Nothing shows through an alpha above this.
const OPAQUE = 0.998;

// The atlas keeps a byte for each art pixel, row by row.
fn stencil_role(pixel: vec2f, size: vec2f, address: u32) -> u32 {
    let index = rounded(pixel.y * size.x + pixel.x);
    return (word_of(fetch(address + index / 16u), index / 4u) >> (index % 4u * 8u)) & 0xffu;
}

fn role_at(mark: Mark, pixel: vec2f) -> u32 {
    let size = size_of(mark);
    let numbers = bitcast<vec4f>(mark.shape);
    switch mark.kind_and_palette >> LEAF_SHIFT {
        case STENCIL: { return stencil_role(pixel, size, mark.shape.x); }
        case RING: { return ring_role(pixel, size, numbers.y); }
        case LINE: { return line_role(pixel, size, numbers.zw, numbers.y); }
        case FLAME: { return flame_role(pixel, size, mark.shape.x, numbers.y); }
        case CLOUD: { return cloud_role(pixel, numbers.y); }
        case BOLT: { return bolt_role(pixel, size, mark.shape.x, numbers.y, numbers.z); }
        default: { return INK; }
    }
}

// sRGB from 0 to 1, multiplied by its alpha. `blur` is the width of the ray at `point`.
fn draw_mark(mark: Mark, point: vec2f, blur: vec2f) -> vec4f {
    let at = (point - mark.origin) * mark.per_pixel;
    let pixel = floor(at);
    var color = vec4f();
    if all((pixel >= vec2f()) & (pixel < size_of(mark))) {
        var role = role_at(mark, pixel);
#if PICTURES
        if mark.kind_and_palette >> LEAF_SHIFT >= PICTURE {
            color = smooth_color(mark, at / size_of(mark), blur * abs(mark.per_pixel) / size_of(mark));
            role = CLEAR;
        }
#endif
        if role != CLEAR {
            color = color_of(mark, role, pixel);
        }
    }
    return vec4f(color.rgb, select(color.a, 0.0, mark.size >= ADDITIVE));
}

// From a role to its colour: the palette, its pattern, the hue, and the sprite's colour effect.
//
// It is all in integers, which no GPU's rounding can change.
#import shared/bits
#import sprites/primitive

// A palette's row has one of these for each role.
struct Swatch {
    // Each is a union, tagged by `follows_hue`: sRGB, or a hue offset, a saturation and a lightness. Then opacity.
    paint: u32,
    pattern_paint: u32,
    // A byte each of the pattern's step across, its step down and its period.
    pattern: u32,
    // Bit 0 says that `paint` follows the hue, and bit 1 that `pattern_paint` does.
    follows_hue: u32,
}

// `hue` is in 65,536ths of a turn, and wraps.
fn rgb_from_hsl(hue: i32, saturation: i32, lightness: i32) -> vec3i {
    let turned = (vec3i(hue) + vec3i(0, 43691, 21845)) & vec3i(0xffff);
    let ramp = clamp((abs(6 * turned - 196608) - 65536) >> vec3u(8u), vec3i(), vec3i(256));
    // With the saturation stretched to 256ths, a shift can stand for the division.
    let chroma = (255 - abs(2 * lightness - 255)) * (saturation + (saturation >> 7u));
    return ((lightness << 16u) + 32768 + chroma * (ramp - 128)) >> vec3u(16u);
}

fn is_on_pattern(pattern: u32, pixel: vec2f) -> bool {
    // Floats are exact here, and lavapipe divides integers one lane at a time.
    let rule = vec4f(bytes_of(pattern));
    let along = dot(rule.xy, pixel);
    return along == rule.z * floor((along + 0.5) / rule.z);
}

fn paint_color(paint: u32, follows_hue: bool, hue: i32) -> vec4i {
    let bytes = bytes_of(paint);
    return vec4i(select(bytes.rgb, rgb_from_hsl(hue + (bytes.x << 8u), bytes.y, bytes.z), follows_hue), bytes.a);
}

fn palette_color(primitive: SpritePrimitive, role: u32, pixel: vec2f) -> vec4i {
    let texel = fetch(palette_of(primitive) + role);
    let swatch = Swatch(texel.x, texel.y, texel.z, texel.w);
    let is_patterned = is_on_pattern(swatch.pattern, pixel);
    let follows_hue = (swatch.follows_hue & select(1u, 2u, is_patterned)) != 0u;
    return paint_color(select(swatch.paint, swatch.pattern_paint, is_patterned), follows_hue, color_effect_of(primitive).hue);
}

fn apply_color_effect(primitive: SpritePrimitive, color: vec3i) -> vec3i {
    let effect = color_effect_of(primitive);
    let luma = (dot(color, vec3i(77, 150, 29)) + 128) >> 8u;
    let kept = (color * effect.keep + luma * effect.grey + 64) >> vec3u(7u);
    return min(kept + bytes_of(primitive.tint).rgb, vec3i(255));
}

// Premultiplied sRGB, from 0 to 1.
fn color_of(primitive: SpritePrimitive, role: u32, pixel: vec2f) -> vec4f {
    var color = unpack_bytes(primitive.tint);
    if palette_of(primitive) != NONE {
        let paint = palette_color(primitive, role, pixel);
        color = vec4f(vec3f(apply_color_effect(primitive, paint.rgb)), f32(paint.a) * color.a) * (1.0 / 255.0);
    }
    return vec4f(color.rgb * color.a, color.a);
}

// From a role to its colour: the palette's row, its pattern, the hue, and the wash of the sprite's states.
//
// It is all in whole numbers, which no GPU's rounding can change.
#import art/mark
#import color
#import words

// A palette's row has one of these for each role.
struct Swatch {
    // sRGB and opacity; or a hue offset, a saturation, a lightness and opacity.
    paint: u32,
    pattern_paint: u32,
    // A byte each of the pattern's step across, its step down and its period.
    pattern: u32,
    // Bit 0 says that `paint` follows the hue, and bit 1 that `pattern_paint` does.
    follows_hue: u32,
}

// `hue` is in 65,536ths of a turn, and may have gone round.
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

fn palette_color(mark: Mark, role: u32, pixel: vec2f) -> vec4i {
    let texel = fetch(leaf_address(mark.kind_and_palette) + role);
    let swatch = Swatch(texel.x, texel.y, texel.z, texel.w);
    let is_patterned = is_on_pattern(swatch.pattern, pixel);
    let paint = bytes_of(select(swatch.paint, swatch.pattern_paint, is_patterned));
    let turned = rgb_from_hsl(i32(mark.wash >> 16u) + (paint.x << 8u), paint.y, paint.z);
    let follows_hue = (swatch.follows_hue & select(1u, 2u, is_patterned)) != 0u;
    return vec4i(select(paint.rgb, turned, follows_hue), paint.a);
}

// Any run of fades and tints comes to keep · colour + grey · its luma + tint.
fn washed(mark: Mark, color: vec3i) -> vec3i {
    let shares = bytes_of(mark.wash);
    let luma = (dot(color, vec3i(77, 150, 29)) + 128) >> 8u;
    let kept = (color * shares.x + luma * shares.y + 64) >> vec3u(7u);
    return min(kept + bytes_of(mark.tint).rgb, vec3i(255));
}

// sRGB from 0 to 1, multiplied by its alpha.
fn color_of(mark: Mark, role: u32, pixel: vec2f) -> vec4f {
    var color = unpack_bytes(mark.tint);
    if leaf_address(mark.kind_and_palette) != NONE {
        let paint = palette_color(mark, role, pixel);
        color = vec4f(vec3f(washed(mark, paint.rgb)), f32(paint.a) * color.a) * (1.0 / 255.0);
    }
    return vec4f(color.rgb * color.a, color.a);
}

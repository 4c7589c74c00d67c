// The marks whose colour varies smoothly: a picture from the heap, and a round blur.
#import art/colors
#import texture

// `shape` has the picture's mips, its mode, and whether it is round. `blur` is the width of a ray, in shares of the picture.
fn picture_color(mark: Mark, uv: vec2f, blur: vec2f) -> vec4f {
    let texture = Texture(vec2f(), vec2f(), vec2f(), mark.shape.x, mark.shape.y);
    let size = texture_size(texture);
    let extent = max(blur.x * size.x, blur.y * size.y);
    let level = clamp(floor(log2(max(extent, 1.0)) + 0.3), 0.0, floor(log2(max(size.x, size.y)) + 1e-3));
    let softness = select(1.0, clamp(extent, 1e-4, 1.0), is_nearest(texture) || extent == 0.0);
    let sampled = sample_mip(texture, u32(level), uv, vec2f(softness));
    return vec4f(vec3f(washed(mark, vec3i(sqrt(sampled.rgb) * 255.0 + 0.5))) / 255.0, sampled.a);
}

// sRGB from 0 to 1, multiplied by its alpha.
fn smooth_color(mark: Mark, uv: vec2f, blur: vec2f) -> vec4f {
    let tint = unpack_bytes(mark.tint);
    let inside = 1.0 - dot(2.0 * uv - 1.0, 2.0 * uv - 1.0);
    var color = vec4f(tint.rgb, saturate(inside * inside * inside));
    if mark.kind_and_palette >> LEAF_SHIFT == PICTURE {
        color = picture_color(mark, uv, blur) * f32(mark.shape.z == 0u || inside >= 0.0);
    }
    return vec4f(color.rgb, 1.0) * (color.a * tint.a);
}

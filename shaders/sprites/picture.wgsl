// The sprite primitives whose colour varies smoothly: a picture, and a round blur.
#import shared/texture
#import sprites/colors

struct PictureShape {
    // As in a Texture.
    mips: u32,
    mode: u32,
    // Whether it is clipped to an ellipse.
    is_round: u32,
}

fn picture_shape(primitive: SpritePrimitive) -> PictureShape {
    return PictureShape(primitive.shape.x, primitive.shape.y, primitive.shape.z);
}

// `footprint` is the width of a ray, as a share of the picture.
fn picture_color(primitive: SpritePrimitive, uv: vec2f, footprint: vec2f) -> vec4f {
    let shape = picture_shape(primitive);
    let texture = Texture(vec2f(), vec2f(), vec2f(), shape.mips, shape.mode);
    let size = texture_size(texture);
    let extent = max(footprint.x * size.x, footprint.y * size.y);
    let level = clamp(floor(log2(max(extent, 1.0)) + 0.3), 0.0, floor(log2(max(size.x, size.y)) + 1e-3));
    let softness = select(1.0, clamp(extent, 1e-4, 1.0), is_nearest(texture) || extent == 0.0);
    let sampled = sample_mip(texture, u32(level), uv, vec2f(softness), true);
    return vec4f(vec3f(apply_color_effect(primitive, vec3i(sqrt(sampled.rgb) * 255.0 + 0.5))) / 255.0, sampled.a);
}

// Premultiplied sRGB, from 0 to 1.
fn smooth_color(primitive: SpritePrimitive, uv: vec2f, footprint: vec2f) -> vec4f {
    let tint = unpack_bytes(primitive.tint);
    let inside = 1.0 - dot(2.0 * uv - 1.0, 2.0 * uv - 1.0);
    var color = vec4f(tint.rgb, saturate(inside * inside * inside));
    if kind_of(primitive) == PICTURE {
        color = picture_color(primitive, uv, footprint) * f32(picture_shape(primitive).is_round == 0u || inside >= 0.0);
    }
    return vec4f(color.rgb, 1.0) * (color.a * tint.a);
}

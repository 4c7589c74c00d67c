// A sprite primitive whose colours have been worked out already, and are in the atlas.
#import sprites/primitive

// Premultiplied sRGB.
#input atlas: rgba8unorm

struct AtlasShape {
    // The texel of its first art pixel.
    corner: vec2f,
}

fn atlas_shape(primitive: SpritePrimitive) -> AtlasShape {
    return AtlasShape(bitcast<vec2f>(primitive.shape.xy));
}

fn draw_from_atlas(primitive: SpritePrimitive, point: vec2f) -> vec4f {
    let pixel = floor((point - primitive.origin) * primitive.scale);
    if all((pixel >= vec2f()) & (pixel < size_of(primitive))) {
        return read_atlas(rounded2(atlas_shape(primitive).corner + pixel));
    }
    return vec4f();
}

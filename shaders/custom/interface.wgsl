// What a user's shader takes and gives. `docs/shaders.md` has the names by which it knows these.
//
// Shaders that users have written depend on every member here: add, but never rename or remove.

struct ShaderPoint {
    // In the world.
    position: vec3f,
    // From the object's middle, along its own axes, in the world's units.
    local: vec3f,
    // Those axes in the world.
    axes: mat3x3f,
    // Out of the shape, whichever side is seen.
    normal: vec3f,
    uv: vec2f,
    // The width of the pixel, in the world and in `uv`.
    width: f32,
    uv_width: f32,
    time: f32,
}

struct ShaderSurface {
    color: vec3f,
    metallic: f32,
    roughness: f32,
    emission: vec3f,
    normal: vec3f,
    transmission: f32,
}

struct ShaderTexture {
    address: u32,
}

// The normal of a surface that has been raised by a height which has this slope.
fn bumped_normal(normal: vec3f, slope: vec3f) -> vec3f {
    return normalize(normal - (slope - normal * dot(slope, normal)));
}

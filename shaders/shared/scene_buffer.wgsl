// The scene buffer: an array of 16-byte texels that holds every record of the scene. Records refer to each other by
// address. This is the only shader code that knows how the texels are stored.
//
// It is a storage texture. On lavapipe, a texel is cheaper to fetch than the same bytes from a buffer, and a sampled
// texture's mip level costs a fifth of a frame.

#binding var scene_buffer: texture_storage_2d<rgba32uint, read>;

const SCENE_BUFFER_WIDTH = 8192u;

// No record has this address.
const NONE = 0u;

fn fetch(address: u32) -> vec4u {
    return textureLoad(scene_buffer, vec2u(address % SCENE_BUFFER_WIDTH, address / SCENE_BUFFER_WIDTH));
}

fn xyz(texel: vec4u) -> vec3f {
    return bitcast<vec3f>(texel.xyz);
}

fn w(texel: vec4u) -> f32 {
    return bitcast<f32>(texel.w);
}

// The scene buffer: an array of 16-byte texels that holds every record of the scene. Records refer to each other by
// address. This is the only shader code that knows how the texels are stored.
#expect SCENE_TEXTURE: bool
#import shared/bits

// No record has this address.
const NONE = 0u;

#if SCENE_TEXTURE
// On lavapipe, a texel is cheaper to fetch from a texture than from a buffer. A texture may also be the larger.
#input scene_buffer: rgba32uint

const SCENE_BUFFER_WIDTH = 8192u;

fn fetch(address: u32) -> vec4u {
    return read_scene_buffer(vec2u(address % SCENE_BUFFER_WIDTH, address / SCENE_BUFFER_WIDTH));
}

// The word of a texel that the two low bits of `word` name.
fn fetch_word(address: u32, word: u32) -> u32 {
    return word_of(fetch(address), word);
}
#else
#binding var<storage, read> scene_buffer: array<vec4u>;

fn fetch(address: u32) -> vec4u {
    return scene_buffer[address];
}

fn fetch_word(address: u32, word: u32) -> u32 {
    return scene_buffer[address][word % 4u];
}
#endif

fn xyz(texel: vec4u) -> vec3f {
    return bitcast<vec3f>(texel.xyz);
}

fn w(texel: vec4u) -> f32 {
    return bitcast<f32>(texel.w);
}

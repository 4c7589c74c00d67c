// What guides a drawing: the surface at each pixel of a whole picture, and the statistics of its tones.
#import shared/normal

struct Guide {
    is_hit: bool,
    // From the eye.
    position: vec3f,
    normal: vec3f,
}

// Tones are summed in whole steps. The squares of these fit a word, over the most packets that a grid can have.
const TONE_STEPS = 40.0;

// No packed normal is 0.
fn pack_guide(guide: Guide) -> vec4u {
    return vec4u(bitcast<vec3u>(guide.position), select(0u, pack_normal(guide.normal), guide.is_hit));
}

fn unpack_guide(texel: vec4u) -> Guide {
    return Guide(texel.w != 0u, bitcast<vec3f>(texel.xyz), unpack_normal(texel.w));
}

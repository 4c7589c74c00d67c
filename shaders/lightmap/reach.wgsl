// What keeps light from leaking through walls, however large the texels are.
//
// Each texel and probe knows its reach: how far a ray gets from it, both ways along each axis. It counts for no point
// that lies beyond that.
#import shared/bits
#import shared/math

// In cells. What is farther than the first is not looked for, and what is nearer than the second is put there.
const LONGEST_REACH = 12.0;
const SHORTEST_REACH = 1.0 / 32.0;

// In place of the reach of a texel that is inside something.
const BURIED = 0xffffffffu;

// Three reaches, as roots of their inverses.
fn pack_reach(reach: vec3f) -> u32 {
    return pack_tens(sqrt(SHORTEST_REACH / max(reach, vec3f(SHORTEST_REACH))));
}

// An offset as a share of the reach on each axis. `packed` has the reaches forward, and then those backward.
fn share_of_reach(packed: vec2u, offset: vec3f) -> vec3f {
    let root = select(unpack_tens(packed.x), unpack_tens(packed.y), offset < vec3f());
    return abs(offset) * root * root * (1.0 / SHORTEST_REACH);
}

// A texel has two axes, and between each two of its four reaches it knows how square the corner is: from 0, where one
// straight wall cuts across, to 1. A word has the two corners on its side of the first axis, in place of a third reach.
fn pack_texel_reach(reach: vec2f, squareness: vec2f) -> u32 {
    let corners = rounded2(floor(saturate(squareness) * 31.0 + 0.3));
    return (pack_reach(vec3f(reach, 0.0)) & 0xfffffu) | (corners.x << 20u) | (corners.y << 25u);
}

// An offset as a share of a texel's reach in that direction.
fn share_of_texel_reach(packed: vec2u, offset: vec2f) -> f32 {
    let share = share_of_reach(packed, vec3f(offset, 0.0));
    let corner = (select(packed.x, packed.y, offset.x < 0.0) >> select(20u, 25u, offset.y < 0.0)) & 31u;
    return select(share.x + share.y - min(share.x, share.y) * f32(i32(corner)) * (1.0 / 31.0), FAR, packed.x == BURIED);
}

fn texel_visibility(share: f32) -> f32 {
    return saturate(4.0 - 4.0 * share);
}

fn probe_visibility(packed: vec2u, offset: vec3f) -> f32 {
    return saturate(10.0 - 10.0 * largest(share_of_reach(packed, offset))) + 1e-4;
}

// What keeps light from leaking through walls, however large the texels are.
//
// Each texel and probe knows its reach: how far a ray gets from it, both ways along each axis. It counts for no point
// that lies beyond that. One that is inside a wall reaches nothing that can be seen.
#import shared/bits
#import shared/math

// In cells. What is farther than the first is not looked for, and what is nearer than the second is put there.
const LONGEST_REACH = 4.0;
const SHORTEST_REACH = 1.0 / 32.0;

// Three reaches, as roots of their inverses. They are rounded up, since a point at the foot of a wall is within reach.
fn pack_reach(reach: vec3f) -> u32 {
    return pack_tens(sqrt(SHORTEST_REACH / max(reach * 1.01 + 0.005, vec3f(SHORTEST_REACH))));
}

// An offset as a share of the reach on each axis. `packed` has the reaches forward, and then those backward.
fn share_of_reach(packed: vec2u, offset: vec3f) -> vec3f {
    let root = select(unpack_tens(packed.x), unpack_tens(packed.y), offset < vec3f());
    return abs(offset) * root * root * (1.0 / SHORTEST_REACH);
}

// For a texel. One straight wall, at any angle, is where the two shares add up to 1. In a corner that leaves some points
// out of every texel's reach, so those within both reaches still count for a little.
fn texel_visibility(packed: vec2u, offset: vec2f) -> f32 {
    let share = share_of_reach(packed, vec3f(offset, 0.0));
    return saturate(4.16 - 4.0 * (share.x + share.y)) + select(1e-7, 3e-4, max(share.x, share.y) < 1.0);
}

fn probe_visibility(packed: vec2u, offset: vec3f) -> f32 {
    return saturate(10.0 - 10.0 * largest(share_of_reach(packed, offset))) + 1e-4;
}

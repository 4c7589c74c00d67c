// How much of a cell the solids and the box's walls leave open.
#import shared/bits
#import simulate/fluid/grid

// All is zero for padding.
struct Boundary {
    // The share of each face that is open.
    low: vec3f,
    high: vec3f,
    // The share of the space round it in which there can be particles.
    room: f32,
    // What solids carry out through its faces.
    flux: f32,
    // Which faces are walls of the box.
    is_low_wall: vec3<bool>,
    is_high_wall: vec3<bool>,
}

// Five bits each.
fn pack_openings(shares: vec3f) -> u32 {
    return dot(rounded3(shares * 31.0), vec3u(1u, 32u, 1024u));
}

fn unpack_openings(word: u32) -> vec3f {
    return vec3f(vec3i((vec3u(word) >> vec3u(0u, 5u, 10u)) & vec3u(31u))) * (1.0 / 31.0);
}

fn pack_boundary(boundary: Boundary) -> vec4u {
    let openings = pack_openings(boundary.low) | (pack_openings(boundary.high) << 15u);
    let inner = pack_three_bits(!boundary.is_low_wall) | (pack_three_bits(!boundary.is_high_wall) << 3u);
    return vec4u(openings, bitcast<u32>(boundary.room), bitcast<u32>(boundary.flux), inner);
}

fn unpack_boundary(texel: vec4u) -> Boundary {
    return Boundary(
        unpack_openings(texel.x), unpack_openings(texel.x >> 15u), bitcast<f32>(texel.y), bitcast<f32>(texel.z),
        !three_bits(texel.w, 0u), !three_bits(texel.w, 3u),
    );
}

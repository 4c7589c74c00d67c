// What the particles add up on a face: their momentum and their weight, in one word of fixed point.
//
// Integer sums do not depend on the order of the atomics, so every run is the same. One word halves the atomics.
#import shared/bits

// Room for eight times the weight of a full face.
const WEIGHT_BITS = 13u;
// What one particle shares among the eight faces round it.
const PARTICLE_WEIGHT = 128u;
// The steps of momentum to a unit of weight, at a speed of 1.
const MOMENTUM_STEPS = 32.0;

// Every face gets some weight, so that it has a velocity for the particle to read back. `dither` is from -0.5 to 0.5,
// and keeps a slow flow from being rounded away.
fn pack_contributions(shares: vec4f, velocities: vec4f, dither: f32) -> vec4u {
    let weights = rounded4(shares * f32(PARTICLE_WEIGHT - 8u) + 1.0);
    return (rounded4(vec4f(vec4i(weights)) * velocities * MOMENTUM_STEPS + dither) << vec4u(WEIGHT_BITS)) + weights;
}

fn weights_of(sums: vec3u) -> vec3f {
    return vec3f(vec3i(sums & vec3u((1u << WEIGHT_BITS) - 1u)));
}

fn velocities_of(sums: vec3u) -> vec3f {
    return vec3f(bitcast<vec3i>(sums) >> vec3u(WEIGHT_BITS)) / (max(weights_of(sums), vec3f(1.0)) * MOMENTUM_STEPS);
}

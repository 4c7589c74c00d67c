// Quasi-random numbers: an extensible Korobov lattice, which each pixel or texel shifts by random amounts of its own.
//
// Any first 2^k points are evenly spread in all dimensions together, and a number costs two multiplications and a hash.

// Each dimension's generator is the last one's times this. It has the least discrepancy (weighted P2) of all multipliers,
// over 8 to 4,096 points in up to 14 dimensions.
const KOROBOV = 397u;

struct Sampler {
    // The point's coordinate in the next dimension, as a fraction of 2^32.
    lattice: u32,
    // The state of the PCG generator that gives the shifts.
    shift: u32,
}

fn pcg_output(state: u32) -> u32 {
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn sampler_for(seed: u32, index: u32) -> Sampler {
    return Sampler(reverseBits(index), pcg_output(seed * 747796405u + 2891336453u));
}

// From 0 up to, but never reaching, 1.
fn next_1d(numbers: ptr<function, Sampler>) -> f32 {
    (*numbers).shift = (*numbers).shift * 747796405u + 2891336453u;
    let fraction = (*numbers).lattice + pcg_output((*numbers).shift);
    (*numbers).lattice *= KOROBOV;
    return bitcast<f32>(0x3f800000u | (fraction >> 9u)) - 1.0;
}

fn next_2d(numbers: ptr<function, Sampler>) -> vec2f {
    let first = next_1d(numbers);
    return vec2f(first, next_1d(numbers));
}

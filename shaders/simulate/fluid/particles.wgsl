// A fluid's particles, and the sources and drains that make and remove them.
//
// A particle is only a place. Its velocity comes from the grid and goes back there within one kernel.

// The states of a slot. A particle that has just come from a source has NEW plus that source's number.
const VACANT = 0u;
const LIVE = 1u;
const NEW = 2u;

struct FluidParticle {
    position: vec3f,
    state: u32,
}

// The record of which slots are taken has a block of words for each run of this many: a bit for each, and then a count.
const BLOCK_SLOTS = 1024u;
const BLOCK_WORDS = BLOCK_SLOTS / 32u + 1u;

const MOST_OUTLETS = 16u;

// A source, for one substep.
struct Nozzle {
    center: vec3f,
    // Of the substep's new particles, it makes those from `first` up to the next nozzle's.
    first: u32,
    velocity: vec3f,
    // How many it has made before.
    made: u32,
    // Two radii at right angles.
    across: vec4f,
    along: vec4f,
}

// The rows of the transform from the grid to a box that spans -0.5 to 0.5.
struct DrainBox {
    rows: mat3x4f,
}

struct Outlets {
    nozzles: array<Nozzle, MOST_OUTLETS>,
    drains: array<DrainBox, MOST_OUTLETS>,
    nozzle_count: u32,
    drain_count: u32,
    new_particles: u32,
}

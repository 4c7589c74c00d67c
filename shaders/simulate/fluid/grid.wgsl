// A fluid's staggered grid. Lengths are in cells, and times in substeps.
//
// A cell is a number, and its neighbours are a stride away. Each row and each layer ends in padding, and the strides are
// odd, so a cell and its neighbours differ in parity. A cell holds the velocities through its three low faces.
#import shared/invocation

#binding var<uniform> fluid: FluidParams;

struct FluidParams {
    // In cells, without the padding.
    size: vec3u,
    // The cells that a pass takes are from `strides.y` to this.
    end: u32,
    strides: vec3u,
    // The slots that may hold a particle.
    slot_count: u32,
    gravity: vec3f,
    // What the weights on a face come to where it is full.
    full_weight: f32,
    // A cell's sides over their mean, since the box is a whole number of them each way.
    stretch: vec3f,
    // The factor of successive over-relaxation.
    relaxation: f32,
    // The kinematic viscosity.
    diffusion: f32,
    substep_seconds: f32,
    substeps: f32,
    // Counts the passes over the particles. The first only puts them on the grid.
    serial: u32,
}

// The width of the textures that have a texel for each cell.
const FLUID_WIDTH = 256u;

// In cells a substep, along each axis.
const TOP_SPEED = 3.0;

// A cell whose fill is more than this is liquid, and has a pressure.
const SURFACE_FILL = 0.5;

fn texel_of(cell: u32) -> vec2u {
    return vec2u(cell % FLUID_WIDTH, cell / FLUID_WIDTH);
}

fn item_index(invocation: Invocation) -> u32 {
    return swizzled_workgroup(invocation) * WORKGROUP_SIZE + invocation.index;
}

// It may be past the `end`.
fn cell_of(invocation: Invocation) -> u32 {
    return fluid.strides.y + item_index(invocation);
}

fn cell_at(place: vec3u) -> u32 {
    return fluid.strides.y + dot(place, fluid.strides);
}

fn place_of(cell: u32) -> vec3u {
    let within = cell % fluid.strides.y;
    return vec3u(within % fluid.strides.z, cell / fluid.strides.y - 1u, within / fluid.strides.z);
}

// What turns a difference between neighbours into a gradient, along each axis.
fn metric() -> vec3f {
    return 1.0 / (fluid.stretch * fluid.stretch);
}

fn total(v: vec3f) -> f32 {
    return v.x + v.y + v.z;
}

// Whether each of three bits of a word is set, from `first` up.
fn three_bits(word: u32, first: u32) -> vec3<bool> {
    return (vec3u(word >> first) & vec3u(1u, 2u, 4u)) != vec3u();
}

fn pack_three_bits(bits: vec3<bool>) -> u32 {
    return dot(vec3u(bits), vec3u(1u, 2u, 4u));
}

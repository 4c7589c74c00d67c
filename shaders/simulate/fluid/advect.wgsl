// Reads a particle's velocity from the grid, moves it, and adds its momentum to the grid again. An invocation takes a slot.
//
// The transfers carry the velocity's gradient too, as in MLS-MPM: Jiang and others, "The Affine Particle-In-Cell Method".
#import shared/hash
#import simulate/fluid/faces
#import simulate/fluid/particles
#import simulate/fluid/planes
#import simulate/fluid/sums

#binding var<uniform> outlets: Outlets;
#input faces: rgba32uint
#binding var<storage, read_write> particles: array<FluidParticle>;
#binding var<storage, read_write> taken: array<atomic<u32>>;
// Four words for each cell, of which three are its faces'.
#binding var<storage, read_write> sums: array<atomic<u32>>;

// How near a particle comes to a wall or a solid.
const CLEARANCE = 0.1;

// The surface is as uneven as the particles under it, which would keep a liquid simmering for good. So a particle at rest
// keeps only this much of its velocity's gradient, and all of it from this Froude number of a cell on.
const KEPT_AT_REST = 0.5;
const LIVELY_FROUDE = 0.3;

// Where each of four faces in a layer is, along X and along Z.
const ALONG_X = vec4f(0.0, 1.0, 0.0, 1.0);
const ALONG_Z = vec4f(0.0, 0.0, 1.0, 1.0);

// The eight faces of one axis that are round a point. One that would be beyond a wall is its mirror image.
struct Stencil {
    // The cells of the lower four, and the stride to the upper four.
    cells: vec4u,
    rise: u32,
    // The point, from the first face.
    offset: vec3f,
    // The bilinear weights within a layer.
    shares: vec4f,
}

fn stencil_at(point: vec3f, axis: u32) -> Stencil {
    let is_along = vec3u(axis) == vec3u(0u, 1u, 2u);
    let staggered = point - select(vec3f(0.5), vec3f(), is_along);
    let next = rounded3(floor(staggered) + 1.0);
    let low = max(next, vec3u(1u)) - 1u;
    let steps = (min(next, fluid.size - vec3u(!is_along)) - low) * fluid.strides;
    let offset = staggered + 1.0 - vec3f(vec3i(next));
    let shares = mix(1.0 - ALONG_X, ALONG_X, offset.x) * mix(1.0 - ALONG_Z, ALONG_Z, offset.z);
    return Stencil(cell_at(low) + vec4u(0u, steps.x, steps.z, steps.x + steps.z), steps.y, offset, shares);
}

fn face_word(cell: u32, axis: u32) -> u32 {
    return word_of(read_faces(texel_of(cell)), axis);
}

fn face_words(cells: vec4u, axis: u32) -> vec4u {
    return vec4u(face_word(cells.x, axis), face_word(cells.y, axis), face_word(cells.z, axis), face_word(cells.w, axis));
}

// A particle's motion along one axis.
struct Component {
    velocity: f32,
    gradient: vec3f,
    shift: f32,
}

fn from_grid(point: vec3f, axis: u32) -> Component {
    let stencil = stencil_at(point, axis);
    let offset = stencil.offset;
    let lower = face_words(stencil.cells, axis);
    let upper = face_words(stencil.cells + stencil.rise, axis);
    let rises = face_velocities(upper) - face_velocities(lower);
    let layer = face_velocities(lower) + rises * offset.y;
    let gradient = vec3f(
        mix(layer.y - layer.x, layer.w - layer.z, offset.z),
        dot(rises, stencil.shares),
        mix(layer.z - layer.x, layer.w - layer.y, offset.x),
    );
    let shift = dot(mix(face_shifts(lower), face_shifts(upper), offset.y), stencil.shares);
    return Component(dot(layer, stencil.shares), gradient, shift);
}

fn add_to_faces(cells: vec4u, axis: u32, shares: vec4f, velocities: vec4f, dither: f32) {
    let words = pack_contributions(shares, clamp(velocities, vec4f(-TOP_SPEED), vec4f(TOP_SPEED)), dither);
    let indices = 4u * cells + axis;
    atomicAdd(&sums[indices.x], words.x);
    atomicAdd(&sums[indices.y], words.y);
    atomicAdd(&sums[indices.z], words.z);
    atomicAdd(&sums[indices.w], words.w);
}

fn to_grid(point: vec3f, axis: u32, motion: Component, kept: f32, dither: f32) {
    let stencil = stencil_at(point, axis);
    let gradient = motion.gradient * kept;
    let lower = motion.velocity - dot(gradient, stencil.offset) + ALONG_X * gradient.x + ALONG_Z * gradient.z;
    add_to_faces(stencil.cells, axis, stencil.shares * (1.0 - stencil.offset.y), lower, dither);
    add_to_faces(stencil.cells + stencil.rise, axis, stencil.shares * stencil.offset.y, lower + gradient.y, -dither);
}

fn in_front_of(plane: vec4f, point: vec3f) -> vec3f {
    return point + plane.xyz * clamp(CLEARANCE - dot(plane, vec4f(point, 1.0)), 0.0, TOP_SPEED);
}

fn within_walls(point: vec3f) -> vec3f {
    return clamp(point, vec3f(CLEARANCE), vec3f(vec3i(fluid.size)) - CLEARANCE);
}

fn is_drained(point: vec3f) -> bool {
    var is_inside = false;
    for (var index = 0u; index < outlets.drain_count; index++) {
        is_inside |= all(abs(vec4f(point, 1.0) * outlets.drains[index].rows) <= vec3f(0.5));
    }
    return is_inside;
}

// Notes that a slot has been taken or given up.
fn note_slot(slot: u32, is_taken: bool) {
    let block = slot / BLOCK_SLOTS * BLOCK_WORDS;
    atomicXor(&taken[block + slot % BLOCK_SLOTS / 32u], 1u << (slot % 32u));
    atomicAdd(&taken[block + BLOCK_WORDS - 1u], select(0xffffffffu, 1u, is_taken));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let slot = item_index(invocation);
    if slot >= fluid.slot_count {
        return;
    }
    let particle = particles[slot];
    if particle.state == VACANT {
        return;
    }
    let start = within_walls(particle.position);
    var x = from_grid(start, 0u);
    var y = from_grid(start, 1u);
    var z = from_grid(start, 2u);

    // The gradient gives the velocity half way, for the midpoint rule.
    let velocity = vec3f(x.velocity, y.velocity, z.velocity);
    var moved = velocity + 0.5 * velocity * mat3x3f(x.gradient, y.gradient, z.gradient) + vec3f(x.shift, y.shift, z.shift);
    let is_new = particle.state >= NEW;
    if is_new {
        let given = outlets.nozzles[particle.state - NEW].velocity;
        x = Component(given.x, vec3f(), 0.0);
        y = Component(given.y, vec3f(), 0.0);
        z = Component(given.z, vec3f(), 0.0);
        moved = vec3f();
    }

    // The plane at the start keeps it on its own side of a thin solid, and that at the end keeps it out of a corner.
    let plane = plane_near(start);
    let ahead = in_front_of(plane, start + moved);
    let end = within_walls(in_front_of(plane_near(ahead), ahead));

    let starts_in_solid = fluid.serial == 0u && dot(plane, vec4f(start, 1.0)) < 0.0;
    let lives = !starts_in_solid && !is_drained(end);
    particles[slot] = FluidParticle(end, select(VACANT, LIVE, lives));
    if lives == is_new {
        note_slot(slot, lives);
    }
    if lives {
        let froude_squared = dot(velocity, velocity) / max(length(fluid.gravity), 1e-9);
        let kept = mix(KEPT_AT_REST, 1.0, saturate(froude_squared / (LIVELY_FROUDE * LIVELY_FROUDE)));
        let dither = hash3(vec3u(slot, fluid.serial, 0u)) - 0.5;
        to_grid(end, 0u, x, kept, dither.x);
        to_grid(end, 1u, y, kept, dither.y);
        to_grid(end, 2u, z, kept, dither.z);
    }
}

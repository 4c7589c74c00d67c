// Lanes, which let one source serve both families of kernels. Code that is written in these types works on four rays at
// once in a packet kernel, and is plain scalar code in a kernel that has one ray a thread.
//
// WGSL's operators and built-in functions take either. `vectors[0]` is the x of every lane.
#expect PACKETS: bool
#import shared/vec3x4

#if PACKETS
alias Floats = vec4f;
alias Uints = vec4u;
alias Bools = vec4<bool>;
alias Vectors = Vec3x4;

// A packet is two sets of lanes.
const RAYS_PER_INVOCATION = 8u;

fn broadcast(v: vec3f) -> Vectors {
    return splat(v);
}

fn dots_with(a: Vectors, v: vec3f) -> Floats {
    return a * v;
}

// As `max` and `min`, where there is no NaN. lavapipe 22 makes one instruction of each of these, and three of those.
fn larger(a: Floats, b: Floats) -> Floats {
    return select(b, a, a > b);
}

fn smaller(a: Floats, b: Floats) -> Floats {
    return select(b, a, a < b);
}

// A bit for each lane that is set.
fn lane_bits(lanes: Bools) -> u32 {
    return dot(vec4u(lanes), vec4u(1u, 2u, 4u, 8u));
}

fn lanes_of(bits: u32) -> Bools {
    return (vec4u(bits) & vec4u(1u, 2u, 4u, 8u)) != vec4u();
}

// The value in the one lane that `bit` names.
fn float_at(values: Floats, bit: u32) -> f32 {
    return dot(vec4f(lanes_of(bit)), values);
}

fn vector_at(values: Vectors, bit: u32) -> vec3f {
    return vec4f(lanes_of(bit)) * values;
}
#else
alias Floats = f32;
alias Uints = u32;
alias Bools = bool;
alias Vectors = vec3f;

const RAYS_PER_INVOCATION = 1u;

fn broadcast(v: vec3f) -> Vectors {
    return v;
}

fn dots_with(a: Vectors, v: vec3f) -> Floats {
    return dot(a, v);
}

fn larger(a: Floats, b: Floats) -> Floats {
    return max(a, b);
}

fn smaller(a: Floats, b: Floats) -> Floats {
    return min(a, b);
}

fn lane_bits(lanes: Bools) -> u32 {
    return u32(lanes);
}

fn lanes_of(bits: u32) -> Bools {
    return bits != 0u;
}

fn float_at(values: Floats, bit: u32) -> f32 {
    return values;
}

fn vector_at(values: Vectors, bit: u32) -> vec3f {
    return values;
}
#endif

fn dots(a: Vectors, b: Vectors) -> Floats {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

fn crosses(a: vec3f, b: Vectors) -> Vectors {
    return Vectors(a.y * b[2] - a.z * b[1], a.z * b[0] - a.x * b[2], a.x * b[1] - a.y * b[0]);
}

fn scaled(a: Vectors, by: Floats) -> Vectors {
    return Vectors(a[0] * by, a[1] * by, a[2] * by);
}

fn transformed(matrix: mat3x3f, a: Vectors) -> Vectors {
    let rows = transpose(matrix);
    return Vectors(dots_with(a, rows[0]), dots_with(a, rows[1]), dots_with(a, rows[2]));
}

// Safe to divide by.
fn nonzero(value: Floats) -> Floats {
    return select(value, Floats(1e-20), abs(value) < Floats(1e-20));
}

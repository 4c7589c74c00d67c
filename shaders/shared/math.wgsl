// Scalar and vector helpers.

const PI = 3.14159265;

// Stands for infinity, which Metal's fast math lacks.
const FAR = 1e30;

// A bound on the rounding error of a computed point, relative to the numbers that it came from.
const ROUNDING = 1e-6;

fn highest(four: vec4f) -> f32 {
    return max(max(four.x, four.y), max(four.z, four.w));
}

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

// Safe to divide by.
fn nonzero3(v: vec3f) -> vec3f {
    return select(v, vec3f(1e-20), abs(v) < vec3f(1e-20));
}

// Normalises a vector of any size without overflow.
fn unit(v: vec3f) -> vec3f {
    return normalize(v / max(largest(abs(v)), 1e-30));
}

fn inverse(m: mat3x3f) -> mat3x3f {
    let adjugate = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(adjugate) * (1.0 / dot(m[0], adjugate[0]));
}

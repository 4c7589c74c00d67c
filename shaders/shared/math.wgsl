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

// An orthonormal basis whose third axis is `normal`. Duff and others, "Building an Orthonormal Basis, Revisited".
fn basis_of(normal: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, normal.z >= 0.0);
    let a = -1.0 / (side + normal.z);
    let b = normal.x * normal.y * a;
    let tangent = vec3f(1.0 + side * normal.x * normal.x * a, side * b, -side * normal.x);
    return mat3x3f(tangent, vec3f(b, side + normal.y * normal.y * a, -normal.y), normal);
}

// From the unit square to the unit disc, evenly.
fn in_disc(u: vec2f) -> vec2f {
    return sqrt(u.x) * vec2f(cos(2.0 * PI * u.y), sin(2.0 * PI * u.y));
}

// A direction on the side of `normal`, with a density of its cosine over pi.
fn cosine_direction(normal: vec3f, u: vec2f) -> vec3f {
    return basis_of(normal) * vec3f(in_disc(u), sqrt(max(1.0 - u.x, 1e-7)));
}

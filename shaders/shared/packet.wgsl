// Eight rays that go through the BVH together, so that each fetch serves them all.
//
// The code is written for any eight rays. Where they share an origin, as the eye's and a lamp's do,
// or a direction, as a sun's do, the compiler sees equal lanes and does that part of the work once.
#import words

// The pixels that a packet covers: two quads of 2 x 2, one above the other.
const PACKET_SIZE = vec2u(2u, 4u);
const PACKET_LANES = 8u;

const FAR = 1e30;

// Four vectors, as a column each of their x, y and z. `vectors * v` is their dot products with v.
alias Vec3x4 = mat3x4f;

fn splat(v: vec3f) -> Vec3x4 {
    return Vec3x4(vec4f(v.x), vec4f(v.y), vec4f(v.z));
}

fn gather(a: vec3f, b: vec3f, c: vec3f, d: vec3f) -> Vec3x4 {
    return transpose(mat4x3f(a, b, c, d));
}

fn dot4(a: Vec3x4, b: Vec3x4) -> vec4f {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

fn cross4(a: vec3f, b: Vec3x4) -> Vec3x4 {
    return Vec3x4(a.y * b[2] - a.z * b[1], a.z * b[0] - a.x * b[2], a.x * b[1] - a.y * b[0]);
}

fn scale4(a: Vec3x4, by: vec4f) -> Vec3x4 {
    return Vec3x4(a[0] * by, a[1] * by, a[2] * by);
}

fn transform4(matrix: mat3x3f, a: Vec3x4) -> Vec3x4 {
    let rows = transpose(matrix);
    return Vec3x4(a * rows[0], a * rows[1], a * rows[2]);
}

fn highest(four: vec4f) -> f32 {
    return max(max(four.x, four.y), max(four.z, four.w));
}

fn largest(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

// Safe to divide by. Metal's fast math has no infinity to fall back on.
fn nonzero(value: vec4f) -> vec4f {
    return select(value, vec4f(1e-20), abs(value) < vec4f(1e-20));
}

// Four rays, each from distance `start` to its own `end`. A ray that ends before 0 takes no part.
struct Quad {
    origin: Vec3x4,
    direction: Vec3x4,
    start: f32,
    end: vec4f,
}

const FINISHED = -1.0;

struct Packet {
    upper: Quad,
    lower: Quad,
}

fn is_finished(packet: Packet) -> bool {
    return all((packet.upper.end < vec4f()) & (packet.lower.end < vec4f()));
}

// One of a packet's eight lanes.
fn pick(upper: vec4u, lower: vec4u, lane: u32) -> u32 {
    return word_of(select(upper, lower, (lane & 4u) != 0u), lane);
}

fn pick_float(upper: vec4f, lower: vec4f, lane: u32) -> f32 {
    return bitcast<f32>(pick(bitcast<vec4u>(upper), bitcast<vec4u>(lower), lane));
}

fn pick_vector(upper: Vec3x4, lower: Vec3x4, lane: u32) -> vec3f {
    return vec3f(pick_float(upper[0], lower[0], lane), pick_float(upper[1], lower[1], lane), pick_float(upper[2], lower[2], lane));
}

// The pixel of each lane of the packet or quad whose top left is `corner`.
fn lane_pixel(corner: vec2u, lane: u32) -> vec2u {
    return corner + vec2u(lane & 1u, lane >> 1u);
}

fn lower_corner(corner: vec2u) -> vec2u {
    return corner + vec2u(0u, 2u);
}

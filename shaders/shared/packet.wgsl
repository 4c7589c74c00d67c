// The eight pixels of a packet: two quads of 2 x 2, one above the other. Each pixel is a lane.
#import shared/bits
#import shared/vec3x4

const PACKET_SIZE = vec2u(2u, 4u);
const PACKET_LANES = 8u;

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

// A bit for each lane that is set.
fn lane_mask(upper: vec4<bool>, lower: vec4<bool>) -> u32 {
    return dot(vec4u(upper), vec4u(1u, 2u, 4u, 8u)) | dot(vec4u(lower), vec4u(16u, 32u, 64u, 128u));
}

// The pixel of each lane of the packet or quad whose top left is `corner`.
fn lane_pixel(corner: vec2u, lane: u32) -> vec2u {
    return corner + vec2u(lane & 1u, lane >> 1u);
}

// The top left of the lower quad.
fn lower_corner(corner: vec2u) -> vec2u {
    return corner + vec2u(0u, 2u);
}

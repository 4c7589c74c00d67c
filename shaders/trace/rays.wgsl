// Rays in fours and in packets of eight, and the state that their traversal keeps.
//
// The code is written for any rays. Where they share an origin, as the eye's and a point light's do, or a direction, as
// a sun's do, the compiler sees equal lanes and does that part of the work once.
#import shared/math
#import shared/packet
#import shared/vec3x4

// Four rays, each over the interval from `start` to its own `end`.
struct RayQuad {
    origin: Vec3x4,
    direction: Vec3x4,
    start: f32,
    end: vec4f,
}

// An `end` that leaves a ray's interval empty, so that it fails every test with no need of a mask.
const INACTIVE = -1.0;

fn is_active(end: vec4f) -> vec4<bool> {
    return end >= vec4f();
}

// Of shadow rays, those of a sun: they run toward it, and have no end. A point light's start at the light.
fn is_endless(rays: RayQuad) -> vec4<bool> {
    return rays.end == vec4f(FAR);
}

fn ending_at(rays: RayQuad, end: vec4f) -> RayQuad {
    return RayQuad(rays.origin, rays.direction, rays.start, end);
}

struct Packet {
    upper: RayQuad,
    lower: RayQuad,
}

fn is_finished(packet: Packet) -> bool {
    return !any(is_active(packet.upper.end) | is_active(packet.lower.end));
}

// The vistas that the packet has gone through.
var<private> vista_depth: u32;

// For each lane, the premultiplied accumulation of the blended layers that its ray has passed through, in the blend space.
var<private> accumulated: array<vec4f, PACKET_LANES>;

// Front-to-back compositing. Traversal takes the nearest boxes first, which is order enough.
fn accumulate(lane: u32, layer: vec4f) {
    accumulated[lane] += (1.0 - accumulated[lane].a) * layer;
}

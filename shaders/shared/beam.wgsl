// The beam round a packet's rays. It meets a box for little more than one ray would pay.
#import intersect

// At distance t, the rays are within `girth` of the box from origin + t * slowest to origin + t * fastest.
struct Beam {
    origin: vec3f,
    girth: vec3f,
    // 1 or -1. It mirrors each axis so that the fastest ray runs forward. The slowest may still run backward.
    mirror: vec3f,
    inverse_fastest: vec3f,
    inverse_slowest: vec3f,
    // Its half width at the start, and the growth of that with distance.
    width: vec2f,
}

fn highest_of(upper: vec4f, lower: vec4f, in_upper: vec4<bool>, in_lower: vec4<bool>) -> f32 {
    return highest(max(select(vec4f(-FAR), upper, in_upper), select(vec4f(-FAR), lower, in_lower)));
}

// The low and the high corner of the box round some of eight vectors.
fn box_round(upper: Vec3x4, lower: Vec3x4, in_upper: vec4<bool>, in_lower: vec4<bool>) -> mat2x3f {
    return mat2x3f(
        -highest_of(-upper[0], -lower[0], in_upper, in_lower),
        -highest_of(-upper[1], -lower[1], in_upper, in_lower),
        -highest_of(-upper[2], -lower[2], in_upper, in_lower),
        highest_of(upper[0], lower[0], in_upper, in_lower),
        highest_of(upper[1], lower[1], in_upper, in_lower),
        highest_of(upper[2], lower[2], in_upper, in_lower),
    );
}

fn beam_of(packet: Packet) -> Beam {
    let in_upper = packet.upper.end >= vec4f();
    let in_lower = packet.lower.end >= vec4f();
    let origins = box_round(packet.upper.origin, packet.lower.origin, in_upper, in_lower);
    let origin = 0.5 * (origins[0] + origins[1]);
    let girth = max(origins[1] - origin, origin - origins[0]);

    let directions = box_round(packet.upper.direction, packet.lower.direction, in_upper, in_lower);
    let middle = 0.5 * (directions[0] + directions[1]);
    // Wider by the rounding of the box test, so that no ray slips past a box that it touches.
    let spread = 0.5 * (directions[1] - directions[0]) + 1e-6 * largest(max(-directions[0], directions[1]));
    let inverse_fastest = 1.0 / nonzero(vec4f(abs(middle) + spread, 1.0)).xyz;
    let inverse_slowest = 1.0 / nonzero(vec4f(abs(middle) - spread, 1.0)).xyz;
    let mirror = select(vec3f(1.0), vec3f(-1.0), middle < vec3f());
    return Beam(origin, girth, mirror, inverse_fastest, inverse_slowest, vec2f(largest(girth), largest(spread)));
}

// Narrows four boxes' crossings to where the beam is level with them along one axis.
fn along_axis(crossing: Crossing, beam: Beam, centers: Vec3x4, half_sizes: Vec3x4, axis: u32) -> Crossing {
    let to_center = (centers[axis] - beam.origin[axis]) * beam.mirror[axis];
    let reach = half_sizes[axis] + beam.girth[axis];
    let reached = (to_center - reach) * beam.inverse_fastest[axis];
    let passed = (to_center + reach) * beam.inverse_slowest[axis];
    // A beam that fans out both ways never leaves a box behind.
    let fans = beam.inverse_slowest[axis] < 0.0;
    let enter = select(reached, max(reached, passed), fans);
    return Crossing(max(crossing.enter, enter), min(crossing.leave, select(passed, vec4f(FAR), fans)));
}

// Where the beam enters and leaves each of four boxes, short of `end`.
fn cross_boxes(beam: Beam, centers: Vec3x4, half_sizes: Vec3x4, end: f32) -> Crossing {
    var crossing = Crossing(vec4f(), vec4f(end));
    crossing = along_axis(crossing, beam, centers, half_sizes, 0u);
    crossing = along_axis(crossing, beam, centers, half_sizes, 1u);
    return along_axis(crossing, beam, centers, half_sizes, 2u);
}

// The boxes that are so small that they may well lie between the rays.
fn may_slip_through(beam: Beam, half_sizes: Vec3x4, distance: vec4f) -> vec4<bool> {
    return 1.5 * max(half_sizes[0], max(half_sizes[1], half_sizes[2])) < beam.width.x + beam.width.y * distance;
}

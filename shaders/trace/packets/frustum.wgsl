// The packet frustum: a conservative bound on a packet's rays. Testing a box against it costs little more than one ray.
#import trace/packets/packet

// At distance t, the rays are within `origin_extent` of the box from origin + t * slowest to origin + t * fastest.
struct PacketFrustum {
    origin: vec3f,
    origin_extent: vec3f,
    // 1 or -1. It mirrors each axis so that the fastest ray runs forward. The slowest may still run backward.
    mirror: vec3f,
    inverse_fastest: vec3f,
    inverse_slowest: vec3f,
    // Its half width at the start, and the growth of that with distance.
    width: vec2f,
}

fn highest_of_eight(upper: vec4f, lower: vec4f) -> f32 {
    let four = larger(upper, lower);
    let two = larger(four, four.zwxy);
    return larger(two, two.yxwz).x;
}

fn highest_of(upper: vec4f, lower: vec4f, in_upper: vec4<bool>, in_lower: vec4<bool>) -> f32 {
    return highest_of_eight(select(vec4f(-FAR), upper, in_upper), select(vec4f(-FAR), lower, in_lower));
}

// The low and the high corner of the box round some of eight vectors.
fn bounds_of(upper: Vec3x4, lower: Vec3x4, in_upper: vec4<bool>, in_lower: vec4<bool>) -> mat2x3f {
    return mat2x3f(
        -highest_of(-upper[0], -lower[0], in_upper, in_lower),
        -highest_of(-upper[1], -lower[1], in_upper, in_lower),
        -highest_of(-upper[2], -lower[2], in_upper, in_lower),
        highest_of(upper[0], lower[0], in_upper, in_lower),
        highest_of(upper[1], lower[1], in_upper, in_lower),
        highest_of(upper[2], lower[2], in_upper, in_lower),
    );
}

fn frustum_of(packet: Packet) -> PacketFrustum {
    let in_upper = is_active(packet.upper.end);
    let in_lower = is_active(packet.lower.end);
    let origins = bounds_of(packet.upper.origin, packet.lower.origin, in_upper, in_lower);
    let origin = 0.5 * (origins[0] + origins[1]);
    let origin_extent = max(origins[1] - origin, origin - origins[0]);

    let directions = bounds_of(packet.upper.direction, packet.lower.direction, in_upper, in_lower);
    let middle = 0.5 * (directions[0] + directions[1]);
    // Wider by the rounding of the box test, so that no ray slips past a box that it touches.
    let spread = 0.5 * (directions[1] - directions[0]) + 1e-6 * largest(max(-directions[0], directions[1]));
    let inverse_fastest = 1.0 / nonzero3(abs(middle) + spread);
    let inverse_slowest = 1.0 / nonzero3(abs(middle) - spread);
    let mirror = select(vec3f(1.0), vec3f(-1.0), middle < vec3f());
    let width = vec2f(largest(origin_extent), largest(spread));
    return PacketFrustum(origin, origin_extent, mirror, inverse_fastest, inverse_slowest, width);
}

// Narrows four boxes' intervals to where the frustum overlaps them along one axis.
fn along_axis(interval: Interval, frustum: PacketFrustum, centers: Vec3x4, half_sizes: Vec3x4, axis: u32) -> Interval {
    let to_center = (centers[axis] - frustum.origin[axis]) * frustum.mirror[axis];
    let reach = half_sizes[axis] + frustum.origin_extent[axis];
    let reached = (to_center - reach) * frustum.inverse_fastest[axis];
    let passed = (to_center + reach) * frustum.inverse_slowest[axis];
    // A frustum that fans out both ways never leaves a box behind.
    let fans = frustum.inverse_slowest[axis] < 0.0;
    let enter = select(reached, larger(reached, passed), fans);
    return Interval(larger(interval.enter, enter), smaller(interval.leave, select(passed, vec4f(FAR), fans)));
}

// Where the frustum enters and leaves each of four boxes, short of `end`.
fn frustum_box_intervals(frustum: PacketFrustum, centers: Vec3x4, half_sizes: Vec3x4, end: f32) -> Interval {
    var interval = Interval(vec4f(), vec4f(end));
    interval = along_axis(interval, frustum, centers, half_sizes, 0u);
    interval = along_axis(interval, frustum, centers, half_sizes, 1u);
    return along_axis(interval, frustum, centers, half_sizes, 2u);
}

// The boxes that are so small that they may well lie between the rays.
fn may_slip_through(frustum: PacketFrustum, half_sizes: Vec3x4, distance: vec4f) -> vec4<bool> {
    return 1.5 * larger(half_sizes[0], larger(half_sizes[1], half_sizes[2])) < frustum.width.x + frustum.width.y * distance;
}

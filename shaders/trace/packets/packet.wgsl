// A packet of eight rays, and their slab test.
#import shared/packet
#import trace/hits
#import trace/intersect

struct Packet {
    upper: Rays,
    lower: Rays,
}

struct PacketHits {
    upper: Hits,
    lower: Hits,
}

fn is_finished(packet: Packet) -> bool {
    return !any(is_active(packet.upper.end) | is_active(packet.lower.end));
}

// Rays with their reciprocal directions, for the slab test.
struct PrecomputedRays {
    origin: Vectors,
    reciprocal: Vectors,
}

fn precompute_rays(rays: Rays) -> PrecomputedRays {
    let direction = rays.direction;
    let reciprocal = Vectors(1.0 / nonzero(direction[0]), 1.0 / nonzero(direction[1]), 1.0 / nonzero(direction[2]));
    return PrecomputedRays(rays.origin, reciprocal);
}

// The slab test. Going by centre and half size needs no swap for rays that run backward along an axis.
fn box_interval(rays: PrecomputedRays, center: vec3f, half_size: vec3f) -> Interval {
    let to_center = broadcast(center) - rays.origin;
    // Wider by the rounding of what follows, so that no ray slips past a box that it touches.
    let slack = (abs(to_center[0]) + abs(to_center[1]) + abs(to_center[2])) * 4e-7;
    let x = to_center[0] * rays.reciprocal[0];
    let y = to_center[1] * rays.reciprocal[1];
    let z = to_center[2] * rays.reciprocal[2];
    let dx = (half_size.x + slack) * abs(rays.reciprocal[0]);
    let dy = (half_size.y + slack) * abs(rays.reciprocal[1]);
    let dz = (half_size.z + slack) * abs(rays.reciprocal[2]);
    return Interval(larger(larger(x - dx, y - dy), z - dz), smaller(smaller(x + dx, y + dy), z + dz));
}

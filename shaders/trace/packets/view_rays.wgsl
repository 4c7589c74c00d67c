// A packet of view rays, from the eye to its samples of the G-buffer.
#expect BLENDS, VISTAS, TRANSMISSION: bool
#import shared/view
#import trace/gbuffer_output
#import trace/packets/traverse

fn view_rays(corner: vec2u) -> Rays {
    let a = camera_ray(sample_position(lane_pixel(corner, 0u)));
    let b = camera_ray(sample_position(lane_pixel(corner, 1u)));
    let c = camera_ray(sample_position(lane_pixel(corner, 2u)));
    let d = camera_ray(sample_position(lane_pixel(corner, 3u)));
    let origins = gather(a.origin, b.origin, c.origin, d.origin);
    return Rays(origins, gather(a.direction, b.direction, c.direction, d.direction), 0.0, vec4f(FAR));
}

#if VISTAS || TRANSMISSION
// The paths of the lanes that go on through a vista, and a bit for each of those lanes.
var<private> paths: array<Path, PACKET_LANES>;
var<private> onward: u32;

fn onward_quad(a: Path, b: Path, c: Path, d: Path, bits: u32) -> Rays {
    let goes_on = lanes_of(bits);
    var direction = gather(a.ray.direction, b.ray.direction, c.ray.direction, d.ray.direction);
    direction[0] = select(vec4f(1.0), direction[0], goes_on);
    let end = select(vec4f(INACTIVE), vec4f(a.max_distance, b.max_distance, c.max_distance, d.max_distance), goes_on);
    return Rays(gather(a.ray.origin, b.ray.origin, c.ray.origin, d.ray.origin), direction, 0.0, end);
}

fn onward_packet() -> Packet {
    return Packet(
        onward_quad(paths[0], paths[1], paths[2], paths[3], onward),
        onward_quad(paths[4], paths[5], paths[6], paths[7], onward >> 4u),
    );
}
#endif

fn hit_of(hits: PacketHits, lane: u32) -> Hit {
    let distance = pick_float(hits.upper.end, hits.lower.end, lane);
    let payload = pick(hits.upper.payload, hits.lower.payload, lane);
    return Hit(distance, pick(hits.upper.instance, hits.lower.instance, lane), payload);
}

// Finds the nearest opaque hits, and then accumulates the blended layers in front of them.
// A loop, so that traversal is compiled once.
fn trace_both_trees(packet: Packet) -> PacketHits {
    var hits = no_packet_hits(packet);
    var root = view.root;
    loop {
        hits = trace(packet, root, hits);
        if !BLENDS || root == view.blended_root {
            break;
        }
        root = view.blended_root;
    }
    return hits;
}

// Shades and stores what a lane's ray hit, or else sends the ray on.
fn finish_lane(pixel: vec2u, lane: u32, hit: Hit) {
    var path = path_from_eye(pixel);
#if VISTAS || TRANSMISSION
    if vista_depth > 0u {
        if (onward & (1u << lane)) == 0u {
            return;
        }
        path = paths[lane];
        onward ^= 1u << lane;
    }
    if shade_or_extend(pixel, lane, &path, hit) {
        paths[lane] = path;
        onward |= 1u << lane;
    }
#else
    shade_or_extend(pixel, lane, &path, hit);
#endif
}

fn trace_and_shade(packet: Packet, corner: vec2u) {
    let hits = trace_both_trees(packet);
    var lane = 0u;
    loop {
        finish_lane(lane_pixel(corner, lane), lane, hit_of(hits, lane));
        lane++;
        if lane == PACKET_LANES {
            break;
        }
    }
}

// Traces the packet whose top left is `corner`, and again for as long as some of its rays go on through vistas or glass.
fn trace_view_rays(corner: vec2u) {
    var packet = Packet(view_rays(corner), view_rays(lower_corner(corner)));
#if VISTAS || TRANSMISSION
    loop {
        trace_and_shade(packet, corner);
        if onward == 0u {
            break;
        }
        packet = onward_packet();
        vista_depth++;
    }
#else
    trace_and_shade(packet, corner);
#endif
}

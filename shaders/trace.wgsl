// Finds what each pixel's view ray hits, and leaves its receiver. An invocation traces one packet,
// and traces it again for as long as some of its rays go on through vistas.
#import invocation
#import loop_limit
#import path
#import sample
#import traverse
#import view
#if VISTAS
#import vista
#endif

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var heap: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(3) var places: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(4) var looks: texture_storage_2d<rgba32uint, write>;

const SHADOW_RAYS = false;

fn view_rays(corner: vec2u) -> Quad {
    let directions = gather(
        view_direction(lane_pixel(corner, 0u)),
        view_direction(lane_pixel(corner, 1u)),
        view_direction(lane_pixel(corner, 2u)),
        view_direction(lane_pixel(corner, 3u)),
    );
    return Quad(splat(vec3f()), directions, 0.0, vec4f(FAR));
}

fn hit_of(hits: Hits, lane: u32) -> Hit {
    let distance = pick_float(hits.upper.end, hits.lower.end, lane);
    let triangle_address = pick(hits.upper.triangle_address, hits.lower.triangle_address, lane);
    return Hit(distance, pick(hits.upper.instance, hits.lower.instance, lane), triangle_address);
}

// The nearest hits, and on the way to them whatever blends. A loop, so that the walk is compiled once.
fn see(packet: Packet) -> Hits {
    var hits = no_hits(packet);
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

fn console_sample(path: Path, sight: Sight) -> Sample {
    let is_unlit = sight.receiver.finished == 1.0;
    let kind = select(select(select(TEXTURED, PLAIN, sight.is_plain), ALWAYS_BRIGHT, is_unlit), BLANK, sight.is_blank);
    let color = select(sight.receiver.albedo, sight.receiver.glow, is_unlit);
    return Sample(kind, srgb_from_linear(path.transmitted * color), path.glow);
}

fn store(pixel: vec2u, path: Path, sight: Sight, hit: Hit) {
    var receiver = sight.receiver;
    if CLEAR_SKY && hit.instance == NONE && depth == 0u {
        receiver.glow *= view.sky_opacity;
        receiver.roughness = 1.0 - path.transmitted.g * (1.0 - view.sky_opacity);
    }
    if BLENDS || VISTAS {
        receiver = seen_along(path, receiver);
        // `light` takes every receiver to be seen from the eye.
        receiver.highlight *= f32(depth == 0u);
    }
    var look = pack_look(receiver);
#if CONSOLE
    look = pack_sample(look, console_sample(path, sight));
#endif
    textureStore(places, pixel, pack_place(receiver));
    let report = vec4u(steps, hit.instance, bitcast<u32>(hit.distance), look.x);
    textureStore(looks, pixel, select(look, report, view.report != 0u));
}

// Stores what a lane's ray hit, or else sends it on.
fn arrive(pixel: vec2u, lane: u32, hit: Hit) {
    var path = path_from_eye(pixel);
#if VISTAS
    if depth > 0u {
        if (onward & (1u << lane)) == 0u {
            return;
        }
        path = paths[lane];
        onward ^= 1u << lane;
    }
#endif
#if BLENDS
    path = veiled(path, veils[lane]);
    veils[lane] = vec4f();
#endif
    var sight = sight_at(hit, path.ray);
#if VISTAS
    if sight.vista != NONE {
        if depth < MAX_DEPTH && view.report != PICK {
            paths[lane] = follow(path, sight, hit);
            onward |= 1u << lane;
            return;
        }
        sight.receiver.albedo = vec3f();
    }
#endif
    store(pixel, path, sight, hit);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, slice.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= slice.size) {
        return;
    }
    var packet = Packet(view_rays(corner), view_rays(lower_corner(corner)));
#if VISTAS
    loop {
#endif
        let hits = see(packet);
        var lane = 0u;
        loop {
            arrive(lane_pixel(corner, lane), lane, hit_of(hits, lane));
            lane++;
            if lane == PACKET_LANES {
                break;
            }
        }
#if VISTAS
        if onward == 0u {
            break;
        }
        packet = onward_packet();
        depth++;
    }
#endif
    check_loop_limit();
}

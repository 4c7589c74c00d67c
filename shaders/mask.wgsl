// The shadows view: whether each pixel's face sees the first light. An invocation takes one packet.
#import invocation
#import loop_limit
#import shadow
#import view

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var heap: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(3) var places: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(4) var looks: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;

fn rays_to(light: Light, receivers: Receivers) -> Quad {
    let way = way_to(light, receivers.position);
    let faces_light = dot4(receivers.face_normal, way.direction) > vec4f();
    let has_light = slice.lights.x < slice.lights.y;
    return shadow_rays(light, receivers, way, vec4f(), receivers.exists & faces_light & vec4(has_light));
}

fn store(corner: vec2u, receivers: Receivers, hits: QuadHits) {
    let greys = select(vec4f(), select(vec4f(128.0 / 255.0), vec4f(1.0), unblocked(hits)), receivers.exists);
    for (var lane = 0u; lane < 4u; lane++) {
        textureStore(picture, slice.origin + lane_pixel(corner, lane), vec4f(vec3f(greys[lane]), 1.0));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, slice.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= slice.size) {
        return;
    }
    let upper = load_receivers(corner);
    let lower = load_receivers(lower_corner(corner));
    let light = load_light(slice.lights.x);
    let packet = Packet(rays_to(light, upper), rays_to(light, lower));
    let hits = trace(packet, view.root, no_hits(packet));
    store(corner, upper, hits.upper);
    store(lower_corner(corner), lower, hits.lower);
    check_loop_limit();
}

// Finds what each pixel's view ray hits. An invocation traces one packet.
#import hit
#import invocation
#import traverse
#import view

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var heap: texture_2d<u32>;
@group(0) @binding(3) var hits: texture_storage_2d<rgba32uint, write>;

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

fn store(corner: vec2u, found: QuadHits, lane: u32) {
    let hit = Hit(found.end[lane], found.instance[lane], found.triangle_address[lane], steps);
    textureStore(hits, lane_pixel(corner, lane), pack_hit(hit));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, slice.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= slice.size) {
        return;
    }
    let found = trace(Packet(view_rays(corner), view_rays(lower_corner(corner))));
    for (var lane = 0u; lane < 4u; lane++) {
        store(corner, found.upper, lane);
        store(lower_corner(corner), found.lower, lane);
    }
}

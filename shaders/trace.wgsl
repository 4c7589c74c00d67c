// Finds what each pixel's view ray hits, and leaves its receiver. An invocation traces one packet.
#import invocation
#import surface
#import traverse
#import view

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var heap: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(3) var places: texture_storage_2d<rgba32uint, write>;
@group(0) @binding(4) var looks: texture_storage_2d<rgba32uint, write>;

const SHADOW_RAYS = false;
const SUNS = false;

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

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, slice.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= slice.size) {
        return;
    }
    let hits = trace(Packet(view_rays(corner), view_rays(lower_corner(corner))));
    var lane = 0u;
    loop {
        let pixel = lane_pixel(corner, lane);
        let receiver = receiver_at(hit_of(hits, lane), view_direction(pixel));
        textureStore(places, pixel, pack_place(receiver));
        textureStore(looks, pixel, select(pack_look(receiver), vec4u(steps), view.shows_cost != 0u));
        lane++;
        if lane == PACKET_LANES {
            break;
        }
    }
}

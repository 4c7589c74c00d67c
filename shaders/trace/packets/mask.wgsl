// Takes the place of `light` for the shadow mask. An invocation takes one packet.
#import shared/invocation
#import shared/loop_budget
#import shared/view
#import trace/packets/traverse
#import trace/shadow_mask

fn store(corner: vec2u, samples: GBufferSamples, hits: Hits) {
    let greys = greys_of(samples, hits);
    for (var lane = 0u; lane < 4u; lane++) {
        store_grey(lane_pixel(corner, lane), greys[lane]);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) {
        return;
    }
    let upper = load_gbuffer_samples(corner);
    let lower = load_gbuffer_samples(lower_corner(corner));
    let light = load_light(tile.first_light);
    let packet = Packet(rays_to(light, upper), rays_to(light, lower));
    let hits = trace(packet, view.root, no_packet_hits(packet));
    store(corner, upper, hits.upper);
    store(lower_corner(corner), lower, hits.lower);
    check_loop_limit();
}

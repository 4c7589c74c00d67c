// Takes the place of `light` for the console look. An invocation takes one packet.
#import shared/invocation
#import shared/loop_budget
#import shared/view
#import trace/console_light
#import trace/packets/traverse

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) {
        return;
    }
    let upper = load_gbuffer_samples(corner);
    let lower = load_gbuffer_samples(lower_corner(corner));
    var above: ConsoleLights;
    var below: ConsoleLights;
    for (var address = tile.first_light; address < tile.end_of_lights; address += LIGHT_TEXELS) {
        let light = load_light(address);
        let packet = Packet(rays_to(light, upper), rays_to(light, lower));
        let hits = trace(packet, select(view.root, NONE, light.casts_shadows == 0u), no_packet_hits(packet));
        above = add_light(above, light, upper, hits.upper);
        below = add_light(below, light, lower, hits.lower);
    }
    for (var lane = 0u; lane < PACKET_LANES; lane++) {
        let light = ConsoleLight(pick_vector(above.tint, below.tint, lane), pick_float(above.brightness, below.brightness, lane));
        store_console_light(lane_pixel(corner, lane), light);
    }
    check_loop_limit();
}

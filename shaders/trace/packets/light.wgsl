// Adds a batch of lights to the samples of the G-buffer. An invocation takes one packet.
#import trace/packets/direct_light

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) || was_done_in_earlier_round(index_of_packet(corner)) {
        return;
    }
    light_packet(invocation, corner, load_gbuffer_samples(corner), load_gbuffer_samples(lower_corner(corner)));
    check_loop_limit();
}

// Forward shading: `trace` and `light` in one, for a frame whose lights are one batch. An invocation takes one packet,
// and keeps its part of the G-buffer to itself. On lavapipe, storing that took a tenth of a frame.
#import trace/packets/direct_light
#import trace/packets/view_rays

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) {
        return;
    }
    trace_view_rays(corner);
    is_tracing_shadow = true;
    light_packet(invocation, corner, load_gbuffer_samples(vec2u()), load_gbuffer_samples(lower_corner(vec2u())));
    check_loop_limit();
}

// Traces each pixel's view ray, shades its hit, and fills the G-buffer. An invocation takes one packet.
#import shared/invocation
#import shared/loop_budget
#import trace/packets/view_rays

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) {
        return;
    }
    trace_view_rays(corner);
    check_loop_limit();
}

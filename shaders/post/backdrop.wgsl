// Lays the picture over a plain colour. An invocation takes a packet.
#import shared/invocation
#import shared/packet

#binding var<uniform> params: BackdropParams;
#input source: rgba8unorm
#binding var picture: texture_storage_2d<rgba8unorm, write>;

struct BackdropParams {
    color: vec3f,
    is_premultiplied: u32,
    size: vec2u,
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, params.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= params.size) {
        return;
    }
    for (var lane = 0u; lane < PACKET_LANES; lane++) {
        let color = read_source(lane_pixel(corner, lane));
        let over = color.rgb * select(color.a, 1.0, params.is_premultiplied != 0u);
        textureStore(picture, lane_pixel(corner, lane), vec4f(over + (1.0 - color.a) * params.color, 1.0));
    }
}

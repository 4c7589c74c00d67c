// Darkens the picture. An invocation takes a packet: on lavapipe, starting one costs more than several pixels do.
#import shading/console_look
#import shared/invocation
#import shared/packet

#binding var<uniform> params: FadeParams;
#input source: rgba8unorm
#binding var picture: texture_storage_2d<rgba8unorm, write>;

struct FadeParams {
    size: vec2u,
    // 0 is black.
    gain: f32,
    is_out: u32,
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, params.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= params.size) {
        return;
    }
    for (var lane = 0u; lane < PACKET_LANES; lane++) {
        let color = read_source(lane_pixel(corner, lane));
        let gain = fade_gain(color.rgb, params.gain, params.is_out != 0u);
        textureStore(picture, lane_pixel(corner, lane), vec4f(color.rgb * gain, color.a));
    }
}

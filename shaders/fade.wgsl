// Darkens the picture. An invocation takes a packet: on lavapipe, starting one costs more than several pixels do.
#import invocation
#import packet

@group(0) @binding(0) var<uniform> fading: Fading;
@group(0) @binding(1) var clear: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;

struct Fading {
    size: vec2u,
    // 0 is black.
    gain: f32,
    is_out: u32,
}

// In the console ramp every cell's red moves at one speed, and takes the other channels with it.
fn gain_of(red: f32) -> f32 {
    if !CONSOLE {
        return fading.gain;
    }
    let inverse = 1.0 / max(red, 1e-6);
    return saturate(select(fading.gain * inverse, 1.0 - (1.0 - fading.gain) * inverse, fading.is_out != 0u));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, fading.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= fading.size) {
        return;
    }
    for (var lane = 0u; lane < PACKET_LANES; lane++) {
        let color = textureLoad(clear, lane_pixel(corner, lane));
        textureStore(picture, lane_pixel(corner, lane), vec4f(color.rgb * gain_of(color.r), color.a));
    }
}

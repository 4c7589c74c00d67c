// Keeps a tile's positions and normals for `ink`, and sums its tones. An invocation takes a packet.
#import drawing/density
#import drawing/guide
#import shading/gbuffer_input
#import shared/invocation
#import shared/packet
#import shared/view

#input source: rgba8unorm
#binding var guides: texture_storage_2d<rgba32uint, write>;
// The count, the sum and the sum of the squares, over one pixel of each packet that shows a surface.
#binding var<storage, read_write> tone_sums: array<atomic<u32>, 3>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) {
        return;
    }
    for (var lane = 0u; lane < PACKET_LANES; lane++) {
        let sample = load_gbuffer(lane_pixel(corner, lane));
        let guide = Guide(sample.kind != MISSED, sample.position, sample.normal);
        textureStore(guides, tile.origin + lane_pixel(corner, lane), pack_guide(guide));
    }
    let color = read_source(tile.origin + corner);
    if load_gbuffer(corner).kind != MISSED && color.a > 0.99 {
        let tone = rounded(brightness_of(color.rgb) * TONE_STEPS);
        atomicAdd(&tone_sums[0], 1u);
        atomicAdd(&tone_sums[1], tone);
        atomicAdd(&tone_sums[2], tone * tone);
    }
}

// Draws a few lines over the picture, by their distance from each pixel. An invocation takes a packet.
#import shared/invocation
#import shared/packet

#binding var<uniform> params: StrokeParams;
#binding var<storage, read> strokes: array<Stroke>;
#input source: rgba8unorm
#binding var picture: texture_storage_2d<rgba8unorm, write>;

struct StrokeParams {
    size: vec2u,
    // In pixels.
    middle: vec2f,
    // In heights of the picture, as strokes are.
    pixel_size: vec2f,
    count: u32,
    is_premultiplied: u32,
}

struct Stroke {
    start: vec2f,
    end: vec2f,
    color: vec3f,
    width: f32,
}

// In pixels, from a pixel's middle to the stroke's edge.
fn distance_from(stroke: Stroke, pixel: vec2u) -> f32 {
    let along = stroke.end - stroke.start;
    let offset = (vec2f(vec2i(pixel)) + 0.5 - params.middle) * params.pixel_size - stroke.start;
    let aside = offset - along * saturate(dot(offset, along) / max(dot(along, along), 1e-12));
    return length(aside / params.pixel_size) - max(stroke.width / params.pixel_size.y, 1.0) / 2.0;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, params.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= params.size) {
        return;
    }
    // Most packets are near none of them.
    var count = 0u;
    for (var index = 0u; index < params.count; index++) {
        count = select(count, index + 1u, distance_from(strokes[index], corner) < f32(PACKET_LANES));
    }
    for (var lane = 0u; lane < PACKET_LANES; lane++) {
        let pixel = lane_pixel(corner, lane);
        var color = read_source(pixel);
        for (var index = 0u; index < count; index++) {
            let coverage = saturate(0.5 - distance_from(strokes[index], pixel));
            let alpha = mix(color.a, 1.0, coverage);
            let share = select(coverage / max(alpha, 1e-6), coverage, params.is_premultiplied != 0u);
            color = vec4f(mix(color.rgb, strokes[index].color, share), alpha);
        }
        textureStore(picture, pixel, color);
    }
}

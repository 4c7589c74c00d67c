// Draws a line where depth or the normal jumps, for glyphs that carry too few tones to tell two things apart.
// An invocation takes a packet. A pixel is compared with those to its right and below, so a line is one pixel wide.
#expect LINE_CONTRAST: f32
#import shading/gbuffer_input
#import shared/invocation
#import shared/packet
#import shared/view

#input source: rgba8unorm
#binding var picture: texture_storage_2d<rgba8unorm, write>;

// A crease is an edge if the cosine of its angle is under this.
const FLATTEST_CREASE = 0.6;
// A step is an edge if it is this many pixels deep.
const SHALLOWEST_STEP = 6.0;

struct ShadedPixel {
    sample: GBufferSample,
    color: vec3f,
    alpha: f32,
}

fn load_pixel(wanted: vec2u) -> ShadedPixel {
    let pixel = min(wanted, tile.size - 1u);
    let color = read_source(tile.origin + pixel);
    return ShadedPixel(load_gbuffer(pixel), color.rgb, color.a);
}

// From 0 to 1: how much of an edge lies between two pixels that their colours do not show already.
fn edge_between(a: ShadedPixel, b: ShadedPixel) -> f32 {
    let is_hit = vec2u(a.sample.kind, b.sample.kind) != vec2u(MISSED);
    let step = b.sample.position - a.sample.position;
    let pixel = length(view.per_row) * (view.apex + min(length(a.sample.position), length(b.sample.position)));
    let depth = max(abs(dot(step, a.sample.face_normal)), abs(dot(step, b.sample.face_normal)));
    let is_crease = dot(a.sample.normal, b.sample.normal) < FLATTEST_CREASE;
    let is_edge = is_hit.x != is_hit.y || (all(is_hit) && (depth > SHALLOWEST_STEP * pixel || is_crease));
    // The studio's floor has no rim: there it reflects nothing, and has the colour of the sky.
    let is_seen = all(is_hit) || luma(a.sample.albedo + b.sample.albedo) > 1e-3 || distance(a.color, b.color) > 0.01;
    return f32(is_edge && is_seen) * saturate(1.4 - 3.0 * abs(luma(a.color) - luma(b.color)));
}

// A line is light on what is dark, and dark on what is light.
fn draw(pixel: vec2u, here: ShadedPixel, beside: ShadedPixel, below: ShadedPixel) {
    let edge = max(edge_between(here, beside), edge_between(here, below));
    let line = select(mix(here.color, vec3f(1.0), LINE_CONTRAST), here.color * (1.0 - LINE_CONTRAST), luma(here.color) > 0.55);
    textureStore(picture, tile.origin + pixel, mix(vec4f(here.color, here.alpha), vec4f(line, 1.0), edge));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, tile.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= tile.size) {
        return;
    }
    var left = load_pixel(corner);
    var right = load_pixel(corner + vec2u(1u, 0u));
    for (var row = corner.y; row < corner.y + PACKET_SIZE.y; row++) {
        let below_left = load_pixel(vec2u(corner.x, row + 1u));
        let below_right = load_pixel(vec2u(corner.x + 1u, row + 1u));
        draw(vec2u(corner.x, row), left, right, below_left);
        draw(vec2u(corner.x + 1u, row), right, load_pixel(vec2u(corner.x + 2u, row)), below_right);
        left = below_left;
        right = below_right;
    }
}

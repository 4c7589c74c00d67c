// Draws a line where depth or the normal jumps, for glyphs that carry too few tones to tell two things apart.
// An invocation takes a packet. A pixel is held against those to its right and below, so a line is one pixel wide.
#import invocation
#import packet
#import receiver
#import view

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var places: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(3) var looks: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(4) var plain: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;

// A crease is an edge if the cosine of its angle is under this.
const FLATTEST_CREASE = 0.6;
// A step is an edge if it is this many pixels deep.
const SHALLOWEST_STEP = 6.0;

struct Spot {
    receiver: Receiver,
    color: vec3f,
    alpha: f32,
}

fn spot_at(wanted: vec2u) -> Spot {
    let pixel = min(wanted, slice.size - 1u);
    let color = textureLoad(plain, slice.origin + pixel);
    return Spot(unpack_receiver(textureLoad(places, pixel), textureLoad(looks, pixel)), color.rgb, color.a);
}

// From 0 to 1: how much of an edge lies between two pixels that their colours do not show already.
fn edge_between(a: Spot, b: Spot) -> f32 {
    let exists = vec2f(a.receiver.bulge, b.receiver.bulge) != vec2f(NO_RECEIVER);
    let step = b.receiver.position - a.receiver.position;
    let pixel = length(view.per_row) * min(length(a.receiver.position), length(b.receiver.position));
    let depth = max(abs(dot(step, a.receiver.face_normal)), abs(dot(step, b.receiver.face_normal)));
    let is_edge = exists.x != exists.y || (all(exists) && (depth > SHALLOWEST_STEP * pixel || dot(a.receiver.normal, b.receiver.normal) < FLATTEST_CREASE));
    return f32(is_edge) * saturate(1.4 - 3.0 * abs(luma(a.color) - luma(b.color)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, slice.size / PACKET_SIZE) * PACKET_SIZE;
    if any(corner >= slice.size) {
        return;
    }
    var left = spot_at(corner);
    var right = spot_at(corner + vec2u(1u, 0u));
    for (var row = corner.y; row < corner.y + PACKET_SIZE.y; row++) {
        let below_left = spot_at(vec2u(corner.x, row + 1u));
        let below_right = spot_at(vec2u(corner.x + 1u, row + 1u));
        draw(vec2u(corner.x, row), left, right, below_left);
        draw(vec2u(corner.x + 1u, row), right, spot_at(vec2u(corner.x + 2u, row)), below_right);
        left = below_left;
        right = below_right;
    }
}

// A line is light on what is dark, and dark on what is light.
fn draw(pixel: vec2u, here: Spot, beside: Spot, below: Spot) {
    let edge = max(edge_between(here, beside), edge_between(here, below));
    let line = select(mix(here.color, vec3f(1.0), LINE_LIGHT), here.color * (1.0 - LINE_LIGHT), luma(here.color) > 0.55);
    textureStore(picture, slice.origin + pixel, mix(vec4f(here.color, here.alpha), vec4f(line, 1.0), edge));
}

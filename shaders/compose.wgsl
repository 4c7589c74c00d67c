// Enlarges the canvas to the picture's pixels, and lays it over the traced picture if OVER_WORLD.
// An invocation takes a packet: on lavapipe, starting one costs more than several pixels do.
#import invocation
#import packet

@group(0) @binding(0) var<uniform> zoom: Zoom;
@group(0) @binding(1) var canvas: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(2) var traced: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(3) var picture: texture_storage_2d<rgba8unorm, write>;

struct Zoom {
    // Where there is no colour to draw with, a flat scene's background, with an alpha of 1. Otherwise 0.
    paper: vec4f,
    size: vec2u,
    canvas_per_pixel: vec2f,
}

fn canvas_at(pixel: vec2u) -> vec4f {
    // Just short of the centre, which in sextants lies on the edge between two canvas pixels.
    let color = textureLoad(canvas, rounded2(floor((vec2f(vec2i(pixel)) + 0.49) * zoom.canvas_per_pixel)));
    // Inked by its brightness, a background would drown the sprites. So ink is what differs from it.
    return select(color, vec4f(vec3f(2.0 * distance(color.rgb, zoom.paper.rgb)), 1.0), zoom.paper.a == 1.0);
}

fn compose(pixel: vec2u, at_corner: vec4f) {
    var color = at_corner;
    if !IS_ZOOM_EVEN {
        color = canvas_at(pixel);
    }
    if OVER_WORLD {
        color += (1.0 - color.a) * textureLoad(traced, pixel);
    }
    textureStore(picture, pixel, color);
}

// Where the zoom is even, a quad lies within one canvas pixel.
fn compose_quad(corner: vec2u) {
    let at_corner = canvas_at(corner);
    compose(lane_pixel(corner, 0u), at_corner);
    compose(lane_pixel(corner, 1u), at_corner);
    compose(lane_pixel(corner, 2u), at_corner);
    compose(lane_pixel(corner, 3u), at_corner);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let corner = item_of(invocation, zoom.size / PACKET_SIZE) * PACKET_SIZE;
    if all(corner < zoom.size) {
        compose_quad(corner);
        compose_quad(lower_corner(corner));
    }
}

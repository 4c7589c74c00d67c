// Enlarges the canvas to the picture's pixels, and lays it over the traced picture if OVER_TRACED.
// An invocation takes a packet: on lavapipe, starting one costs more than several pixels do.
#expect OVER_TRACED, IS_ZOOM_EVEN: bool
#import shared/invocation
#import shared/packet

#binding var<uniform> params: ComposeParams;
#input canvas: rgba8unorm
#input traced: rgba8unorm
#binding var picture: texture_storage_2d<rgba8unorm, write>;

struct ComposeParams {
    background: vec3f,
    // Whether to show each pixel's difference from `background`, for cells that have no colours.
    shows_difference: u32,
    size: vec2u,
    canvas_per_pixel: vec2f,
}

fn canvas_at(pixel: vec2u) -> vec4f {
    // Just short of the centre, which in sextants lies on the edge between two canvas pixels.
    let color = read_canvas(rounded2(floor((vec2f(vec2i(pixel)) + 0.49) * params.canvas_per_pixel)));
    // Without colours, ink follows brightness, and a bright background would drown the sprites.
    return select(color, vec4f(vec3f(2.0 * distance(color.rgb, params.background)), 1.0), params.shows_difference != 0u);
}

fn compose(pixel: vec2u, at_corner: vec4f) {
    var color = at_corner;
    if !IS_ZOOM_EVEN {
        color = canvas_at(pixel);
    }
    if OVER_TRACED {
        color += (1.0 - color.a) * read_traced(pixel);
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
    let corner = item_of(invocation, params.size / PACKET_SIZE) * PACKET_SIZE;
    if all(corner < params.size) {
        compose_quad(corner);
        compose_quad(lower_corner(corner));
    }
}

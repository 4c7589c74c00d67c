// Enlarges the canvas to the picture's pixels, and lays it over the traced picture if OVER_WORLD.
#import invocation

@group(0) @binding(0) var<uniform> zoom: Zoom;
@group(0) @binding(1) var canvas: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(2) var traced: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(3) var picture: texture_storage_2d<rgba8unorm, write>;

struct Zoom {
    size: vec2u,
    canvas_per_pixel: vec2f,
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, zoom.size);
    if any(pixel >= zoom.size) {
        return;
    }
    // Just short of the centre, which in sextants lies on the edge between two canvas pixels.
    var color = textureLoad(canvas, vec2i((vec2f(pixel) + 0.49) * zoom.canvas_per_pixel));
    if OVER_WORLD {
        color += (1.0 - color.a) * textureLoad(traced, pixel);
    }
    textureStore(picture, pixel, color);
}

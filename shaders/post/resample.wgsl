// Scales a picture along one axis, by a Catmull-Rom filter that widens as the picture shrinks. An invocation takes a pixel.
#import shared/invocation

#binding var<uniform> params: ResampleParams;
#input source: rgba8unorm
#binding var picture: texture_storage_2d<rgba8unorm, write>;

struct ResampleParams {
    size: vec2u,
    // The source's coordinate at the picture's edge, and its change for each pixel.
    start: f32,
    step: f32,
    is_vertical: u32,
    // Whether to multiply by alpha before filtering, and whether to divide by it after.
    premultiplies: u32,
    unpremultiplies: u32,
    // Whether pixels stay sharp squares when they are enlarged.
    is_nearest: u32,
}

fn weight_at(offset: f32) -> f32 {
    let x = abs(offset);
    let cubic = select(((-0.5 * x + 2.5) * x - 4.0) * x + 2.0, (1.5 * x - 2.5) * x * x + 1.0, x < 1.0);
    let square = saturate((0.5 - x) / params.step + 0.5);
    return select(cubic * f32(x < 2.0), square, params.is_nearest != 0u && params.step <= 1.0);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, params.size);
    if any(pixel >= params.size) {
        return;
    }
    let axis = select(vec2i(1, 0), vec2i(0, 1), params.is_vertical != 0u);
    let length = dot(vec2i(textureDimensions(source)), axis);
    let center = params.start + (f32(dot(vec2i(pixel), axis)) + 0.5) * params.step;
    let width = max(params.step, 1.0);
    var sum = vec4f();
    var weights = 1e-9;
    if center >= 0.0 && center <= f32(length) {
        for (var at = max(i32(center - 2.0 * width), 0); at < min(i32(center + 2.0 * width) + 1, length); at++) {
            let color = read_source(vec2u(vec2i(pixel) * axis.yx + at * axis));
            let weight = weight_at((f32(at) + 0.5 - center) / width);
            sum += weight * vec4f(color.rgb * select(1.0, color.a, params.premultiplies != 0u), color.a);
            weights += weight;
        }
    }
    let color = saturate(sum / weights);
    textureStore(picture, pixel, vec4f(color.rgb / select(1.0, max(color.a, 1e-3), params.unpremultiplies != 0u), color.a));
}

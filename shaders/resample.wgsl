// Scales a picture along one axis, by a Catmull-Rom filter that widens as the picture shrinks. An invocation takes a pixel.
#import invocation

@group(0) @binding(0) var<uniform> scaling: Scaling;
@group(0) @binding(1) var source: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;

struct Scaling {
    size: vec2u,
    // The source's coordinate at the picture's edge, and its change for each pixel.
    start: f32,
    step: f32,
    // The first pass goes across, and multiplies by alpha. The second goes down.
    is_down: u32,
    // Whether to divide by alpha again at the end.
    straightens: u32,
    // Whether pixels are crisp squares when they are enlarged.
    is_crisp: u32,
}

fn weight_at(offset: f32) -> f32 {
    let x = abs(offset);
    let cubic = select(((-0.5 * x + 2.5) * x - 4.0) * x + 2.0, (1.5 * x - 2.5) * x * x + 1.0, x < 1.0);
    let square = saturate((0.5 - x) / scaling.step + 0.5);
    return select(cubic * f32(x < 2.0), square, scaling.is_crisp != 0u && scaling.step <= 1.0);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, scaling.size);
    if any(pixel >= scaling.size) {
        return;
    }
    let axis = select(vec2i(1, 0), vec2i(0, 1), scaling.is_down != 0u);
    let length = dot(vec2i(textureDimensions(source)), axis);
    let center = scaling.start + (f32(dot(vec2i(pixel), axis)) + 0.5) * scaling.step;
    let width = max(scaling.step, 1.0);
    var sum = vec4f();
    var weights = 1e-9;
    if center >= 0.0 && center <= f32(length) {
        for (var at = max(i32(center - 2.0 * width), 0); at < min(i32(center + 2.0 * width) + 1, length); at++) {
            let color = textureLoad(source, vec2i(pixel) * axis.yx + at * axis);
            let weight = weight_at((f32(at) + 0.5 - center) / width);
            sum += weight * vec4f(color.rgb * select(color.a, 1.0, scaling.is_down != 0u), color.a);
            weights += weight;
        }
    }
    let color = saturate(sum / weights);
    textureStore(picture, pixel, vec4f(color.rgb / select(1.0, max(color.a, 1e-3), scaling.straightens != 0u), color.a));
}

// The debug views of depth, normals and cost. SHOW says which. An invocation takes a pixel.
#expect SHOW: u32
#import shading/gbuffer_input
#import shared/invocation
#import shared/view

#binding var picture: texture_storage_2d<rgba8unorm, write>;

const DEPTH = 0u;
const NORMALS = 1u;
const COST = 2u;

// Black, blue, red, yellow and white, at 2, 8, 32, 128 and 512 steps.
fn heat(steps: u32) -> vec3f {
    let stop = (log2(f32(max(steps, 1u))) - 1.0) / 2.0;
    var color = vec3f(0.1, 0.2, 0.8) * saturate(stop);
    color = mix(color, vec3f(0.9, 0.15, 0.2), saturate(stop - 1.0));
    color = mix(color, vec3f(1.0, 0.9, 0.1), saturate(stop - 2.0));
    return mix(color, vec3f(1.0), saturate(stop - 3.0));
}

fn inspect(pixel: vec2u) -> vec3f {
    if SHOW == COST {
        return heat(unpack_report(read_gbuffer_surface(pixel)).steps);
    }
    let sample = load_gbuffer(pixel);
    if sample.kind == MISSED {
        return vec3f();
    }
    if SHOW == NORMALS {
        return sample.normal * 0.5 + 0.5;
    }
    let distance = select(length(sample.position), dot(sample.position, view.ahead), view.apex > 0.0);
    let depth = log2(max(distance / view.nearest, 1.0)) / log2(view.farthest / view.nearest);
    return vec3f(mix(1.0, 0.1, saturate(depth)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, tile.size);
    if all(pixel < tile.size) {
        textureStore(picture, tile.origin + pixel, vec4f(inspect(pixel), 1.0));
    }
}

// The depth, normals and cost views. SHOW says which.
#import invocation
#import receiver
#import view

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var places: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(3) var looks: texture_storage_2d<rgba32uint, read>;
@group(0) @binding(4) var picture: texture_storage_2d<rgba8unorm, write>;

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
    let look = textureLoad(looks, pixel);
    if SHOW == COST {
        return heat(look.x);
    }
    let receiver = unpack_receiver(textureLoad(places, pixel), look);
    if receiver.bulge == NO_RECEIVER {
        return vec3f();
    }
    if SHOW == NORMALS {
        return receiver.normal * 0.5 + 0.5;
    }
    let depth = log2(max(length(receiver.position) / view.nearest, 1.0)) / log2(view.farthest / view.nearest);
    return vec3f(mix(1.0, 0.1, saturate(depth)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, slice.size);
    if all(pixel < slice.size) {
        textureStore(picture, slice.origin + pixel, vec4f(inspect(pixel), 1.0));
    }
}

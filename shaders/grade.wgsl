// Tone-maps radiance, averages a pixel's samples, and writes the picture in sRGB.
#import color
#import invocation
#import view

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> slice: Slice;
@group(0) @binding(2) var<storage, read> radiance: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> sums: array<vec4f>;
@group(0) @binding(4) var picture: texture_storage_2d<rgba8unorm, write>;

// Light below this is shown as it is.
const KNEE = 0.6;

// Bends the brightest channel toward 1, keeping the hue, and pales what was far too bright.
fn tone_map(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, KNEE));
    let room = 1.0 - KNEE;
    let shown = 1.0 - room * room / (peak - KNEE + room);
    return mix(vec3f(shown), light * (shown / peak), 1.0 / (1.0 + 0.2 * (peak - shown)));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, slice.size);
    if any(pixel >= slice.size) {
        return;
    }
    let index = tile_index(pixel);
    let light = radiance[index];
    // Averaging after the tone map keeps the edge of a bright thing smooth.
    var color = saturate(mix(tone_map(light.rgb), light.rgb, light.a));
    if AVERAGES {
        let sum = color + select(sums[index].rgb, vec3f(), slice.sample_index == 0u);
        sums[index] = vec4f(sum, 0.0);
        color = sum / f32(view.samples);
    }
    textureStore(picture, slice.origin + pixel, vec4f(srgb_from_linear(color), 1.0));
}

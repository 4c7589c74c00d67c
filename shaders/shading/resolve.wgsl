// The resolve, from radiance to the picture: tone mapping, the mean of a pixel's samples, and sRGB.
#expect AVERAGES, CLEAR_SKY: bool
#import shared/color
#import shared/view

// The sum of each pixel's samples so far.
#binding var<storage, read_write> sample_sums: array<vec4f>;
#binding var picture: texture_storage_2d<rgba8unorm, write>;

// Light below this is shown as it is.
const KNEE = 0.6;

// Compresses the brightest channel toward 1, keeping the hue, and desaturates what was far too bright.
fn tone_map(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, KNEE));
    let room = 1.0 - KNEE;
    let shown = 1.0 - room * room / (peak - KNEE + room);
    return mix(vec3f(shown), light * (shown / peak), 1.0 / (1.0 + 0.2 * (peak - shown)));
}

fn resolve(pixel: vec2u, light: vec3f, tone_map_bypass: f32, alpha: f32) {
    // Averaging after the tone map keeps the edge of a bright thing smooth.
    var color = vec4f(saturate(mix(tone_map(light), light, tone_map_bypass)), select(1.0, alpha, CLEAR_SKY));
    if AVERAGES {
        let sum = color + select(sample_sums[tile_index(pixel)], vec4f(), tile.sample_index == 0u);
        if tile.sample_index + 1u < view.samples {
            sample_sums[tile_index(pixel)] = sum;
            return;
        }
        color = sum / f32(view.samples);
    }
    var shown = vec4f(srgb_from_linear(color.rgb), 1.0);
#if CLEAR_SKY
    let straight = srgb_from_linear(saturate(color.rgb / max(color.a, 1e-6)));
    shown = vec4f(straight * select(1.0, color.a, view.premultiplies != 0u), color.a);
#endif
    textureStore(picture, tile.origin + pixel, shown);
}

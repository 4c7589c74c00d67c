// The resolve, from radiance to the picture: tone mapping, the mean of a pixel's samples, and sRGB.
#expect AVERAGES: bool
#import shading/tone_map
#import shared/view

// The sum of each pixel's samples so far.
#binding var<storage, read_write> sample_sums: array<vec4f>;
#binding var picture: texture_storage_2d<rgba8unorm, write>;

fn resolve(pixel: vec2u, light: vec3f, tone_map_bypass: f32, alpha: f32) {
    // Averaging after the tone map keeps the edge of a bright thing smooth.
    var color = displayed(light, tone_map_bypass, alpha);
    if AVERAGES {
        let sum = color + select(sample_sums[tile_index(pixel)], vec4f(), tile.sample_index == 0u);
        sample_sums[tile_index(pixel)] = sum;
        // Every sample writes the mean so far. For a branch on which one it is, lavapipe 22 would compile at each dispatch.
        color = sum / f32(tile.sample_index + 1u);
    }
    textureStore(picture, tile.origin + pixel, encoded(color));
}

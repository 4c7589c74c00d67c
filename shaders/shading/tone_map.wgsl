// From radiance to what a screen shows.
#expect CLEAR_SKY: bool
#import shared/color
#import shared/view

// Light below this is shown as it is.
const KNEE = 0.6;

// Compresses the brightest channel toward 1, keeping the hue, and desaturates what was far too bright.
fn tone_map(light: vec3f) -> vec3f {
    let peak = max(max(light.r, light.g), max(light.b, KNEE));
    let room = 1.0 - KNEE;
    let shown = 1.0 - room * room / (peak - KNEE + room);
    return mix(vec3f(shown), light * (shown / peak), 1.0 / (1.0 + 0.2 * (peak - shown)));
}

// Still linear, with premultiplied alpha.
fn displayed(light: vec3f, tone_map_bypass: f32, alpha: f32) -> vec4f {
    return vec4f(saturate(mix(tone_map(light), light, tone_map_bypass)), select(1.0, alpha, CLEAR_SKY));
}

// As a pixel of the picture.
fn encoded(color: vec4f) -> vec4f {
#if CLEAR_SKY
    let straight = srgb_from_linear(saturate(color.rgb / max(color.a, 1e-6)));
    return vec4f(straight * select(1.0, color.a, view.premultiplies != 0u), color.a);
#else
    return vec4f(srgb_from_linear(color.rgb), 1.0);
#endif
}

// Turns a premultiplied picture into ink, for glyphs that have few tones. An invocation takes a pixel.
//
// With guides it is a drawing: silhouettes and creases are lines, and the tone is stretched, and shaded by the shape.
#expect IS_GUIDED: bool
#import shared/ink
#import shared/invocation

#binding var<uniform> params: InkParams;
#input source: rgba8unorm
#binding var picture: texture_storage_2d<rgba8unorm, write>;

struct InkParams {
    size: vec2u,
    // Whether the ink is dark, and so stands for shade.
    is_on_light: u32,
    // Without them, a line has to show in the tone.
    has_line_glyphs: u32,
    toward_key: vec3f,
    // A pixel is this wide, times its distance from the apex.
    pixel_angle: f32,
    ahead: vec3f,
    apex: f32,
}

// What there is to draw at a pixel.
struct Mark {
    // From 0 for the darkest to 1 for the lightest.
    tone: f32,
    is_surface: bool,
    is_line: bool,
}

#if IS_GUIDED
#import shared/guide

#input guides: rgba32uint
#binding var<storage, read> tone_sums: array<u32, 3>;

// The cosine of the angle by which the normal turns across a crease.
const FLATTEST_CREASE = 0.8;
// In pixels.
const SHALLOWEST_STEP = 4.0;
const HOLLOW_RADIUS = 5.0;
// The standard deviations from the mean tone to either end of the range. A picture of nearly one tone is stretched less.
const TONE_RANGE = 1.8;
const LEAST_DEVIATION = 0.07;
// The share of the tone that comes from the normal, whatever the colour and the lights.
const SHAPE_SHARE = 0.35;

fn guide_at(pixel: vec2i) -> Guide {
    return unpack_guide(read_guides(vec2u(clamp(pixel, vec2i(), vec2i(params.size) - 1))));
}

fn pixel_width(guide: Guide) -> f32 {
    return params.pixel_angle * (params.apex + abs(dot(guide.position, params.ahead)));
}

fn turn_between(a: Guide, b: Guide) -> f32 {
    return select(0.0, 1.0 - dot(a.normal, b.normal), a.is_hit && b.is_hit);
}

// Whether `here` hides what is beside it.
fn is_in_front(here: Guide, beside: Guide) -> bool {
    let step = (beside.position - here.position) / pixel_width(here);
    let depth = min(abs(dot(step, here.normal)) + abs(dot(step, beside.normal)), dot(step, params.ahead));
    return !beside.is_hit || depth > SHALLOWEST_STEP;
}

// Whether a line crosses this `way` at the pixel. Of a rounded crease, only the sharpest part is one.
fn has_line_across(here: Guide, pixel: vec2i, way: vec2i) -> bool {
    let before = guide_at(pixel - way);
    let after = guide_at(pixel + way);
    let turn = turn_between(here, after);
    let is_sharpest = turn > turn_between(before, here) && turn >= turn_between(after, guide_at(pixel + 2 * way));
    let is_crease = is_sharpest && max(turn, turn_between(before, after)) > 1.0 - FLATTEST_CREASE;
    return is_crease || is_in_front(here, before) || is_in_front(here, after);
}

// From 0 to 1: how far the surfaces round a pixel rise above it, as they do round an eye or a hole.
fn hollowness(here: Guide, pixel: vec2i) -> f32 {
    var sum = 0.0;
    var way = vec2f(HOLLOW_RADIUS, 0.0);
    for (var index = 0u; index < 8u; index++) {
        let other = guide_at(pixel + vec2i(round(way)));
        let step = (other.position - here.position) / pixel_width(here);
        sum += select(0.0, saturate(dot(step, here.normal) / max(length(step), 1.0) - 0.1), other.is_hit);
        way = vec2f(way.x - way.y, way.x + way.y) * sqrt(0.5);
    }
    return saturate(sum / 3.0);
}

fn stretched(brightness: f32) -> f32 {
    let count = max(f32(tone_sums[0]), 1.0);
    let mean = f32(tone_sums[1]) / count;
    let deviation = sqrt(max(f32(tone_sums[2]) / count - mean * mean, 0.0)) / TONE_STEPS;
    return saturate(0.5 + (brightness - mean / TONE_STEPS) / (2.0 * TONE_RANGE * max(deviation, LEAST_DEVIATION)));
}
#endif

fn mark_at(pixel: vec2i, color: vec4f) -> Mark {
#if IS_GUIDED
    let here = guide_at(pixel);
    if here.is_hit {
        let facing = saturate(dot(here.normal, params.toward_key));
        let tone = mix(stretched(brightness_of(color.rgb)), facing * facing, SHAPE_SHARE) * (1.0 - hollowness(here, pixel));
        return Mark(tone, true, has_line_across(here, pixel, vec2i(1, 0)) || has_line_across(here, pixel, vec2i(0, 1)));
    }
#endif
    return Mark(tone_of(color.rgb), false, false);
}

// The least ink on a surface, so that none is lost.
const FAINTEST = 0.1;

fn ink_of(mark: Mark, color: vec4f) -> vec4f {
    let is_on_light = params.is_on_light != 0u;
    var density = select(mark.tone, 1.0 - mark.tone, is_on_light);
    if mark.is_surface {
        density = mix(FAINTEST, 1.0, density);
    }
    if mark.is_line && params.has_line_glyphs == 0u {
        density = f32(is_on_light || density < 0.5);
    }
    // The hue is kept. The brightness is what shows best on the paper.
    let peak = max(max(color.r, color.g), max(color.b, 1e-3));
    let hue = select(color.rgb / peak, vec3f(1.0), peak < 0.02);
    let shown = select(mark.tone, 1.0, mark.is_line && !is_on_light);
    let ink = select(hue * mix(0.6, 1.0, shown), hue * hue * mix(0.4, 0.7, shown) * (1.2 - 0.7 * luma(hue * hue)), is_on_light);
    return vec4f(ink, pack_ink(density * color.a, mark.is_line));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let pixel = item_of(invocation, params.size);
    if any(pixel >= params.size) {
        return;
    }
    let premultiplied = read_source(pixel);
    let color = vec4f(premultiplied.rgb / max(premultiplied.a, 1e-3), premultiplied.a);
    textureStore(picture, pixel, ink_of(mark_at(vec2i(pixel), color), color));
}

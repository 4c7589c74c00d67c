// Turns a premultiplied picture into ink, for glyphs that have few tones. An invocation takes a pixel.
//
// With guides it is a drawing: silhouettes and creases are lines, and the tone is stretched, and shaded by the shape.
#expect IS_GUIDED: bool
#import drawing/density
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
    is_lettering: u32,
    // Whether the model is grey, and its faults are red or yellow.
    shows_faults: u32,
}

// What there is to draw at a pixel.
struct Mark {
    // From 0 for the darkest to 1 for the lightest.
    tone: f32,
    is_surface: bool,
    is_line: bool,
    // Whether it gets all the ink, on any paper.
    is_solid: bool,
}

#if IS_GUIDED
#import drawing/guide

#input guides: rgba32uint
#binding var<storage, read> tone_sums: array<u32, 3>;

// One less the cosine of the angle by which the normal has to turn. The eye makes more of a valley than of a ridge.
const LEAST_VALLEY = 0.1;
const LEAST_RIDGE = 0.25;
// In pixels.
const SHALLOWEST_STEP = 4.0;
const RELIEF_RADIUS = 4.5;
// The angle, in radians, by which the normal has to turn over that.
const LEAST_BUMP = 0.28;
// The standard deviations from the mean tone to either end of the range. A picture of nearly one tone is stretched less.
const TONE_RANGE = 1.8;
const LEAST_DEVIATION = 0.07;
// The share of the tone that comes from the normal, whatever the colour and the lights.
const SHAPE_SHARE = 0.35;
// The ink on the sides of letters.
const LETTER_SIDES = 0.1;

fn guide_at(pixel: vec2i) -> Guide {
    return unpack_guide(read_guides(vec2u(clamp(pixel, vec2i(), vec2i(params.size) - 1))));
}

// The constants are for a picture of up to 192 rows. In a larger one, the same features take more pixels.
fn fineness() -> f32 {
    return clamp(f32(params.size.y) / 192.0, 1.0, 2.0);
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
    let is_valley = dot(after.position - here.position, after.normal - here.normal) < 0.0;
    let is_crease = is_sharpest && max(turn, turn_between(before, after)) > select(LEAST_RIDGE, LEAST_VALLEY / fineness() / fineness(), is_valley);
    return is_crease || is_in_front(here, before) || is_in_front(here, after);
}

// What the surfaces round a pixel say of it.
struct Relief {
    // From 0 to 1: how far they rise above it, as they do round a socket or a hole.
    hollowness: f32,
    // Whether they bend away on every side, as they do round an eyeball or a rivet.
    is_bump: bool,
}

fn relief_at(here: Guide, pixel: vec2i) -> Relief {
    var rise = 0.0;
    var least_bend = 1.0;
    var way = vec2f(RELIEF_RADIUS * fineness(), 0.0);
    for (var index = 0u; index < 8u; index++) {
        let other = guide_at(pixel + vec2i(round(way)));
        let step = (other.position - here.position) / pixel_width(here);
        let toward = select(vec3f(), step / max(length(step), 1.0), other.is_hit);
        rise += saturate(dot(toward, here.normal) - 0.1);
        least_bend = min(least_bend, dot(toward, other.normal - here.normal));
        way = vec2f(way.x - way.y, way.x + way.y) * sqrt(0.5);
    }
    return Relief(saturate(rise / 3.0), least_bend > LEAST_BUMP);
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
    if here.is_hit && params.is_lettering != 0u {
        let is_face = dot(here.normal, params.ahead) < -0.6;
        return Mark(select(LETTER_SIDES, 1.0 - LETTER_SIDES, params.is_on_light != 0u), true, false, is_face);
    }
    if here.is_hit {
        let facing = saturate(dot(here.normal, params.toward_key));
        let relief = relief_at(here, pixel);
        let tone = mix(stretched(brightness_of(color.rgb)), facing * facing, SHAPE_SHARE) * (1.0 - relief.hollowness);
        let is_line = has_line_across(here, pixel, vec2i(1, 0)) || has_line_across(here, pixel, vec2i(0, 1));
        let is_fault = color.r > 1.5 * color.b;
        return Mark(tone, true, is_line, select(relief.is_bump, is_fault, params.shows_faults != 0u));
    }
#endif
    return Mark(tone_of(color.rgb), false, false, false);
}

// The least ink on a surface, so that none is lost.
const FAINTEST = 0.07;
// The most ink of a tone between characters that are lines, which it must not drown.
const HEAVIEST_BETWEEN_LINES = 0.65;

fn ink_of(mark: Mark, color: vec4f) -> vec4f {
    let is_on_light = params.is_on_light != 0u;
    var density = select(mark.tone, 1.0 - mark.tone, is_on_light);
    let has_line_glyphs = params.has_line_glyphs != 0u;
    density = mix(FAINTEST * f32(mark.is_surface), select(1.0, HEAVIEST_BETWEEN_LINES, has_line_glyphs), density);
    density = select(density, f32(is_on_light || has_line_glyphs || density < 0.5), mark.is_line);
    density = select(density, 1.0, mark.is_solid);
    // The hue is kept. The brightness is what shows best on the paper.
    let peak = max(max(color.r, color.g), max(color.b, 1e-3));
    let hue = select(color.rgb / peak, vec3f(1.0), peak < 0.02);
    let deep = hue * hue * (0.85 - 0.6 * luma(hue * hue));
    let ink = select(hue * (0.55 + 0.45 * density), mix(deep, hue * 0.85, 0.55 - 0.55 * density * density), is_on_light);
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

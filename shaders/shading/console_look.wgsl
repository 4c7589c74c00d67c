// The console look: every rule in which the console ray caster, whose maps we draw, differs from our own shading.
// This is the only shader that tests CONSOLE. Each pixel is a cell; lights pick its glyph, and hardly touch its colour.
#expect CONSOLE: bool
#import shading/gbuffer
#import shared/color
#import shared/lanes

// The rules that other shaders ask for. The console's come first, and then the usual ones.
#if CONSOLE
// Whether a box or a sphere shows its far side, from inside or through a hole.
const SHOWS_FAR_SIDES = false;
// Whether a mirror or a portal adds its own emission to what it shows.
const VISTAS_EMIT = false;
const FILTERS_SKY = false;
// Whether a miss is a blank cell, unless the sky has a picture there.
const BLANKS_EMPTY_SKY = true;
// The alpha test's threshold for a picture on a billboard.
const PICTURE_CUTOUT = 0.002;

// Blended layers are accumulated in the blend space, which is sRGB here.
fn blend_space_from_linear(light: vec3f) -> vec3f {
    return srgb_from_linear(light);
}

fn blend_space_from_premultiplied_srgb(color: vec4f) -> vec3f {
    return color.rgb;
}

// Every cell's red moves at one speed, and takes the other channels with it.
fn fade_gain(color: vec3f, gain: f32, is_out: bool) -> f32 {
    let per_red = 1.0 / max(color.r, 1e-6);
    return saturate(select(gain * per_red, 1.0 - (1.0 - gain) * per_red, is_out));
}

// The G-buffer's surface texel holds a ConsoleSample. It keeps the face normal, since shadow rays need that.
fn surface_texel_for_look(usual: vec4u, sample: GBufferSample, seen: ConsoleInputs) -> vec4u {
    let is_unlit = sample.tone_map_bypass == 1.0;
    let kind = select(select(select(TEXTURED, PLAIN, seen.is_plain), ALWAYS_BRIGHT, is_unlit), BLANK, seen.is_blank);
    let color = srgb_from_linear(seen.throughput * select(sample.albedo, sample.base_radiance, is_unlit));
    return vec4u(usual.x, kind, pack_bytes(vec4f(color, 0.0)), pack_bytes(vec4f(seen.added, 0.0)));
}
#else
const SHOWS_FAR_SIDES = true;
const VISTAS_EMIT = true;
const FILTERS_SKY = true;
const BLANKS_EMPTY_SKY = false;
const PICTURE_CUTOUT = 0.5;

fn blend_space_from_linear(light: vec3f) -> vec3f {
    return light;
}

fn blend_space_from_premultiplied_srgb(color: vec4f) -> vec3f {
    // An additive colour has an alpha of 0.
    let coverage = select(1.0, color.a, color.a > 0.0);
    return linear_from_srgb(color.rgb / coverage) * coverage;
}

fn fade_gain(color: vec3f, gain: f32, is_out: bool) -> f32 {
    return gain;
}

fn surface_texel_for_look(usual: vec4u, sample: GBufferSample, seen: ConsoleInputs) -> vec4u {
    return usual;
}
#endif

// What the console look needs to know of a pixel, besides its GBufferSample.
struct ConsoleInputs {
    // As in a SurfaceInteraction.
    is_plain: bool,
    is_blank: bool,
    // Those of its Path.
    throughput: vec3f,
    added: vec3f,
}

// The rest is the lighting of the `console` pass.

// The kinds of sample: no glyph at all; full brightness; lit; and lit with its colour changing too.
const BLANK = 0u;
const ALWAYS_BRIGHT = 1u;
const TEXTURED = 2u;
const PLAIN = 3u;

// Colours are sRGB.
struct ConsoleSample {
    kind: u32,
    color: vec3f,
    // The additive billboards in front of it.
    added: vec3f,
}

fn unpack_console_sample(surface_texel: vec4u) -> ConsoleSample {
    return ConsoleSample(surface_texel.y, unpack_bytes(surface_texel.z).rgb, unpack_bytes(surface_texel.w).rgb);
}

// The brightness of the ramp's last glyph.
const FULL_BRIGHTNESS = 13.0;

// The light that has reached a cell, and that which has reached each lane's.
struct ConsoleLight {
    tint: vec3f,
    brightness: f32,
}

struct ConsoleLights {
    tint: Vectors,
    brightness: Floats,
}

// There is no cosine, and no ambient light.
fn add_console_light(sum: ConsoleLights, power: f32, tint: u32, falloff: Floats, is_lit: Bools) -> ConsoleLights {
    let brightness = select(Floats(), FULL_BRIGHTNESS * power * falloff, is_lit);
    let tints = scaled(broadcast(unpack_bytes(tint).rgb), Floats(brightness > Floats(2.0)));
    return ConsoleLights(sum.tint + tints, sum.brightness + brightness);
}

// The console's colours 1 to 7, and the bright ones 8 above them.
const DIM = array(0x9e3c3bu, 0x3b9e3bu, 0xa39f3au, 0x3a3aa3u, 0xa33a92u, 0x3a9ba3u, 0xd9d9d9u);
const BRIGHT = array(0xff0000u, 0x00ff00u, 0xe6ff00u, 0x0000ffu, 0xff00e9u, 0x96fffbu, 0xffffffu);
const BRIGHT_YELLOW = 0x96fffbu;

// A plain surface brightens in two steps.
fn brightened(color: vec3f, brightness: f32) -> vec3f {
    var word = pack_bytes(vec4f(color, 0.0));
    var dim = DIM;
    var bright = BRIGHT;
    for (var index = 0u; index < 7u; index++) {
        word = select(word, bright[index], word == dim[index] && brightness > 5.0);
    }
    return unpack_bytes(select(word, BRIGHT_YELLOW, brightness > 9.0)).rgb;
}

// A pixel for the cell style INDEXED, whose fourth channel is a glyph's index over the length of the ramp. 0 is a space.
fn console_pixel(sample: ConsoleSample, light: ConsoleLight) -> vec4f {
    let brightness = select(min(light.brightness, FULL_BRIGHTNESS), FULL_BRIGHTNESS, sample.kind == ALWAYS_BRIGHT);
    let color = select(sample.color, brightened(sample.color, brightness), sample.kind == PLAIN);
    let glyph = (ceil(brightness) + 1.0) / (FULL_BRIGHTNESS + 1.0);
    return select(vec4f(color + light.tint + sample.added, glyph), vec4f(), sample.kind == BLANK);
}

// What `fit` leaves for each cell: all that `quantize` needs to price any glyph in any colours.
//
// Errors are squared, summed over red, green and blue, and averaged over the cell. They leave out what no choice can change.
#import cell
#import packet
#import palette

// Four glyphs, and all that least squares needs to know of each over the cell.
struct Fits {
    glyph: vec4u,
    coverage: vec4f,
    variance: vec4f,
    // The mean of the glyph's coverage times the picture's difference from its mean.
    covariance: Vec3x4,
}

struct Site {
    mean: vec3f,
    // The colours of parts 0 to 3 and 4 to 7, less the mean.
    low: Vec3x4,
    high: Vec3x4,
    shortlist: Fits,
    // If its glyph is not UNKNOWN, this is the cell, and only its ink is open to a cheaper choice.
    prescribed: Cell,
    // That of the cell on the screen.
    sent_error: f32,
}

const SITE_TEXELS = 6u;
const SPACE = 0u;
const PARTS = PARTS_X * PARTS_Y;
// The pattern with every part inked.
const ALL_PARTS = (1u << PARTS) - 1u;

// Dither in large parts, or between colours that are far apart, is seen as stripes and not as a tone.
const IS_DITHER_COARSE = COLORS == ANSI_16 || (COLORS == ANSI_256 && PARTS > 0u && PARTS < 6u);
// With few colours, the error of a cell's mean counts for more: it is what shows from a distance.
// A photograph's grain hides more dither than a traced scene's smooth sky.
const TONE = select(select(select(1.75, 4.0, HAS_ALPHA), 1.25, IS_DITHER_COARSE), 1.0, COLORS == TRUE_COLOR);
// The share of a prescribed cell that is taken to be ink.
const PRESCRIBED_INK = 0.25;

// A cell's history is a hash of its pixels, over a count of the frames for which they have been the same.
// At RESTED, it is made as good as in a still; and then it is SETTLED, and costs nothing.
const AGE = 7u;
const RESTED = 3u;
const SETTLED = 4u;

fn errors_of(fits: Fits, mean: vec3f, fg: vec3f, bg: vec3f) -> vec4f {
    let contrast = fg - bg;
    let offset = bg - mean;
    let tone = squared(offset) + fits.coverage * (2.0 * dot(offset, contrast) + fits.coverage * squared(contrast));
    return TONE * tone + fits.variance * squared(contrast) - 2.0 * (fits.covariance * contrast);
}

// Numbers from -1 to 1, in 16 bits each.
fn pack_four(four: vec4f) -> vec2u {
    let words = rounded4(four * 32767.0 + 32768.0);
    return words.xz | (words.yw << vec2u(16u));
}

fn unpack_four(packed: vec2u) -> vec4f {
    return vec4f(vec4i(halves_of(packed)) - 32768) * (1.0 / 32767.0);
}

fn halves_of(packed: vec2u) -> vec4u {
    return (packed.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
}

fn pack_parts(parts: Vec3x4, mean: vec3f) -> vec4u {
    let bytes = (parts + splat(mean)) * 255.0;
    return rounded4(bytes[0]) | (rounded4(bytes[1]) << vec4u(8u)) | (rounded4(bytes[2]) << vec4u(16u));
}

fn unpack_parts(packed: vec4u, mean: vec3f) -> Vec3x4 {
    let byte = vec4u(0xffu);
    let bytes = Vec3x4(vec4f(vec4i(packed & byte)), vec4f(vec4i((packed >> vec4u(8u)) & byte)), vec4f(vec4i(packed >> vec4u(16u))));
    return bytes * (1.0 / 255.0) - splat(mean);
}

fn pack_site(site: Site) -> array<vec4u, SITE_TEXELS> {
    let fits = site.shortlist;
    let is_prescribed = site.prescribed.glyph != UNKNOWN;
    let usual = vec4u(pack_four(4.0 * fits.variance), fits.glyph.xz | (fits.glyph.yw << vec2u(16u)));
    return array(
        vec4u(pack_four(vec4f(site.mean, 0.0)), bitcast<u32>(site.sent_error), site.prescribed.glyph),
        select(usual, vec4u(site.prescribed.fg, site.prescribed.bg, 0u, 0u), is_prescribed),
        vec4u(pack_four(4.0 * fits.covariance[0]), pack_four(4.0 * fits.covariance[1])),
        vec4u(pack_four(4.0 * fits.covariance[2]), pack_four(fits.coverage)),
        pack_parts(site.low, site.mean),
        pack_parts(site.high, site.mean),
    );
}

fn unpack_site(texels: array<vec4u, SITE_TEXELS>) -> Site {
    let mean = unpack_four(texels[0].xy).rgb;
    let covariance = Vec3x4(unpack_four(texels[2].xy), unpack_four(texels[2].zw), unpack_four(texels[3].xy)) * 0.25;
    let fits = Fits(halves_of(texels[1].zw), unpack_four(texels[3].zw), unpack_four(texels[1].xy) * 0.25, covariance);
    let prescribed = Cell(texels[0].w, texels[1].x, texels[1].y);
    return Site(mean, unpack_parts(texels[4], mean), unpack_parts(texels[5], mean), fits, prescribed, bitcast<f32>(texels[0].z));
}

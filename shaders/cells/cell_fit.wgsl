// A cell fit: what `fit` leaves for each cell, which is all that `quantize` needs to find the error of any glyph in any
// colours, without the pixels.
//
// Errors are squared, summed over red, green and blue, and averaged over the cell. They leave out what no choice can change.
#expect PARTS_X, PARTS_Y, COLORS: u32
#expect IS_PICTURE: bool
#import cells/cell
#import cells/palette
#import shared/vec3x4

// Four glyphs, and all that least squares needs to know of each over the cell.
struct GlyphFits {
    glyph: vec4u,
    coverage: vec4f,
    variance: vec4f,
    // The mean of the glyph's coverage times the picture's difference from its mean.
    covariance: Vec3x4,
}

struct CellFit {
    mean: vec3f,
    // The colours of parts 0 to 3 and 4 to 7. Packed, they take a third of the registers.
    parts: array<vec4u, 2>,
    shortlist: GlyphFits,
    // If it has a glyph, the style or the alpha forces this cell, and only its ink is open to a cheaper choice.
    forced: Cell,
    // The error of the cell that is on the screen.
    sent_error: f32,
}

fn is_forced(fit: CellFit) -> bool {
    return fit.forced.glyph != NO_GLYPH;
}

const CELL_FIT_TEXELS = 6u;
const SPACE = 0u;
const PARTS = PARTS_X * PARTS_Y;
// The pattern with every part inked.
const ALL_PARTS = (1u << PARTS) - 1u;

// Dither in large parts, or between colours that are far apart, is seen as stripes and not as a tone.
const IS_DITHER_COARSE = COLORS == ANSI_16 || (COLORS == ANSI_256 && PARTS > 0u && PARTS < 6u);
// With few colours, the error of a cell's mean counts for more: it is what shows from a distance.
// A photograph's grain hides more dither than a traced scene's smooth sky.
const TONE_WEIGHT = select(select(select(1.75, 4.0, IS_PICTURE), 1.25, IS_DITHER_COARSE), 1.0, COLORS == TRUE_COLOR);
// The share of a forced cell that is taken to be ink.
const FORCED_INK = 0.25;

fn errors_of(fits: GlyphFits, mean: vec3f, fg: vec3f, bg: vec3f) -> vec4f {
    let contrast = fg - bg;
    let offset = bg - mean;
    let tone = squared(offset) + fits.coverage * (2.0 * dot(offset, contrast) + fits.coverage * squared(contrast));
    return TONE_WEIGHT * tone + fits.variance * squared(contrast) - 2.0 * (fits.covariance * contrast);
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

// The colours less the mean.
fn unpack_parts(packed: vec4u, mean: vec3f) -> Vec3x4 {
    let byte = vec4u(0xffu);
    let bytes = Vec3x4(vec4f(vec4i(packed & byte)), vec4f(vec4i((packed >> vec4u(8u)) & byte)), vec4f(vec4i(packed >> vec4u(16u))));
    return bytes * (1.0 / 255.0) - splat(mean);
}

// Texel 1 is a union, tagged by whether a glyph is forced: that cell's colours, or else the shortlist's variances and glyphs.
fn pack_cell_fit(fit: CellFit) -> array<vec4u, CELL_FIT_TEXELS> {
    let fits = fit.shortlist;
    let if_free = vec4u(pack_four(4.0 * fits.variance), fits.glyph.xz | (fits.glyph.yw << vec2u(16u)));
    let if_forced = vec4u(fit.forced.fg, fit.forced.bg, 0u, 0u);
    return array(
        vec4u(pack_four(vec4f(fit.mean, 0.0)), bitcast<u32>(fit.sent_error), fit.forced.glyph),
        select(if_free, if_forced, is_forced(fit)),
        vec4u(pack_four(4.0 * fits.covariance[0]), pack_four(4.0 * fits.covariance[1])),
        vec4u(pack_four(4.0 * fits.covariance[2]), pack_four(fits.coverage)),
        fit.parts[0],
        fit.parts[1],
    );
}

// Only one of `shortlist` and the colours of `forced` is valid afterward: ask `is_forced`.
fn unpack_cell_fit(texels: array<vec4u, CELL_FIT_TEXELS>) -> CellFit {
    let mean = unpack_four(texels[0].xy).rgb;
    let covariance = Vec3x4(unpack_four(texels[2].xy), unpack_four(texels[2].zw), unpack_four(texels[3].xy)) * 0.25;
    let fits = GlyphFits(halves_of(texels[1].zw), unpack_four(texels[3].zw), unpack_four(texels[1].xy) * 0.25, covariance);
    let forced = Cell(texels[0].w, texels[1].x, texels[1].y);
    return CellFit(mean, array(texels[4], texels[5]), fits, forced, bitcast<f32>(texels[0].z));
}

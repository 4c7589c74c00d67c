// An exhaustive search for the glyphs that fit a cell's pixels best, by least squares.
#expect FIRST_EXTRA, EXTRAS, COLORS: u32
#expect IS_INKED: bool
#import cells/glyphs
#import drawing/density

// The share of a cell that the heaviest ASCII characters ink.
const MOST_INK = 0.33;

// The best glyph so far in each of four lanes.
struct BestFits {
    fits: GlyphFits,
    score: vec4f,
}

fn either(a: GlyphFits, b: GlyphFits, takes_b: vec4<bool>) -> GlyphFits {
    let covariance = Vec3x4(
        select(a.covariance[0], b.covariance[0], takes_b),
        select(a.covariance[1], b.covariance[1], takes_b),
        select(a.covariance[2], b.covariance[2], takes_b),
    );
    return GlyphFits(
        select(a.glyph, b.glyph, takes_b),
        select(a.coverage, b.coverage, takes_b),
        select(a.variance, b.variance, takes_b),
        covariance,
    );
}

fn keep_better(so_far: BestFits, fits: GlyphFits, score: vec4f) -> BestFits {
    return BestFits(either(so_far.fits, fits, score > so_far.score), max(so_far.score, score));
}

// Lanes 0 and 3 get the better of their two, and so do lanes 1 and 2.
fn folded(so_far: BestFits) -> BestFits {
    let fits = so_far.fits;
    let covariance = Vec3x4(fits.covariance[0].wzyx, fits.covariance[1].wzyx, fits.covariance[2].wzyx);
    return keep_better(so_far, GlyphFits(fits.glyph.wzyx, fits.coverage.wzyx, fits.variance.wzyx, covariance), so_far.score.wzyx);
}

// With its best two colours, a glyph takes this much off the error of a flat cell.
fn gain(fits: GlyphFits) -> vec4f {
    return dot4(fits.covariance, fits.covariance) / max(fits.variance, vec4f(1e-7));
}

fn bits_of(mask: u32) -> vec4f {
    return vec4f((vec4u(mask) & vec4u(1u, 2u, 4u, 8u)) != vec4u());
}

fn fit_patterns(patterns: vec4u, sums: Vec3x4, inked: vec4f) -> GlyphFits {
    let share = 1.0 / f32(max(PARTS, 1u));
    return GlyphFits(patterns, inked * share, inked * share * (1.0 - inked * share), sums * share);
}

// The best pattern in lanes 0 and 2, and its negative in the others. Patterns need no table: their sums come from the parts.
fn search_patterns(pixels: CellPixels) -> GlyphFits {
    let low = transpose(pixels.low);
    let first_two = gather(vec3f(), low[0], low[1], low[0] + low[1]);
    var patterns = vec4u();
    var scores = vec4f();
    // One with its last part inked is the negative of another, and fits no better.
    for (var first = 0u; first < (1u << PARTS) / 2u; first += 4u) {
        let sums = first_two + splat(bits_of(first) * pixels.low + bits_of(first >> 4u) * pixels.high);
        let inked = dot(bits_of(first) + bits_of(first >> 4u), vec4f(1.0)) + vec4f(0.0, 1.0, 1.0, 2.0);
        let score = gain(fit_patterns(vec4u(), sums, inked));
        patterns = select(patterns, first + vec4u(0u, 1u, 2u, 3u), score > scores);
        scores = max(scores, score);
    }
    let best = word_of(patterns, highest_lane(scores));
    let sum = bits_of(best) * pixels.low + bits_of(best >> 4u) * pixels.high;
    let both = vec2u(best, best ^ ALL_PARTS).xyxy;
    return fit_patterns(both, gather(sum, -sum, sum, -sum), vec4f(countOneBits(both)));
}

// How much ink pixels of this mean colour deserve, from 0 to 1.
fn density_of(color: vec3f, alpha: f32) -> f32 {
    return select(tone_of(color), alpha, IS_INKED);
}

// Whether a glyph's shape and its coverage are all that it has to show a cell by.
const IS_ONE_INK = COLORS == NO_COLOR || IS_INKED;

// There, its ink has to carry the tone as well as the shape.
fn score_uncolored(pixels: CellPixels, fits: GlyphFits) -> vec4f {
    let tone = fits.coverage - density_of(pixels.mean, pixels.alpha) * MOST_INK;
    return fits.covariance * vec3f(0.2126, 0.7152, 0.0722) - 2.0 * tone * tone;
}

fn try_extras(pixels: CellPixels, so_far: BestFits, first: u32, sums: Vec3x4) -> BestFits {
    let fits = GlyphFits(first + vec4u(0u, 1u, 2u, 3u), mean_coverages(first), variances(first), sums * (1.0 / f32(PIXELS)));
    return keep_better(so_far, fits, select(gain(fits), score_uncolored(pixels, fits), IS_ONE_INK));
}

fn weighted(coverages: u32, color: vec3f) -> Vec3x4 {
    return scale4(splat(color), unpack_bytes(coverages));
}

// Sixteen glyphs at a time share each pixel that is fetched. The table is padded with spaces.
fn search_extras(pixels: CellPixels) -> BestFits {
    let spaces = GlyphFits(vec4u(SPACE), vec4f(), vec4f(), Vec3x4());
    var so_far = BestFits(spaces, select(vec4f(), score_uncolored(pixels, spaces), IS_ONE_INK));
    for (var first = FIRST_EXTRA; first < FIRST_EXTRA + EXTRAS; first += 16u) {
        var sums = array<Vec3x4, 4>();
        for (var index = 0u; index < PIXELS; index++) {
            let color = detail_at(pixels, index);
            let coverages = table(first / 16u, index);
            sums[0] += weighted(coverages.x, color);
            sums[1] += weighted(coverages.y, color);
            sums[2] += weighted(coverages.z, color);
            sums[3] += weighted(coverages.w, color);
        }
        so_far = try_extras(pixels, so_far, first, sums[0]);
        so_far = try_extras(pixels, so_far, first + 4u, sums[1]);
        so_far = try_extras(pixels, so_far, first + 8u, sums[2]);
        so_far = try_extras(pixels, so_far, first + 12u, sums[3]);
    }
    return so_far;
}

// Four glyphs, among which is the best.
fn shortlist(pixels: CellPixels) -> GlyphFits {
    if EXTRAS == 0u {
        return search_patterns(pixels);
    }
    if PARTS == 0u {
        return search_extras(pixels).fits;
    }
    // The patterns go first, which frees the registers that hold the parts.
    let patterns = search_patterns(pixels);
    return either(patterns, folded(search_extras(pixels)).fits, vec4(false, false, true, true));
}

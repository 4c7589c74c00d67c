// The search for the glyphs that fit a block best. It tries every glyph of the set.
#import color
#import glyphs

// The share of a cell that the heaviest ASCII characters ink.
const MOST_INK = 0.33;

// The best glyph so far in each of four lanes.
struct Leaders {
    fits: Fits,
    score: vec4f,
}

fn either(a: Fits, b: Fits, takes_b: vec4<bool>) -> Fits {
    let covariance = Vec3x4(
        select(a.covariance[0], b.covariance[0], takes_b),
        select(a.covariance[1], b.covariance[1], takes_b),
        select(a.covariance[2], b.covariance[2], takes_b),
    );
    return Fits(select(a.glyph, b.glyph, takes_b), select(a.coverage, b.coverage, takes_b), select(a.variance, b.variance, takes_b), covariance);
}

fn challenge(leaders: Leaders, fits: Fits, score: vec4f) -> Leaders {
    return Leaders(either(leaders.fits, fits, score > leaders.score), max(leaders.score, score));
}

// Lanes 0 and 3 get the better of their two, and so do lanes 1 and 2.
fn folded(leaders: Leaders) -> Leaders {
    let fits = leaders.fits;
    let covariance = Vec3x4(fits.covariance[0].wzyx, fits.covariance[1].wzyx, fits.covariance[2].wzyx);
    return challenge(leaders, Fits(fits.glyph.wzyx, fits.coverage.wzyx, fits.variance.wzyx, covariance), leaders.score.wzyx);
}

// With its best two colours, a glyph takes this much off the error of a flat cell.
fn gain(fits: Fits) -> vec4f {
    return dot4(fits.covariance, fits.covariance) / max(fits.variance, vec4f(1e-7));
}

fn bits_of(mask: u32) -> vec4f {
    return vec4f((vec4u(mask) & vec4u(1u, 2u, 4u, 8u)) != vec4u());
}

fn fit_patterns(patterns: vec4u, sums: Vec3x4, inked: vec4f) -> Fits {
    let share = 1.0 / f32(max(PARTS, 1u));
    return Fits(patterns, inked * share, inked * share * (1.0 - inked * share), sums * share);
}

// The best pattern in lanes 0 and 2, and its negative in the others. Patterns need no table: their sums come from the parts.
fn search_patterns(block: Block) -> Fits {
    let low = transpose(block.low);
    let first_two = gather(vec3f(), low[0], low[1], low[0] + low[1]);
    var patterns = vec4u();
    var scores = vec4f();
    // One with its last part inked is the negative of another, and fits no better.
    for (var first = 0u; first < (1u << PARTS) / 2u; first += 4u) {
        let sums = first_two + splat(bits_of(first) * block.low + bits_of(first >> 4u) * block.high);
        let inked = dot(bits_of(first) + bits_of(first >> 4u), vec4f(1.0)) + vec4f(0.0, 1.0, 1.0, 2.0);
        let score = gain(fit_patterns(vec4u(), sums, inked));
        patterns = select(patterns, first + vec4u(0u, 1u, 2u, 3u), score > scores);
        scores = max(scores, score);
    }
    let best = word_of(patterns, highest_lane(scores));
    let sum = bits_of(best) * block.low + bits_of(best >> 4u) * block.high;
    let both = vec2u(best, best ^ ALL_PARTS).xyxy;
    return fit_patterns(both, gather(sum, -sum, sum, -sum), vec4f(countOneBits(both)));
}

// How much ink a colour deserves, from 0 to 1. Dark backgrounds get none.
fn tone_of(color: vec3f) -> f32 {
    return saturate((mix(luma(color), max(color.r, max(color.g, color.b)), 0.5) - 0.23) / 0.67);
}

// In the terminal's own two colours, a glyph's ink has to carry the tone as well as the shape.
fn score_uncolored(block: Block, fits: Fits) -> vec4f {
    let tone = fits.coverage - tone_of(block.mean) * MOST_INK;
    return fits.covariance * vec3f(0.2126, 0.7152, 0.0722) - 2.0 * tone * tone;
}

fn challenge_with_extras(block: Block, leaders: Leaders, first: u32, sums: Vec3x4) -> Leaders {
    let fits = Fits(first + vec4u(0u, 1u, 2u, 3u), mean_coverages(first), variances(first), sums * (1.0 / f32(PIXELS)));
    return challenge(leaders, fits, select(gain(fits), score_uncolored(block, fits), COLORS == NO_COLOR));
}

fn weighted(coverages: u32, color: vec3f) -> Vec3x4 {
    return scale4(splat(color), unpack_bytes(coverages));
}

// Sixteen glyphs at a time share each pixel that is fetched. The table is padded with spaces.
fn search_extras(block: Block) -> Leaders {
    let spaces = Fits(vec4u(SPACE), vec4f(), vec4f(), Vec3x4());
    var leaders = Leaders(spaces, select(vec4f(), score_uncolored(block, spaces), COLORS == NO_COLOR));
    for (var first = FIRST_EXTRA; first < FIRST_EXTRA + EXTRAS; first += 16u) {
        var sums = array<Vec3x4, 4>();
        for (var index = 0u; index < PIXELS; index++) {
            let color = pixel_at(block.place, index).rgb - block.mean;
            let coverages = table(first / 16u, index);
            sums[0] += weighted(coverages.x, color);
            sums[1] += weighted(coverages.y, color);
            sums[2] += weighted(coverages.z, color);
            sums[3] += weighted(coverages.w, color);
        }
        leaders = challenge_with_extras(block, leaders, first, sums[0]);
        leaders = challenge_with_extras(block, leaders, first + 4u, sums[1]);
        leaders = challenge_with_extras(block, leaders, first + 8u, sums[2]);
        leaders = challenge_with_extras(block, leaders, first + 12u, sums[3]);
    }
    return leaders;
}

// Four glyphs, among which is the best.
fn shortlist(block: Block) -> Fits {
    if EXTRAS == 0u {
        return search_patterns(block);
    }
    let extras = search_extras(block);
    if PARTS == 0u {
        return extras.fits;
    }
    return either(search_patterns(block), folded(extras).fits, vec4(false, false, true, true));
}

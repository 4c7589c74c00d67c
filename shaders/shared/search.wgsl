// The search for the glyph that fits a block best. It tries every glyph of the set.
#import color
#import glyphs

// The share of a cell that the heaviest ASCII characters ink.
const MOST_INK = 0.33;

// The best glyph so far in each of four lanes.
struct Leaders {
    glyph: vec4u,
    score: vec4f,
}

fn challenge(leaders: Leaders, first: u32, score: vec4f) -> Leaders {
    let better = score > leaders.score;
    return Leaders(select(leaders.glyph, first + vec4u(0u, 1u, 2u, 3u), better), select(leaders.score, score, better));
}

fn winner(leaders: Leaders) -> u32 {
    let first_half = leaders.score.xy >= leaders.score.zw;
    let glyph = select(leaders.glyph.zw, leaders.glyph.xy, first_half);
    let score = select(leaders.score.zw, leaders.score.xy, first_half);
    return select(glyph.y, glyph.x, score.x >= score.y);
}

// With its best two colours, a glyph takes this much off the squared error of a flat cell.
fn gain(covariance: Vec3x4, variance: vec4f) -> vec4f {
    return dot4(covariance, covariance) / max(variance, vec4f(1e-6));
}

fn bits_of(mask: u32) -> vec4f {
    return vec4f((vec4u(mask) & vec4u(1u, 2u, 4u, 8u)) != vec4u());
}

// Patterns need no table: their sums come from the parts. One with its last part inked is the
// negative of another, and fits no better.
fn search_patterns(block: Block, start: Leaders) -> Leaders {
    let pixels_per_part = f32(PIXELS) / f32(max(PARTS, 1u));
    let low = transpose(block.low);
    let first_two = gather(vec3f(), low[0], low[1], low[0] + low[1]);
    var leaders = start;
    for (var first = 0u; first < (1u << PARTS) / 2u; first += 4u) {
        let sums = first_two + splat(bits_of(first) * block.low + bits_of(first >> 4u) * block.high);
        let inked = dot(bits_of(first) + bits_of(first >> 4u), vec4f(1.0)) + vec4f(0.0, 1.0, 1.0, 2.0);
        let variance = pixels_per_part * inked * (1.0 - inked / f32(max(PARTS, 1u)));
        leaders = challenge(leaders, first, gain(sums * pixels_per_part, variance));
    }
    return leaders;
}

// In the terminal's own two colours, a glyph's ink has to carry the tone as well as the shape.
fn score_uncolored(block: Block, covariance: Vec3x4, first: u32) -> vec4f {
    let tone = mean_coverages(first) - tone_of(block.mean) * MOST_INK;
    let shape = covariance * vec3f(0.2126, 0.7152, 0.0722) / f32(PIXELS);
    return shape - 2.0 * tone * tone;
}

// How much ink a colour deserves, from 0 to 1. Dark backgrounds get none.
fn tone_of(color: vec3f) -> f32 {
    return saturate((mix(luma(color), max(color.r, max(color.g, color.b)), 0.5) - 0.23) / 0.67);
}

fn score_extras(block: Block, leaders: Leaders, first: u32, covariance: Vec3x4) -> Leaders {
    if COLORS == NO_COLOR {
        return challenge(leaders, first, score_uncolored(block, covariance, first));
    }
    return challenge(leaders, first, gain(covariance, variances(first)));
}

fn weighted(coverages: u32, color: vec3f) -> Vec3x4 {
    return scale4(splat(color), unpack_bytes(coverages));
}

// Sixteen glyphs at a time share each pixel that is fetched. The table is padded with spaces.
fn search_extras(block: Block, start: Leaders) -> Leaders {
    var leaders = start;
    for (var first = FIRST_EXTRA; first < FIRST_EXTRA + EXTRAS; first += 16u) {
        var sums = array<Vec3x4, 4>();
        for (var index = 0u; index < PIXELS; index++) {
            let color = pixel_at(block.place, index) - block.mean;
            let coverages = table(first / 16u, index);
            sums[0] += weighted(coverages.x, color);
            sums[1] += weighted(coverages.y, color);
            sums[2] += weighted(coverages.z, color);
            sums[3] += weighted(coverages.w, color);
        }
        leaders = score_extras(block, leaders, first, sums[0]);
        leaders = score_extras(block, leaders, first + 4u, sums[1]);
        leaders = score_extras(block, leaders, first + 8u, sums[2]);
        leaders = score_extras(block, leaders, first + 12u, sums[3]);
    }
    return leaders;
}

// The best glyph, or a space if none scores over `least`.
fn best_glyph(block: Block, least: f32) -> u32 {
    var leaders = Leaders(vec4u(SPACE), vec4f(least));
    if PARTS > 0u {
        leaders = search_patterns(block, leaders);
    }
    if EXTRAS > 0u {
        leaders = search_extras(block, leaders);
    }
    return winner(leaders);
}

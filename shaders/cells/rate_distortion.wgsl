// Rate-distortion optimisation of one cell: the least of error + lambda · bytes, given the colours that are set already.
#expect STYLE, COLORS, FIRST_EXTRA, EXTRAS, FIRST_SHADE: u32
#expect PATTERN_BYTES, EXTRA_BYTES: f32
#expect HAS_ALPHA, IS_INKED: bool
#import cells/cell_fit
#import cells/grid
#import cells/palette
#import shared/math

// The colours that the terminal has been told to use, or UNSET.
struct Pen {
    fg: u32,
    bg: u32,
}

const UNSET = 0xffffffffu;

struct Choice {
    cell: Cell,
    error: f32,
    bytes: f32,
}

// What is being chosen, and the best so far.
var<private> fit: CellFit;
var<private> pen: Pen;
var<private> lambda: f32;
var<private> best: Choice;

// The order in which parts take the ink where nothing else tells them apart: scattered, and the same in every frame.
const SCATTER = mat2x4f(0.0, 4.0, 6.0, 2.0, 1.0, 5.0, 7.0, 3.0) * 5e-4;

// A lambda well above the usual one, and the most error in a palette's colour at that lambda.
const HIGH_LAMBDA = 1e-4;
const MOST_PALETTE_ERROR = 3.0 * (6.0 / 255.0) * (6.0 / 255.0);

// Keeps a candidate if it costs less than the best so far.
fn try_cell(glyph: u32, fg: u32, bg: u32, error: f32) {
    let is_space = glyph == SPACE;
    let colors = select(color_bytes(fg), 0.0, fg == pen.fg || is_space) + select(color_bytes(bg), 0.0, bg == pen.bg);
    let escape = select(0.0, colors + 2.0, colors > 0.0 && COLORS != NO_COLOR);
    let bytes = escape + select(select(EXTRA_BYTES, PATTERN_BYTES, glyph < FIRST_EXTRA), 1.0, is_space);
    // Even where bytes are free, they break ties.
    let is_better = error + (lambda + 1e-9) * bytes < best.error + (lambda + 1e-9) * best.bytes;
    let cell = select(vec3u(best.cell.glyph, best.cell.fg, best.cell.bg), vec3u(glyph, select(fg, bg, is_space), bg), is_better);
    best = Choice(Cell(cell.x, cell.y, cell.z), select(best.error, error, is_better), select(best.bytes, bytes, is_better));
}

// Many fonts' full block leaves a seam between rows, and a space never does.
fn try_shape(glyph: u32, fg: u32, bg: u32, error: f32) {
    let is_full = PARTS > 0u && glyph == ALL_PARTS;
    try_cell(select(glyph, SPACE, is_full), fg, select(bg, fg, is_full), error);
}

// In integers, which AMD's compiler adds as it compares them. As floats, they took 30 more registers.
fn count_below(these: vec4f, others: vec4f) -> vec4i {
    return vec4i(others.xxxx < these) + vec4i(others.yyyy < these) + vec4i(others.zzzz < these) + vec4i(others.wwww < these);
}

// For each of four parts, how many of all the parts take the ink before it.
fn ranks_of(these: vec4f, low: vec4f, high: vec4f) -> vec4f {
    return vec4f(count_below(these, low) + count_below(these, high));
}

// With the colours given, no search is needed: each part takes the ink if that lowers the error.
fn try_pattern(fg: u32, bg: u32) {
    let contrast = cell_rgb(fg) - cell_rgb(bg);
    let offset = cell_rgb(bg) - fit.mean;
    let share = 1.0 / f32(max(PARTS, 1u));
    let lacking = mat2x4f(vec4f(vec4u(0u, 1u, 2u, 3u) >= vec4u(PARTS)), vec4f(vec4u(4u, 5u, 6u, 7u) >= vec4u(PARTS))) * 100.0;
    let lean = 2.0 * dot(contrast, offset);
    let low = squared(contrast) + lean - 2.0 * (unpack_parts(fit.parts[0], fit.mean) * contrast) + lacking[0];
    let high = squared(contrast) + lean - 2.0 * (unpack_parts(fit.parts[1], fit.mean) * contrast) + lacking[1];
    var margins = mat2x4f(low, high);
    if COLORS != TRUE_COLOR {
        // Each part that is inked also moves the tone, by a step that depends on how many came before it.
        let order = margins + SCATTER;
        let ranks = mat2x4f(ranks_of(order[0], order[0], order[1]) + 0.5, ranks_of(order[1], order[0], order[1]) + 0.5);
        margins += (TONE_WEIGHT - 1.0) * (mat2x4f(vec4f(lean), vec4f(lean)) + ranks * (2.0 * share * squared(contrast)));
    }
    let inked = mat2x4f(vec4f(margins[0] < vec4f()), vec4f(margins[1] < vec4f()));
    let pattern = rounded(dot(inked[0] + 16.0 * inked[1], vec4f(1.0, 2.0, 4.0, 8.0)));
    let error = TONE_WEIGHT * squared(offset) + share * (dot(inked[0], margins[0]) + dot(inked[1], margins[1]));
    try_shape(pattern, fg, bg, error);
}

// Tries the best glyph for two colours.
fn try_colors(fg: u32, bg: u32) {
    if PARTS > 0u {
        try_pattern(fg, bg);
    }
    if EXTRAS > 0u {
        let errors = errors_of(fit.shortlist, fit.mean, cell_rgb(fg), cell_rgb(bg));
        let lane = highest_lane(-errors);
        try_shape(word_of(fit.shortlist.glyph, lane), fg, bg, -highest(-errors));
    }
}

fn try_space(bg: u32) {
    try_cell(SPACE, bg, bg, TONE_WEIGHT * squared(cell_rgb(bg) - fit.mean));
}

fn at_highest(vectors: Vec3x4, by: vec4f) -> vec3f {
    return vec4f(vec4u(highest_lane(by)) == vec4u(0u, 1u, 2u, 3u)) * vectors;
}

// Least squares for one colour, where the other is `known`, with whichever of the four glyphs gains most by it.
fn other_color(known: u32, coverage: vec4f, covariance: Vec3x4) -> vec3f {
    let pull = covariance - scale4(splat(cell_rgb(known) - fit.mean), TONE_WEIGHT * coverage);
    let inverse = 1.0 / max(TONE_WEIGHT * coverage * coverage + fit.shortlist.variance, vec4f(1e-6));
    return cell_rgb(known) + at_highest(scale4(pull, inverse), dot4(pull, pull) * inverse);
}

fn ink_on(bg: u32) -> vec3f {
    return other_color(bg, fit.shortlist.coverage, fit.shortlist.covariance);
}

fn paper_under(fg: u32) -> vec3f {
    return other_color(fg, 1.0 - fit.shortlist.coverage, fit.shortlist.covariance * -1.0);
}

// The ink and the paper of the glyph that fits best of all.
fn free_colors() -> mat2x3f {
    let fits = fit.shortlist;
    let contrast = scale4(fits.covariance, 1.0 / max(fits.variance, vec4f(1e-6)));
    let gain = dot4(contrast, fits.covariance);
    let ink = fit.mean + at_highest(scale4(contrast, 1.0 - fits.coverage), gain);
    let paper = fit.mean - at_highest(scale4(contrast, fits.coverage), gain);
    return mat2x3f(ink, paper);
}

fn exact_color(color: vec3f) -> u32 {
    return cell_color(color, 0u);
}

// Where bytes are free, nothing is gained by a palette. Where they are costly, a colour lasts for many cells, and has to be near.
fn cheap_color(color: vec3f) -> u32 {
    let indexed = indexed_color(color);
    let is_too_far = lambda > HIGH_LAMBDA && squared(cell_rgb(indexed) - saturate(color)) > MOST_PALETTE_ERROR;
    return select(indexed, exact_color(color), COLORS == TRUE_COLOR && (lambda == 0.0 || is_too_far));
}

fn known_or(color: u32, otherwise: u32) -> u32 {
    return select(color, otherwise, color == UNSET || color == DEFAULT_COLOR);
}

// A shade's dots can be seen, though far less than a pattern's parts.
const SHADE_GRAIN = 0.02;

fn try_shade(quarters: f32, fg: u32, bg: u32) {
    let share = quarters / 4.0;
    let contrast = cell_rgb(fg) - cell_rgb(bg);
    let tone = squared(cell_rgb(bg) + share * contrast - fit.mean);
    try_cell(FIRST_SHADE + rounded(quarters) - 1u, fg, bg, TONE_WEIGHT * tone + SHADE_GRAIN * share * (1.0 - share) * squared(contrast));
}

// The cube has no dim or pale colours, so they are mixed: a strong one for the hue, and another for the rest.
fn try_shades(held: Pen) {
    let grey = vec3f(dot(fit.mean, vec3f(1.0 / 3.0)));
    for (var quarters = 1.0; quarters < 4.0; quarters += 1.0) {
        let share = quarters / 4.0;
        let strong = indexed_color_like(grey + (fit.mean - grey) / select(share, 1.0, quarters == 3.0), fit.mean);
        let rest = indexed_color_like((fit.mean - share * cell_rgb(strong)) / (1.0 - share), fit.mean);
        try_shade(quarters, strong, rest);
        try_shade(quarters, held.fg, held.bg);
    }
}

// Each colour is the one that is set, a palette's, or a new one of 24 bits.
fn try_all() {
    let flat = cheap_color(fit.mean);
    let held = Pen(known_or(pen.fg, flat), known_or(pen.bg, flat));
    if FIRST_SHADE > 0u {
        try_shades(held);
    }
    let free = free_colors();
    let ink = ink_on(held.bg);
    let paper = paper_under(held.fg);
    let cheap = Pen(cheap_color(free[0]), cheap_color(free[1]));
    let under_cheap = paper_under(cheap.fg);
    let on_cheap = ink_on(cheap.bg);

    try_space(held.bg);
    try_space(flat);
    var pens = array<Pen, 9>();
    pens[0] = held;
    pens[1] = Pen(cheap_color(ink), held.bg);
    pens[2] = Pen(held.fg, cheap_color(paper));
    pens[3] = Pen(cheap.fg, cheap_color(under_cheap));
    if COLORS == TRUE_COLOR {
        try_space(exact_color(fit.mean));
        pens[4] = Pen(exact_color(ink), held.bg);
        pens[5] = Pen(held.fg, exact_color(paper));
        pens[6] = Pen(cheap.fg, exact_color(under_cheap));
        pens[7] = Pen(exact_color(on_cheap), cheap.bg);
        pens[8] = Pen(exact_color(free[0]), exact_color(paper_under(exact_color(free[0]))));
    } else {
        // A tone between two colours: the nearest, and one that lies beyond the mean from it.
        let miss = fit.mean - cell_rgb(flat);
        pens[4] = Pen(cheap_color(on_cheap), cheap.bg);
        pens[5] = Pen(indexed_color_like(fit.mean + 1.5 * miss, fit.mean), flat);
        pens[6] = Pen(indexed_color_like(fit.mean + 5.0 * miss, fit.mean), flat);
    }
    // A loop, so that the cost function is compiled once.
    var index = 0u;
    loop {
        try_colors(pens[index].fg, pens[index].bg);
        index++;
        if index == select(7u, 9u, COLORS == TRUE_COLOR) {
            break;
        }
    }
}

fn try_ink(fg: u32) {
    let wanted = fit.forced;
    let error = FORCED_INK * squared(cell_rgb(fg) - cell_rgb(wanted.fg)) * f32(wanted.glyph != SPACE && COLORS != NO_COLOR);
    try_cell(wanted.glyph, fg, wanted.bg, error);
}

// The best cell to send, if one is.
fn choose() -> Choice {
    best = Choice(Cell(), FAR, 0.0);
    if STYLE == SHAPES && COLORS != NO_COLOR && !IS_INKED && (!HAS_ALPHA || !is_forced(fit)) {
        try_all();
    } else {
        let wanted = fit.forced.fg;
        try_ink(wanted);
        try_ink(select(pen.fg, wanted, pen.fg == UNSET));
        try_ink(select(wanted, cheap_color(cell_rgb(wanted)), COLORS == TRUE_COLOR));
    }
    return best;
}

// The choice of one cell: the least of its error plus the price of its bytes, given the colours that are set already.
#import palette
#import site

// The colours that the terminal has been told to use, or UNKNOWN.
struct Pen {
    fg: u32,
    bg: u32,
}

struct Choice {
    cell: Cell,
    error: f32,
    bytes: f32,
}

// What is being chosen, and the best so far.
var<private> site: Site;
var<private> pen: Pen;
var<private> price: f32;
var<private> best: Choice;

// The order in which parts take the ink where nothing else tells them apart: scattered, and the same in every frame.
const SCATTER = mat2x4f(0.0, 4.0, 6.0, 2.0, 1.0, 5.0, 7.0, 3.0) * 5e-4;

// A price well above the usual one, and the most error in a palette's colour at that price.
const DEAR = 1e-4;
const FARTHEST_LASTING = 3.0 * (6.0 / 255.0) * (6.0 / 255.0);

fn offer(glyph: u32, fg: u32, bg: u32, error: f32) {
    let is_space = glyph == SPACE;
    let colors = select(color_bytes(fg), 0.0, fg == pen.fg || is_space) + select(color_bytes(bg), 0.0, bg == pen.bg);
    let escape = select(0.0, colors + 2.0, colors > 0.0 && COLORS != NO_COLOR);
    let bytes = escape + select(select(EXTRA_BYTES, PATTERN_BYTES, glyph < FIRST_EXTRA), 1.0, is_space);
    // Even where bytes are free, they break ties.
    let is_better = error + (price + 1e-9) * bytes < best.error + (price + 1e-9) * best.bytes;
    let cell = select(vec3u(best.cell.glyph, best.cell.fg, best.cell.bg), vec3u(glyph, select(fg, bg, is_space), bg), is_better);
    best = Choice(Cell(cell.x, cell.y, cell.z), select(best.error, error, is_better), select(best.bytes, bytes, is_better));
}

// Many fonts' full block leaves a seam between rows, and a space never does.
fn offer_shape(glyph: u32, fg: u32, bg: u32, error: f32) {
    let is_full = PARTS > 0u && glyph == ALL_PARTS;
    offer(select(glyph, SPACE, is_full), fg, select(bg, fg, is_full), error);
}

// For each of four parts, how many of all the parts would sooner take the ink.
fn ranks_of(these: vec4f, low: vec4f, high: vec4f) -> vec4f {
    return vec4f(low.xxxx < these) + vec4f(low.yyyy < these) + vec4f(low.zzzz < these) + vec4f(low.wwww < these)
        + vec4f(high.xxxx < these) + vec4f(high.yyyy < these) + vec4f(high.zzzz < these) + vec4f(high.wwww < these);
}

// With the colours given, no search is needed: each part takes the ink if that lowers the error.
fn offer_pattern(fg: u32, bg: u32) {
    let contrast = cell_rgb(fg) - cell_rgb(bg);
    let offset = cell_rgb(bg) - site.mean;
    let share = 1.0 / f32(max(PARTS, 1u));
    let lacking = mat2x4f(vec4f(vec4u(0u, 1u, 2u, 3u) >= vec4u(PARTS)), vec4f(vec4u(4u, 5u, 6u, 7u) >= vec4u(PARTS))) * 100.0;
    let lean = 2.0 * dot(contrast, offset);
    let low = squared(contrast) + lean - 2.0 * (site.low * contrast) + lacking[0];
    let high = squared(contrast) + lean - 2.0 * (site.high * contrast) + lacking[1];
    var margins = mat2x4f(low, high);
    if COLORS != TRUE_COLOR {
        // Each part that is inked also moves the tone, by a step that depends on how many came before it.
        let order = margins + SCATTER;
        let ranks = mat2x4f(ranks_of(order[0], order[0], order[1]) + 0.5, ranks_of(order[1], order[0], order[1]) + 0.5);
        margins += (TONE - 1.0) * (mat2x4f(vec4f(lean), vec4f(lean)) + ranks * (2.0 * share * squared(contrast)));
    }
    let inked = mat2x4f(vec4f(margins[0] < vec4f()), vec4f(margins[1] < vec4f()));
    let pattern = rounded(dot(inked[0] + 16.0 * inked[1], vec4f(1.0, 2.0, 4.0, 8.0)));
    let error = TONE * squared(offset) + share * (dot(inked[0], margins[0]) + dot(inked[1], margins[1]));
    offer_shape(pattern, fg, bg, error);
}

// Offers the best glyph for two colours.
fn offer_colors(fg: u32, bg: u32) {
    if PARTS > 0u {
        offer_pattern(fg, bg);
    }
    if EXTRAS > 0u {
        let errors = errors_of(site.shortlist, site.mean, cell_rgb(fg), cell_rgb(bg));
        let lane = highest_lane(-errors);
        offer_shape(word_of(site.shortlist.glyph, lane), fg, bg, -highest(-errors));
    }
}

fn offer_space(bg: u32) {
    offer(SPACE, bg, bg, TONE * squared(cell_rgb(bg) - site.mean));
}

fn at_highest(vectors: Vec3x4, by: vec4f) -> vec3f {
    return vec4f(vec4u(highest_lane(by)) == vec4u(0u, 1u, 2u, 3u)) * vectors;
}

// Least squares for one colour, where the other is `known`, with whichever of the four glyphs gains most by it.
fn other_color(known: u32, coverage: vec4f, covariance: Vec3x4) -> vec3f {
    let pull = covariance - scale4(splat(cell_rgb(known) - site.mean), TONE * coverage);
    let inverse = 1.0 / max(TONE * coverage * coverage + site.shortlist.variance, vec4f(1e-6));
    return cell_rgb(known) + at_highest(scale4(pull, inverse), dot4(pull, pull) * inverse);
}

fn ink_on(bg: u32) -> vec3f {
    return other_color(bg, site.shortlist.coverage, site.shortlist.covariance);
}

fn paper_under(fg: u32) -> vec3f {
    return other_color(fg, 1.0 - site.shortlist.coverage, site.shortlist.covariance * -1.0);
}

// The ink and the paper of the glyph that fits best of all.
fn free_colors() -> mat2x3f {
    let fits = site.shortlist;
    let contrast = scale4(fits.covariance, 1.0 / max(fits.variance, vec4f(1e-6)));
    let gain = dot4(contrast, fits.covariance);
    return mat2x3f(site.mean + at_highest(scale4(contrast, 1.0 - fits.coverage), gain), site.mean - at_highest(scale4(contrast, fits.coverage), gain));
}

fn exact_color(color: vec3f) -> u32 {
    return cell_color(color, 0u);
}

// Where bytes are free, nothing is gained by a palette. Where they are dear, a colour lasts for many cells, and has to be near.
fn cheap_color(color: vec3f) -> u32 {
    let indexed = indexed_color(color);
    let is_too_far = price > DEAR && squared(cell_rgb(indexed) - saturate(color)) > FARTHEST_LASTING;
    return select(indexed, exact_color(color), COLORS == TRUE_COLOR && (price == 0.0 || is_too_far));
}

// Each colour is the one that is set, a palette's, or a new one of 24 bits.
fn offer_all() {
    let flat = cheap_color(site.mean);
    let held = Pen(select(pen.fg, flat, pen.fg == UNKNOWN || pen.fg == OWN_COLOR), select(pen.bg, flat, pen.bg == UNKNOWN || pen.bg == OWN_COLOR));
    let free = free_colors();
    let ink = ink_on(held.bg);
    let paper = paper_under(held.fg);
    let cheap = Pen(cheap_color(free[0]), cheap_color(free[1]));
    let under_cheap = paper_under(cheap.fg);
    let on_cheap = ink_on(cheap.bg);

    offer_space(held.bg);
    offer_space(flat);
    var pens = array<Pen, 9>();
    pens[0] = held;
    pens[1] = Pen(cheap_color(ink), held.bg);
    pens[2] = Pen(held.fg, cheap_color(paper));
    pens[3] = Pen(cheap.fg, cheap_color(under_cheap));
    if COLORS == TRUE_COLOR {
        offer_space(exact_color(site.mean));
        pens[4] = Pen(exact_color(ink), held.bg);
        pens[5] = Pen(held.fg, exact_color(paper));
        pens[6] = Pen(cheap.fg, exact_color(under_cheap));
        pens[7] = Pen(exact_color(on_cheap), cheap.bg);
        pens[8] = Pen(exact_color(free[0]), exact_color(paper_under(exact_color(free[0]))));
    } else {
        // A tone between two colours: the nearest, and one that lies beyond the mean from it.
        let miss = site.mean - cell_rgb(flat);
        pens[4] = Pen(cheap_color(on_cheap), cheap.bg);
        pens[5] = Pen(cheap_color(site.mean + 1.5 * miss), flat);
        pens[6] = Pen(cheap_color(site.mean + 5.0 * miss), flat);
    }
    // A loop, so that the pricing is compiled once.
    var index = 0u;
    loop {
        offer_colors(pens[index].fg, pens[index].bg);
        index++;
        if index == select(7u, 9u, COLORS == TRUE_COLOR) {
            break;
        }
    }
}

fn offer_ink(fg: u32) {
    let wanted = site.prescribed;
    let error = PRESCRIBED_INK * squared(cell_rgb(fg) - cell_rgb(wanted.fg)) * f32(wanted.glyph != SPACE && COLORS != NO_COLOR);
    offer(wanted.glyph, fg, wanted.bg, error);
}

// The best cell to send, if one is.
fn choose() -> Choice {
    best = Choice(Cell(), FAR, 0.0);
    if STYLE == SHAPES && COLORS != NO_COLOR && (!HAS_ALPHA || site.prescribed.glyph == UNKNOWN) {
        offer_all();
    } else {
        let wanted = site.prescribed.fg;
        offer_ink(wanted);
        offer_ink(select(pen.fg, wanted, pen.fg == UNKNOWN));
        offer_ink(select(wanted, cheap_color(cell_rgb(wanted)), COLORS == TRUE_COLOR));
    }
    return best;
}

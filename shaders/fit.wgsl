// Measures each cell of the picture against the glyphs, and against the cell on the screen. An invocation takes one cell.
#import dither
#import grid
#import invocation
#import palette
#import search

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var picture: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(2) var glyph_table: texture_storage_2d<rgba32uint, read>;
// A bit for each cell that the overlay covers.
@group(0) @binding(3) var<storage, read> overlaid: array<u32>;
// The grid last sent.
@group(0) @binding(4) var<storage, read_write> cells: array<Cell>;
@group(0) @binding(5) var<storage, read_write> history: array<u32>;
@group(0) @binding(6) var sites: texture_storage_2d<rgba32uint, write>;

// The error of a prescribed cell whose glyph is not the one on the screen. It is worth far more than its bytes.
const WRONG_GLYPH = 0.004;

// The pattern whose parts are inked as often as their tones say. It is fixed to the screen, so a still
// picture stays still.
fn dither(block: Block) -> u32 {
    var pattern = 0u;
    for (var part = 0u; part < PARTS; part++) {
        let at = block.place * PART_GRID + vec2u(part % PART_GRID.x, part / PART_GRID.x);
        pattern |= u32(tone_of(part_at(block.place, part).rgb) > bayer(at)) << part;
    }
    return pattern;
}

// Ink on black, brighter than the block because it covers little of it.
fn on_black(block: Block, glyph: u32) -> Cell {
    let peak = max(max(block.mean.r, block.mean.g), max(block.mean.b, 1e-3));
    let brightness = select(mix(sqrt(peak), 1.0, 0.25), 0.85, COLORS == ANSI_16);
    return Cell(glyph, ink_color(block.mean * (brightness / peak)), ink_color(vec3f()));
}

// The opaque parts of a cell over the terminal's own background, unless it has no others.
fn cut_out(block: Block) -> Cell {
    var pattern = 0u;
    for (var part = 0u; part < PARTS; part++) {
        pattern |= u32(part_at(block.place, part).a >= 0.5) << part;
    }
    let is_by_parts = STYLE == SHAPES && PARTS > 0u;
    let is_opaque = select(block.alpha >= 0.5, pattern == ALL_PARTS, is_by_parts);
    return Cell(select(select(SPACE, pattern, is_by_parts), UNKNOWN, is_opaque), ink_color(block.mean / max(block.alpha, 1e-3)), OWN_COLOR);
}

// The cell that the style or the alpha leaves no choice of, if there is one.
fn prescribe(block: Block, fits: Fits) -> Cell {
    if HAS_ALPHA && COLORS != NO_COLOR {
        let cell = cut_out(block);
        if cell.glyph != UNKNOWN {
            return cell;
        }
    }
    if STYLE == LEVELS || STYLE == RAMP {
        let step = u32(round(select(tone_of(block.mean), block.alpha, STYLE == LEVELS) * f32(EXTRAS)));
        let cell = on_black(block, select(FIRST_EXTRA + step - 1u, SPACE, step == 0u));
        return Cell(cell.glyph, select(cell.fg, ink_color(block.mean), STYLE == LEVELS), cell.bg);
    }
    if STYLE == DOTS || (COLORS == NO_COLOR && PARTS > 0u) {
        return on_black(block, dither(block));
    }
    return Cell(select(UNKNOWN, word_of(fits.glyph, highest_lane(score_uncolored(block, fits))), COLORS == NO_COLOR), 0u, 0u);
}

fn error_on_screen(block: Block, site: Site, sent: Cell) -> f32 {
    let fits = fit_glyph(block, sent.glyph);
    let wanted = site.prescribed;
    if wanted.glyph == UNKNOWN {
        return select(errors_of(fits, block.mean, cell_rgb(sent.fg), cell_rgb(sent.bg)).x, 3.0, sent.bg == OWN_COLOR);
    }
    if STYLE == SHAPES && COLORS == NO_COLOR && PARTS == 0u {
        let scores = score_uncolored(block, site.shortlist);
        return scores[highest_lane(scores)] - score_uncolored(block, fits).x;
    }
    let tone = fits.coverage.x - dot(mean_coverages(wanted.glyph & ~3u), lane_of(wanted.glyph));
    let ink = PRESCRIBED_INK * squared(cell_rgb(sent.fg) - cell_rgb(wanted.fg)) * f32(wanted.glyph != SPACE);
    return select(WRONG_GLYPH + tone * tone, 0.0, sent.glyph == wanted.glyph) + select(ink + f32(sent.bg != wanted.bg), 0.0, COLORS == NO_COLOR);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let place = item_of(invocation, grid.size);
    if any(place >= grid.size) {
        return;
    }
    let index = place.y * grid.size.x + place.x;
    let is_overlaid = ((overlaid[index / 32u] >> (index % 32u)) & 1u) != 0u;
    var sent = cells[index];
    if is_overlaid || grid.continues == 0u {
        sent.glyph = UNKNOWN;
        cells[index].glyph = UNKNOWN;
    }
    let block = load_block(place);
    let past = history[index];
    let is_same = (past ^ block.hash) <= AGE && sent.glyph != UNKNOWN;
    let age = select(select(0u, (past & AGE) + u32((past & AGE) < RESTED), is_same), SETTLED, is_overlaid);
    history[index] = (block.hash & ~AGE) | age;
    if age == SETTLED {
        return;
    }

    var site = Site(block.mean, block.low, block.high, Fits(), Cell(), 0.0);
    if STYLE == SHAPES {
        site.shortlist = shortlist(block);
    }
    site.prescribed = prescribe(block, site.shortlist);
    if sent.glyph != UNKNOWN {
        site.sent_error = error_on_screen(block, site, sent);
    }
    let texels = pack_site(site);
    let first = vec2u(place.x * SITE_TEXELS, place.y);
    textureStore(sites, first, texels[0]);
    textureStore(sites, first + vec2u(1u, 0u), texels[1]);
    textureStore(sites, first + vec2u(2u, 0u), texels[2]);
    textureStore(sites, first + vec2u(3u, 0u), texels[3]);
    textureStore(sites, first + vec2u(4u, 0u), texels[4]);
    textureStore(sites, first + vec2u(5u, 0u), texels[5]);
}

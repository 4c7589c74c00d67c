// Fits each cell of the picture to the glyphs, and measures the error of the cell on the screen. An invocation takes one cell.
#expect STYLE, COLORS, FIRST_EXTRA, EXTRAS: u32
#expect HAS_ALPHA, IS_INKED, IS_PICTURE: bool
#import cells/grid
#import cells/history
#import cells/line_art
#import cells/palette
#import cells/search
#import shared/dither
#import shared/invocation

// A bit for each cell that the overlay covers.
#binding var<storage, read> overlaid: array<u32>;
// The grid last sent.
#binding var<storage, read_write> cells: array<Cell>;
#binding var cell_fits: texture_storage_2d<rgba32uint, write>;

// The error of a forced cell whose glyph is not the one on the screen. It is worth far more than its bytes.
const WRONG_GLYPH = 0.004;

const IS_DITHERED = STYLE == DOTS || (COLORS == NO_COLOR && PARTS > 0u);

// Ordered dithering: the pattern whose parts are inked as often as their tones say.
// It is fixed to the screen, so a still picture stays still.
fn dither(pixels: CellPixels) -> u32 {
    var pattern = 0u;
    for (var part = 0u; part < PARTS; part++) {
        let at = pixels.position * PART_GRID + vec2u(part % PART_GRID.x, part / PART_GRID.x);
        let color = part_at(pixels.position, part);
        // A few dots are as much to the eye as a faint character.
        let density = density_of(color.rgb, color.a) * select(1.0, color.a, IS_INKED && STYLE == DOTS);
        pattern |= u32(density > bayer(at)) << part;
    }
    return pattern;
}

// A glyph on the paper. Its ink is brighter than a picture's pixels, because it covers little of the cell.
fn on_paper(color: vec3f, glyph: u32) -> Cell {
    let peak = max(max(color.r, color.g), max(color.b, 1e-3));
    let brightness = select(mix(sqrt(peak), 1.0, 0.25), 0.85, COLORS == ANSI_16);
    let ink = ink_color(color * select(brightness / peak, 1.0, IS_INKED));
    let paper = select(indexed_color(cell_rgb(grid.paper)), grid.paper, COLORS == TRUE_COLOR || grid.paper == DEFAULT_COLOR);
    return Cell(glyph, ink, paper);
}

// The opaque parts of a cell over the terminal's default background, unless it has no others.
fn cut_out(pixels: CellPixels) -> Cell {
    var pattern = 0u;
    for (var part = 0u; part < PARTS; part++) {
        pattern |= u32(part_at(pixels.position, part).a >= 0.5) << part;
    }
    let is_by_parts = STYLE == SHAPES && PARTS > 0u;
    // What is clear would be fitted as black, which shows at the sharp edges of a scene.
    let is_opaque = select(pixels.alpha >= 0.5, pattern == ALL_PARTS && (IS_PICTURE || pixels.alpha > 0.95), is_by_parts);
    let glyph = select(select(SPACE, pattern, is_by_parts), NO_GLYPH, is_opaque);
    return Cell(glyph, ink_color(pixels.mean / max(pixels.alpha, 1e-3)), DEFAULT_COLOR);
}

// The cell that the style or the alpha leaves no choice of, if there is one.
fn forced_cell(pixels: CellPixels, fits: GlyphFits) -> Cell {
    if HAS_ALPHA && COLORS != NO_COLOR {
        let cell = cut_out(pixels);
        if cell.glyph != NO_GLYPH {
            return cell;
        }
    }
    if STYLE == INDEXED || STYLE == RAMP {
        let step = u32(round(select(density_of(pixels.mean, pixels.alpha), pixels.alpha, STYLE == INDEXED) * f32(EXTRAS)));
        let cell = on_paper(pixels.mean, select(FIRST_EXTRA + step - 1u, SPACE, step == 0u));
        return Cell(cell.glyph, select(cell.fg, ink_color(pixels.mean), STYLE == INDEXED), cell.bg);
    }
    if IS_DITHERED {
        return on_paper(pixels.mean, dither(pixels));
    }
    if STYLE == LINE_ART {
        let line = line_moments(pixels.position);
        let glyph = line_glyph(line);
        let is_line = glyph != NO_GLYPH;
        return on_paper(select(pixels.mean, line.color, is_line), select(by_density(pixels.alpha), glyph, is_line));
    }
    if IS_ONE_INK {
        return on_paper(pixels.mean, word_of(fits.glyph, highest_lane(score_uncolored(pixels, fits))));
    }
    return Cell(NO_GLYPH, 0u, 0u);
}

// `fits` is of the glyph that was sent.
fn error_on_screen(pixels: CellPixels, fit: CellFit, sent: Cell, fits: GlyphFits) -> f32 {
    let wanted = fit.forced;
    if !is_forced(fit) {
        return select(errors_of(fits, pixels.mean, cell_rgb(sent.fg), cell_rgb(sent.bg)).x, 3.0, sent.bg == DEFAULT_COLOR);
    }
    if STYLE == SHAPES && COLORS == NO_COLOR && PARTS == 0u {
        let scores = score_uncolored(pixels, fit.shortlist);
        return scores[highest_lane(scores)] - score_uncolored(pixels, fits).x;
    }
    let tone = fits.coverage.x - dot(mean_coverages(wanted.glyph & ~3u), lane_of(wanted.glyph));
    let ink = FORCED_INK * squared(cell_rgb(sent.fg) - cell_rgb(wanted.fg)) * f32(wanted.glyph != SPACE);
    let shape = select(WRONG_GLYPH + tone * tone, 0.0, sent.glyph == wanted.glyph);
    return shape + select(ink + f32(sent.bg != wanted.bg), 0.0, COLORS == NO_COLOR);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let position = item_of(invocation, grid.size);
    if any(position >= grid.size) {
        return;
    }
    let index = position.y * grid.size.x + position.x;
    let is_overlaid = ((overlaid[index / 32u] >> (index % 32u)) & 1u) != 0u;
    var sent = cells[index];
    if is_overlaid || grid.continues == 0u {
        sent.glyph = NO_GLYPH;
        cells[index].glyph = NO_GLYPH;
    }
    let pixels = load_cell_pixels(position);
    let past = history[index];
    let is_same = has_hash(past, pixels.hash) && sent.glyph != NO_GLYPH;
    let age = select(select(0u, age_of(past) + u32(age_of(past) < RESTED), is_same), SETTLED, is_overlaid);
    history[index] = with_age(pixels.hash, age);
    if age == SETTLED {
        return;
    }

    // This comes before the search, so that the pixels need not stay in registers through that.
    var sent_fits: GlyphFits;
    if sent.glyph != NO_GLYPH {
        sent_fits = fit_glyph(pixels, sent.glyph);
    }
    var fit: CellFit;
    fit.mean = pixels.mean;
    fit.parts = array(pack_parts(pixels.low, pixels.mean), pack_parts(pixels.high, pixels.mean));
    if STYLE == SHAPES && !IS_DITHERED {
        fit.shortlist = shortlist(pixels);
    }
    fit.forced = forced_cell(pixels, fit.shortlist);
    if sent.glyph != NO_GLYPH {
        fit.sent_error = error_on_screen(pixels, fit, sent, sent_fits);
    }
    let texels = pack_cell_fit(fit);
    let first = vec2u(position.x * CELL_FIT_TEXELS, position.y);
    textureStore(cell_fits, first, texels[0]);
    textureStore(cell_fits, first + vec2u(1u, 0u), texels[1]);
    textureStore(cell_fits, first + vec2u(2u, 0u), texels[2]);
    textureStore(cell_fits, first + vec2u(3u, 0u), texels[3]);
    textureStore(cell_fits, first + vec2u(4u, 0u), texels[4]);
    textureStore(cell_fits, first + vec2u(5u, 0u), texels[5]);
}

// Turns the picture into cells: a glyph and two colours each. An invocation takes one cell.
#import cell
#import dither
#import invocation
#import palette
#import search

@group(0) @binding(0) var picture: texture_storage_2d<rgba8unorm, read>;
@group(0) @binding(1) var glyph_table: texture_storage_2d<rgba32uint, read>;
// A bit for each cell that the overlay covers.
@group(0) @binding(2) var<storage, read> overlaid: array<u32>;
// Holds the grid last sent, until each cell is replaced.
@group(0) @binding(3) var<storage, read_write> cells: array<Cell>;
@group(0) @binding(4) var<uniform> grid: Grid;

struct Grid {
    size: vec2u,
    // 0 where `cells` holds nothing that was sent.
    continues: u32,
}

// STYLE: a glyph's shape follows the picture's; its ink follows the brightness; its dots do; or
// the cell's one pixel names the glyph by its alpha.
const SHAPES = 0u;
const RAMP = 1u;
const DOTS = 2u;
const LEVELS = 3u;

// The glyph of a cell that shows the overlay.
const OVERLAID = 0xffffffffu;

// A squared error that nobody sees: half a step of 255, in each channel of each pixel.
const UNSEEN = f32(PIXELS) * 3.0 * (0.5 / 255.0) * (0.5 / 255.0);

// A cell's squared error, less that of the block's mean colour.
fn error_of(block: Block, fit: Fit, cell: Cell) -> f32 {
    let contrast = cell_rgb(cell.fg) - cell_rgb(cell.bg);
    let tone = cell_rgb(cell.bg) + fit.coverage * contrast - block.mean;
    return f32(PIXELS) * squared(tone) + fit.variance * squared(contrast) - 2.0 * dot(contrast, fit.covariance);
}

// Least squares. Where the ink leaves the gamut, the background makes up the tone.
fn colored(block: Block, fit: Fit) -> Cell {
    let contrast = fit.covariance / max(fit.variance, 1e-6);
    let ink = block.mean + contrast * (1.0 - fit.coverage);
    let paper = block.mean - contrast * fit.coverage + (ink - saturate(ink)) * fit.coverage;
    return Cell(fit.glyph, nearest_color(ink), nearest_color(paper));
}

// The pattern whose parts are inked as often as their tones say. It is fixed to the screen, so a still
// picture stays still.
fn dither(block: Block) -> u32 {
    var pattern = 0u;
    for (var part = 0u; part < PARTS; part++) {
        let parts = max(vec2u(PARTS_X, PARTS_Y), vec2u(1u));
        let at = block.place * parts + vec2u(part % parts.x, part / parts.x);
        pattern |= u32(tone_of(part_at(block.place, part, block.mean)) > bayer(at)) << part;
    }
    return pattern;
}

// Ink on black, brighter than the block because it covers little of it.
fn on_black(block: Block, glyph: u32) -> Cell {
    let peak = max(max(block.mean.r, block.mean.g), max(block.mean.b, 1e-3));
    let brightness = select(mix(sqrt(peak), 1.0, 0.25), 0.85, COLORS == ANSI_16);
    return Cell(glyph, nearest_color(block.mean * (brightness / peak)), nearest_color(vec3f()));
}

fn choose(block: Block) -> Cell {
    if STYLE == LEVELS {
        let level = u32(round(textureLoad(picture, block.place).a * f32(EXTRAS)));
        return Cell(select(FIRST_EXTRA + level - 1u, SPACE, level == 0u), nearest_color(block.mean), nearest_color(vec3f()));
    }
    if STYLE == RAMP {
        let step = u32(round(tone_of(block.mean) * f32(EXTRAS)));
        return on_black(block, select(FIRST_EXTRA + step - 1u, SPACE, step == 0u));
    }
    if STYLE == DOTS || (COLORS == NO_COLOR && PARTS > 0u) {
        return on_black(block, dither(block));
    }
    if COLORS == NO_COLOR {
        return Cell(best_glyph(block, -1.0), 0u, 0u);
    }
    return colored(block, fit_glyph(block, best_glyph(block, UNSEEN)));
}

// One form for cells that look the same, so that they compare equal.
fn canonical(cell: Cell) -> Cell {
    if COLORS == NO_COLOR {
        return Cell(cell.glyph, 0u, 0u);
    }
    if cell.glyph == SPACE || (cell.fg == cell.bg && STYLE != LEVELS) {
        return Cell(SPACE, cell.bg, cell.bg);
    }
    return cell;
}

// Whether the cell on the screen is as good as the new one, to the eye. Both are held against the
// picture, so errors cannot pile up. Contrast hides a little more.
fn still_serves(block: Block, sent: Cell, fresh: Cell) -> bool {
    if STYLE != SHAPES || COLORS != TRUE_COLOR || grid.continues == 0u || sent.glyph == OVERLAID {
        return false;
    }
    let least = error_of(block, fit_glyph(block, fresh.glyph), fresh);
    return error_of(block, fit_glyph(block, sent.glyph), sent) <= least + UNSEEN + 0.01 * abs(least);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let place = item_of(invocation, grid.size);
    if any(place >= grid.size) {
        return;
    }
    let index = place.y * grid.size.x + place.x;
    if ((overlaid[index / 32u] >> (index % 32u)) & 1u) != 0u {
        cells[index].glyph = OVERLAID;
        return;
    }
    let block = load_block(place);
    let fresh = canonical(choose(block));
    if !still_serves(block, cells[index], fresh) {
        cells[index] = fresh;
    }
}

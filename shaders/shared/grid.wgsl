// What stays the same through the making of one grid.
//
// STYLE says how glyphs are picked: their shape follows the picture's; their ink follows the brightness; their dots do;
// or the cell's one pixel names the glyph by its alpha.
const SHAPES = 0u;
const RAMP = 1u;
const DOTS = 2u;
const LEVELS = 3u;

// A row is cut into runs, whose cells are chosen one after another. Each run stands on a rung of a ladder of prices:
// the lowest is the usual price of a byte, each is dearer than the last, and on the top one nothing is sent that need not be.
const RUNGS = 8u;

struct Grid {
    size: vec2u,
    // The picture's pixels to one of a cell's: under 1 where rays are spared.
    fineness: vec2f,
    run_length: u32,
    run_count: u32,
    // 0 where `cells` holds nothing that was sent.
    continues: u32,
    // The error that a byte has to take away, on the lowest rung and on the next.
    price: f32,
    second_price: f32,
    // The most bytes, or 0 for any number.
    budget: u32,
    // Whether to count each run's bytes on every rung, and change nothing.
    is_estimate: u32,
    // The run that is first to get what is left of the budget.
    first_favoured: u32,
}

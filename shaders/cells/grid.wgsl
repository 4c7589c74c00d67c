// The uniforms of the kernels that turn a picture into a grid.

#binding var<uniform> grid: GridParams;

// The styles, which say how glyphs are picked: their shape follows the picture's; their ink follows the brightness;
// their dots do; the fourth channel of the cell's one pixel is the glyph's index; or they are the lines and tones of a drawing.
const SHAPES = 0u;
const RAMP = 1u;
const DOTS = 2u;
const INDEXED = 3u;
const LINE_ART = 4u;

// Cells are chosen by rate-distortion optimisation: the least of error + lambda · bytes. A row is cut into runs, whose
// cells are chosen one after another, and each run has one of these lambdas. The first is the usual one, and each is
// larger than the one before. At the last, only the cells that the screen lacks are sent.
const LAMBDA_COUNT = 8u;

struct GridParams {
    size: vec2u,
    // The picture's pixels to one of a cell's. It is under 1 with dynamic resolution.
    picture_scale: vec2f,
    run_length: u32,
    run_count: u32,
    // Whether `cells` holds the grid that was last sent.
    continues: u32,
    // The first two lambdas.
    lambda: f32,
    second_lambda: f32,
    // Whether there is rate control, and the most bytes that it allows.
    has_budget: u32,
    budget: u32,
    // Whether to count each run's bytes at every lambda, and change nothing.
    is_estimate: u32,
    // The run that is first to get what is left of the budget.
    first_favoured: u32,
    // The ground for glyphs that have none of their own, in sRGB; or DEFAULT_COLOR.
    paper: u32,
}

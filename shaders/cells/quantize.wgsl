// Turns cell fits into cells. An invocation goes along one run of a row as the terminal will, tracking the colours that
// have been set, and leaves each cell of the screen as it is unless a new one is worth its bytes.
#import cells/grid
#import cells/history
#import cells/rate_distortion
#import shared/invocation

#input cell_fits: rgba32uint
// Holds the grid last sent, until each cell is replaced.
#binding var<storage, read_write> cells: array<Cell>;
// For each run, its bytes at each lambda. An estimate writes it.
#binding var<storage, read_write> cost_table: array<u32>;
// For each run, what rate control chose.
#binding var<storage, read> lambda_indices: array<u32>;

const RUNS_PER_WORKGROUP = 16u;

// To bring the cursor to a run, and past cells that stay.
const FIRST_MOVE_BYTES = 7.0;
const SKIP_BYTES = 4.0;

// An error that nobody sees: half a step of 255 in each channel.
const UNSEEN = 3.0 * (0.5 / 255.0) * (0.5 / 255.0);

fn load_cell_fit(position: vec2u) -> CellFit {
    let first = vec2u(position.x * CELL_FIT_TEXELS, position.y);
    return unpack_cell_fit(array(
        read_cell_fits(first),
        read_cell_fits(first + vec2u(1u, 0u)),
        read_cell_fits(first + vec2u(2u, 0u)),
        read_cell_fits(first + vec2u(3u, 0u)),
        read_cell_fits(first + vec2u(4u, 0u)),
        read_cell_fits(first + vec2u(5u, 0u)),
    ));
}

// The error that a cell is allowed falls with the root of its detail, at this rate and to this share.
const MASKING = 60.0;
const LEAST_MASKING = 0.3;

// Visual masking. Detail hides an error that would show as a band across a smooth sky, so lambda is smaller where it is smooth.
fn masking() -> f32 {
    let fits = fit.shortlist;
    let detail = highest(dot4(fits.covariance, fits.covariance) / max(fits.variance, vec4f(1e-6)));
    return select(clamp(sqrt(detail) * MASKING, LEAST_MASKING, 1.0), 1.0, is_forced(fit));
}

// The bytes a cell from which a run is busy, the most by which that raises lambda, and the cells that the mean is over.
const BUSY = 1.75;
const MOST_MOTION_MASKING = 3.0;
const ACTIVITY_CELLS = 16.0;

// Much that changes close together hides more. A lone edge that moves would show it, and costs little anyway.
fn motion_masking(activity: f32) -> f32 {
    return select(clamp(activity / BUSY, 1.0, MOST_MOTION_MASKING), 1.0, is_forced(fit));
}

fn lambda_at(lambda_index: u32) -> f32 {
    return masking() * select(grid.second_lambda * exp2(2.0 * (f32(lambda_index) - 1.0)), grid.lambda, lambda_index == 0u);
}

// Returns the bytes of the run.
fn scan(start: vec2u, lambda_index: u32) -> f32 {
    pen = Pen(UNSET, UNSET);
    var position = start;
    var move_bytes = FIRST_MOVE_BYTES;
    var bytes = 0.0;
    // A running mean of the bytes a cell.
    var activity = 0.0;
    loop {
        let index = position.y * grid.size.x + position.x;
        let past = history[index];
        var sends = false;
        let bytes_before = bytes;
        if age_of(past) != SETTLED {
            fit = load_cell_fit(position);
            let is_unknown = cells[index].glyph == NO_GLYPH;
            let settles = lambda_index == 0u && (is_unknown || age_of(past) == RESTED);
            // The lambdas of a byte budget are high enough as they are.
            lambda = lambda_at(lambda_index) * select(1.0, motion_masking(activity), lambda_index == 0u && !settles);
            let choice = choose();
            // Both errors are measured against the picture, so they cannot pile up. At rest, bytes count for nothing.
            let worth = select(lambda * (choice.bytes + min(move_bytes, SKIP_BYTES)), 0.0, settles);
            let least_gain = max(worth, select(0.0, UNSEEN, lambda > 0.0));
            sends = is_unknown || (lambda_index < LAMBDA_COUNT - 1u && fit.sent_error > choice.error + least_gain + 1e-7);
            if sends {
                bytes += move_bytes + choice.bytes;
                pen = Pen(select(choice.cell.fg, pen.fg, choice.cell.glyph == SPACE), choice.cell.bg);
            }
            if grid.is_estimate == 0u {
                if sends {
                    cells[index] = choice.cell;
                }
                history[index] = select(past, with_age(past, SETTLED), settles);
            }
        }
        move_bytes = select(max(move_bytes, SKIP_BYTES), 0.0, sends);
        activity += (bytes - bytes_before - activity) / ACTIVITY_CELLS;
        position.x++;
        if position.x == min(start.x + grid.run_length, grid.size.x) {
            break;
        }
    }
    return bytes;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    // A software adapter gives a whole workgroup to one thread, and there are few runs.
    // So only RUNS_PER_WORKGROUP of its lanes work.
    let item = block_of(invocation, 1u).y * RUNS_PER_WORKGROUP + invocation.index;
    let run = select(item, item / LAMBDA_COUNT, grid.is_estimate != 0u);
    if invocation.index >= RUNS_PER_WORKGROUP || run >= grid.run_count {
        return;
    }
    let runs_a_row = grid.run_count / grid.size.y;
    let chosen = select(0u, lambda_indices[run], grid.has_budget != 0u);
    let lambda_index = select(chosen, item % LAMBDA_COUNT, grid.is_estimate != 0u);
    let bytes = scan(vec2u(run % runs_a_row * grid.run_length, run / runs_a_row), lambda_index);
    if grid.is_estimate != 0u {
        cost_table[item] = u32(bytes);
    }
}

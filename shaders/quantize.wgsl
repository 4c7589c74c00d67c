// Turns sites into cells. An invocation goes along one run of a row as the terminal will, with the colours that it has set,
// and leaves each cell of the screen as it is unless a new one is worth its bytes.
#import choice
#import grid
#import invocation

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var sites: texture_storage_2d<rgba32uint, read>;
// Holds the grid last sent, until each cell is replaced.
@group(0) @binding(2) var<storage, read_write> cells: array<Cell>;
@group(0) @binding(3) var<storage, read_write> history: array<u32>;
// For each run, its bytes on each rung; and then, in the first of those, the rung that `allot` gave it.
@group(0) @binding(4) var<storage, read_write> ledger: array<u32>;

const RUNS_A_GROUP = 16u;

// To bring the cursor to a run, and past cells that stay.
const FIRST_MOVE_BYTES = 7.0;
const SKIP_BYTES = 4.0;

// An error that nobody sees: half a step of 255 in each channel.
const UNSEEN = 3.0 * (0.5 / 255.0) * (0.5 / 255.0);

fn load_site(place: vec2u) -> Site {
    let first = vec2u(place.x * SITE_TEXELS, place.y);
    return unpack_site(array(
        textureLoad(sites, first),
        textureLoad(sites, first + vec2u(1u, 0u)),
        textureLoad(sites, first + vec2u(2u, 0u)),
        textureLoad(sites, first + vec2u(3u, 0u)),
        textureLoad(sites, first + vec2u(4u, 0u)),
        textureLoad(sites, first + vec2u(5u, 0u)),
    ));
}

// The error that a cell is allowed falls with the root of its detail, at this rate and to this share.
const MASKING = 60.0;
const LEAST_MASKING = 0.3;

// Detail hides an error that would show as a band across a smooth sky, so there a byte buys more.
fn masking() -> f32 {
    let fits = site.shortlist;
    let detail = highest(dot4(fits.covariance, fits.covariance) / max(fits.variance, vec4f(1e-6)));
    return select(1.0, clamp(sqrt(detail) * MASKING, LEAST_MASKING, 1.0), site.prescribed.glyph == UNKNOWN);
}

fn price_on(rung: u32) -> f32 {
    return masking() * select(grid.second_price * exp2(2.0 * (f32(rung) - 1.0)), grid.price, rung == 0u);
}

// Returns the bytes of the run.
fn scan(start: vec2u, rung: u32) -> f32 {
    pen = Pen(UNKNOWN, UNKNOWN);
    var place = start;
    var move_bytes = FIRST_MOVE_BYTES;
    var bytes = 0.0;
    loop {
        let index = place.y * grid.size.x + place.x;
        let past = history[index];
        var sends = false;
        if (past & AGE) != SETTLED {
            site = load_site(place);
            price = price_on(rung);
            let choice = choose();
            let is_unknown = cells[index].glyph == UNKNOWN;
            // Both are held against the picture, so errors cannot pile up; and at rest, bytes are no excuse for one.
            let settles = rung == 0u && (is_unknown || (past & AGE) == RESTED);
            let worth = select(price * (choice.bytes + min(move_bytes, SKIP_BYTES)), 0.0, settles);
            sends = is_unknown || (rung < RUNGS - 1u && site.sent_error > choice.error + max(worth, select(0.0, UNSEEN, price > 0.0)) + 1e-7);
            if sends {
                bytes += move_bytes + choice.bytes;
                pen = Pen(select(choice.cell.fg, pen.fg, choice.cell.glyph == SPACE), choice.cell.bg);
            }
            if grid.is_estimate == 0u {
                if sends {
                    cells[index] = choice.cell;
                }
                history[index] = select(past, (past & ~AGE) | SETTLED, settles);
            }
        }
        move_bytes = select(max(move_bytes, SKIP_BYTES), 0.0, sends);
        place.x++;
        if place.x == min(start.x + grid.run_length, grid.size.x) {
            break;
        }
    }
    return bytes;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    // A software adapter gives a whole workgroup to one thread, and there are few runs: so only RUNS_A_GROUP of its lanes work.
    let item = block_of(invocation, 1u).y * RUNS_A_GROUP + invocation.index;
    let run = select(item, item / RUNGS, grid.is_estimate != 0u);
    if invocation.index >= RUNS_A_GROUP || run >= grid.run_count {
        return;
    }
    let runs_a_row = grid.run_count / grid.size.y;
    let rung = select(select(ledger[run * RUNGS], 0u, grid.budget == 0u), item % RUNGS, grid.is_estimate != 0u);
    let bytes = scan(vec2u(run % runs_a_row * grid.run_length, run / runs_a_row), rung);
    if grid.is_estimate != 0u {
        ledger[item] = u32(bytes);
    }
}

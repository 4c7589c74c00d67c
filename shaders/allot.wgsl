// Shares a budget of bytes among the runs. They all get the lowest rung that fits, so the worst cells come first. In turn from frame
// to frame, a few are refreshed on a low rung, or faint errors would stay for as long as anything moves; and what is left
// takes some of the others one lower. One invocation does it all.
#import grid
#import invocation

@group(0) @binding(0) var<uniform> grid: Grid;
// For each run, its bytes on each rung. Its rung takes the place of the first.
@group(0) @binding(1) var<storage, read_write> ledger: array<vec4u>;

// The rung of a refresh, and the share of the budget that is kept for it.
const REFRESH = 1u;
const REFRESH_SHARE = 0.25;

fn on_rung(lower: vec4u, upper: vec4u, rung: u32) -> i32 {
    return i32(select(lower, upper, rung >= 4u)[rung % 4u]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    if invocation.index != 0u || block_of(invocation, 1u).y != 0u {
        return;
    }
    var lower = vec4u();
    var upper = vec4u();
    for (var run = 0u; run < grid.run_count; run++) {
        lower += ledger[2u * run];
        upper += ledger[2u * run + 1u];
    }
    var rung = 0u;
    let reserve = i32(f32(grid.budget) * REFRESH_SHARE);
    while rung < RUNGS - 1u && on_rung(lower, upper, rung) > i32(grid.budget) - select(0, reserve, rung > REFRESH) {
        rung++;
    }
    var spent = on_rung(lower, upper, rung);
    let refresh_end = spent + reserve;
    for (var turn = 0u; turn < grid.run_count; turn++) {
        let run = (grid.first_favoured + turn) % grid.run_count;
        let usual = on_rung(ledger[2u * run], ledger[2u * run + 1u], rung);
        let refreshed = on_rung(ledger[2u * run], ledger[2u * run + 1u], REFRESH);
        let refreshes = rung > REFRESH && rung < RUNGS - 1u && spent < refresh_end && spent + refreshed - usual <= i32(grid.budget);
        let better = select(max(rung, 1u) - 1u, REFRESH, refreshes);
        let more = on_rung(ledger[2u * run], ledger[2u * run + 1u], better) - usual;
        // A budget too small for any one run still lets the picture settle.
        let is_favoured = spent + more <= i32(grid.budget) || spent == 0;
        spent += select(0, more, is_favoured);
        ledger[2u * run].x = select(rung, better, is_favoured);
    }
}

// Shares a budget of bytes among the runs. They all get the lowest rung that fits, so the worst cells come first;
// what is left takes some of them one lower, in turn from frame to frame. One invocation does it all.
#import grid
#import invocation

@group(0) @binding(0) var<uniform> grid: Grid;
// For each run, its bytes on each rung. Its rung takes the place of the first.
@group(0) @binding(1) var<storage, read_write> ledger: array<vec4u>;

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
    while rung < RUNGS - 1u && on_rung(lower, upper, rung) > i32(grid.budget) {
        rung++;
    }
    var spent = on_rung(lower, upper, rung);
    for (var turn = 0u; turn < grid.run_count; turn++) {
        let run = (grid.first_favoured + turn) % grid.run_count;
        let better = max(rung, 1u) - 1u;
        let more = on_rung(ledger[2u * run], ledger[2u * run + 1u], better) - on_rung(ledger[2u * run], ledger[2u * run + 1u], rung);
        // A budget too small for any one run still lets the picture settle.
        let is_favoured = spent + more <= i32(grid.budget) || spent == 0;
        spent += select(0, more, is_favoured);
        ledger[2u * run].x = select(rung, better, is_favoured);
    }
}

// Rate control. Picks the smallest of the eight lambdas at which the frame fits its byte budget, so the cells with the
// largest error are updated first. A few runs, which change from frame to frame, are refreshed at a small lambda, or faint
// errors would stay for as long as anything moves. What is left of the budget takes other runs one lambda lower.
// One invocation does it all.
#import cells/grid
#import shared/invocation

// For each run, its bytes at each lambda.
#binding var<storage, read> cost_table: array<Costs>;
#binding var<storage, read_write> lambda_indices: array<u32>;

// The lambda index of a refresh, and the share of the budget that is kept for refreshes.
const REFRESH = 1u;
const REFRESH_SHARE = 0.25;

struct Costs {
    lower: vec4u,
    upper: vec4u,
}

fn bytes_at(costs: Costs, lambda_index: u32) -> i32 {
    return i32(select(costs.lower, costs.upper, lambda_index >= 4u)[lambda_index % 4u]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    if invocation.index != 0u || block_of(invocation, 1u).y != 0u {
        return;
    }
    // Find the lambda that fits the whole frame.
    var total = Costs();
    for (var run = 0u; run < grid.run_count; run++) {
        total.lower += cost_table[run].lower;
        total.upper += cost_table[run].upper;
    }
    var usual = 0u;
    let budget = i32(grid.budget);
    let reserve = i32(f32(grid.budget) * REFRESH_SHARE);
    while usual < LAMBDA_COUNT - 1u && bytes_at(total, usual) > budget - select(0, reserve, usual > REFRESH) {
        usual++;
    }

    // Spend the rest, run by run.
    var spent = bytes_at(total, usual);
    let refresh_end = spent + reserve;
    for (var offset = 0u; offset < grid.run_count; offset++) {
        let run = (grid.first_favoured + offset) % grid.run_count;
        let costs = cost_table[run];
        let refresh_bytes = bytes_at(costs, REFRESH) - bytes_at(costs, usual);
        let refreshes = usual > REFRESH && usual < LAMBDA_COUNT - 1u && spent < refresh_end && spent + refresh_bytes <= budget;
        let better = select(max(usual, 1u) - 1u, REFRESH, refreshes);
        let more = bytes_at(costs, better) - bytes_at(costs, usual);
        // A budget too small for any one run still lets the picture settle.
        let is_favoured = spent + more <= budget || spent == 0;
        spent += select(0, more, is_favoured);
        lambda_indices[run] = select(usual, better, is_favoured);
    }
}

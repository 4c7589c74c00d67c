// The loop budget for old Mesa. `loop_budget.rs` is its other half.
//
// Mesa's software adapters before version 26 count an invocation's loop iterations, and past 65,535 they silently end
// every loop after one. LOOP_LIMIT is true on those. On any other adapter, all of this file compiles to nothing.
#expect LOOP_LIMIT, ROUNDS: bool
#import shared/invocation

// Detection. A kernel whose loops have no bound ends with `check_loop_limit`.
#if LOOP_LIMIT
// Eight words. The first is set once a kernel has been cut short.
#binding var<storage, read_write> loop_limit_flags: array<u32>;

fn check_loop_limit() {
    // The compiler cannot know this loop's length, so it has to run it, though it may peel an iteration or two.
    var bits = 1u;
    var iterations = 0u;
    loop {
        bits *= 2u;
        iterations++;
        if iterations >= arrayLength(&loop_limit_flags) {
            break;
        }
    }
    if bits < 256u {
        loop_limit_flags[0] = 1u;
    }
}
#else
fn check_loop_limit() {}
#endif

// Avoidance. With ROUNDS, a kernel is dispatched several times, and an item that has spent its budget stops, to
// resume in the next round. A resume point is any number that the kernel chooses, except DONE.
const DONE = 0u;

#if ROUNDS
#binding var<uniform> this_round: Round;
#binding var<storage, read_write> round_progress: RoundProgress;

struct Round {
    index: u32,
    // An item stops once it has traced this many shadow packets and has also taken this many traversal steps.
    shadows: u32,
    steps: u32,
}

struct RoundProgress {
    // The arguments of the next round's indirect dispatch. They stay 0 unless an item stops early.
    workgroups: array<u32, 3>,
    resume_points: array<u32>,
}

fn was_done_in_earlier_round(item: u32) -> bool {
    return this_round.index > 0u && round_progress.resume_points[item] == DONE;
}

fn resume_point(item: u32, start: u32) -> u32 {
    return select(start, round_progress.resume_points[item], this_round.index > 0u);
}

fn is_budget_spent(shadows: u32, steps: u32) -> bool {
    return shadows >= this_round.shadows && steps >= this_round.steps;
}

fn save_resume_point(invocation: Invocation, item: u32, point: u32) {
    round_progress.resume_points[item] = point;
    if point != DONE {
        round_progress.workgroups[0] = invocation.workgroups.x;
        round_progress.workgroups[1] = invocation.workgroups.y;
        round_progress.workgroups[2] = 1u;
    }
}
#else
fn was_done_in_earlier_round(item: u32) -> bool {
    return false;
}

fn resume_point(item: u32, start: u32) -> u32 {
    return start;
}

fn is_budget_spent(shadows: u32, steps: u32) -> bool {
    return false;
}

fn save_resume_point(invocation: Invocation, item: u32, point: u32) {}
#endif

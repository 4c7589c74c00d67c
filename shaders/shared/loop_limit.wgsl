// Mesa's software adapters before version 26 count an invocation's loop iterations, and past 65,535 they end every
// loop after one. LOOP_LIMIT is true on those, and a kernel whose loops have no bound ends with this check.
#if LOOP_LIMIT
// Eight words. The first is set once a kernel has been cut short.
@group(0) @binding(15) var<storage, read_write> loop_limit_flags: array<u32>;
#endif

fn check_loop_limit() {
#if LOOP_LIMIT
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
#endif
}

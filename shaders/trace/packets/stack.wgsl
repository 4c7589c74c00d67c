// The node references that a packet has yet to visit, with NONE under each tree's.
//
// The top eight are in registers. lavapipe indexes an array a lane at a time, and that took a tenth of traversal.
#expect STACK_SIZE: u32
#import shared/bits

// From the top down, and how many of the eight are in use.
var<private> top_four: vec4u;
var<private> next_four: vec4u;
var<private> held: u32;

// The rest, from the bottom up.
var<private> spilled: array<u32, STACK_SIZE>;
var<private> spilled_count: u32;

fn clear_stack() {
    held = 0u;
    spilled_count = 0u;
}

fn spill_if_over(most: u32) {
    if held > most {
        spilled[spilled_count] = word_of(next_four, most);
        spilled_count++;
    }
}

// Makes room for three pushes. A loop would count against the limit of an old lavapipe, at every node.
fn reserve_stack() {
    if held > 5u {
        spill_if_over(7u);
        spill_if_over(6u);
        spill_if_over(5u);
        held = 5u;
    }
}

fn push_if(node_ref: u32, wanted: bool) {
    next_four = select(next_four, vec4u(top_four.w, next_four.xyz), wanted);
    top_four = select(top_four, vec4u(node_ref, top_four.xyz), wanted);
    held += u32(wanted);
}

// The result means nothing unless it is `wanted`.
fn pop_if(wanted: bool) -> u32 {
    if wanted & (held == 0u) {
        spilled_count--;
        top_four.x = spilled[spilled_count];
        held = 1u;
    }
    let top = top_four.x;
    top_four = select(top_four, vec4u(top_four.yzw, next_four.x), wanted);
    next_four = select(next_four, next_four.yzww, wanted);
    held -= u32(wanted);
    return top;
}

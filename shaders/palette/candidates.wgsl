// Fills a table of the four entries that are nearest to each colour. An invocation takes one colour.
// Its steps are square roots, which are finest among dark colours, where a backdrop has most entries.
#import palette/entries
#import shared/invocation

#binding var<storage, read_write> candidates: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let item = swizzled_workgroup(invocation) * WORKGROUP_SIZE + invocation.index;
    if item >= CANDIDATE_STEPS * CANDIDATE_STEPS * CANDIDATE_STEPS {
        return;
    }
    let steps = vec3u(item) / vec3u(1u, CANDIDATE_STEPS, CANDIDATE_STEPS * CANDIDATE_STEPS) % CANDIDATE_STEPS;
    let root = vec3f(steps) / f32(CANDIDATE_STEPS - 1u);
    candidates[item] = dot(nearest_four(root * root, params.color_count), vec4u(1u, 1u << 8u, 1u << 16u, 1u << 24u));
}

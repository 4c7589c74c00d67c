// A palette for sixels, chosen by k-means over samples of the picture.
//
// In each round, `assign` gives every sample to its nearest entry, and `update` puts a free entry at the worst sample of each of
// the worst clusters. In a new palette, entries also move to the means of their samples. In motion they never do, and one is
// given up only once it has long had none, so a pixel whose colour stays keeps its index.
#import shared/bits

#binding var<uniform> params: PaletteParams;
// sRGB in the low bytes. The top one counts the rounds for which it has had no sample.
#binding var<storage, read_write> entries: array<u32, PALETTE_SIZE>;

struct PaletteParams {
    picture_size: vec2u,
    // The first so many entries never change.
    fixed_count: u32,
    color_count: u32,
    round: u32,
    may_move: u32,
}

const PALETTE_SIZE = 256u;
const FREE_ENTRY = 0xff000000u;
const PALETTE_SAMPLES_ACROSS = 96u;
// For each entry: its samples' red, green and blue, their count and their errors; and the worst one's error over its colour.
const CLUSTER_WORDS = 6u;
// Along each side of the table of the entries that are nearest to a colour.
const CANDIDATE_STEPS = 24u;

// The eye is most sensitive to green.
const CHANNEL_WEIGHTS = vec3f(0.8, 1.0, 0.6);

fn entry_color(entry: u32) -> vec3f {
    return unpack_bytes(entry).rgb;
}

fn color_error(a: vec3f, b: vec3f) -> f32 {
    let difference = (a - b) * CHANNEL_WEIGHTS;
    return dot(difference, difference);
}

// The error of an entry for a colour, with its index in the low byte, so that the least key is the nearest entry's.
fn entry_key(index: u32, color: vec3f) -> u32 {
    let entry = entries[index];
    return (select(bitcast<u32>(color_error(entry_color(entry), color)), 0x7f000000u, entry >= FREE_ENTRY) & ~0xffu) | index;
}

// Of the first so many entries, by an insertion sort. Where there are fewer than four, the first stands for the rest.
fn nearest_four(color: vec3f, count: u32) -> vec4u {
    var nearest = vec4u(0x7e000000u);
    for (var index = 0u; index < count; index++) {
        nearest = min(nearest, max(vec4u(0u, nearest.xyz), vec4u(entry_key(index, color))));
    }
    return nearest & vec4u(0xffu);
}

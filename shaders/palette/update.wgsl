// Ends a round: moves or ages each entry, splits the worst clusters, and empties them all. One workgroup does it.
#import palette/entries
#import shared/invocation

#binding var<storage, read_write> clusters: array<u32>;

// In steps of 255. A sixel's colours are whole percentages, so a smaller error cannot be mended.
const LEAST_ERROR = 3u;
const MOST_IDLE_ROUNDS = 60u;

// Of each cluster that is to be split: its error over its index, and its worst colour.
var<workgroup> priorities: array<u32, PALETTE_SIZE>;
var<workgroup> seeds: array<u32, PALETTE_SIZE>;
var<workgroup> is_free: array<u32, PALETTE_SIZE>;

fn in_percentages(color: vec3f) -> u32 {
    return pack_bytes(vec4f(round(color * 100.0) / 100.0, 0.0));
}

fn update_entry(index: u32) {
    let first = index * CLUSTER_WORDS;
    let count = clusters[first + 3u];
    var entry = entries[index];
    if index >= params.fixed_count && entry < FREE_ENTRY {
        let mean = vec3f(vec3u(clusters[first], clusters[first + 1u], clusters[first + 2u])) / f32(max(count, 1u)) / 255.0;
        let used = select(entry & ~FREE_ENTRY, in_percentages(mean), params.may_move != 0u);
        entry = select(entry + (1u << 24u), used, count > 0u);
        // The first is never given up, so that a sample always has an entry.
        entry = select(entry, select(FREE_ENTRY, entry & ~FREE_ENTRY, index == 0u), entry >> 24u > MOST_IDLE_ROUNDS);
        entries[index] = entry;
    }
    let worst = clusters[first + 5u];
    // In motion, only an error that would show is worth a change.
    let is_poor = worst >> 24u >= select(3u * LEAST_ERROR, LEAST_ERROR, params.may_move != 0u);
    priorities[index] = select(0u, (min(clusters[first + 4u], 0xffffffu) << 8u) | index, is_poor);
    seeds[index] = in_percentages(entry_color(worst));
    is_free[index] = u32(entry >= FREE_ENTRY);
    for (var word = first; word < first + CLUSTER_WORDS; word++) {
        clusters[word] = 0u;
    }
}

// The nth worst cluster takes the nth free entry. Only the worst few split in a round, so the rest wait their turn.
fn split(index: u32) {
    var rank = 0u;
    for (var other = 0u; other < params.color_count; other++) {
        rank += u32(priorities[other] > priorities[index]);
    }
    var free_before = 0u;
    for (var other = 0u; other < params.color_count; other++) {
        if is_free[other] != 0u && free_before == rank && rank <= params.color_count / 10u {
            entries[other] = seeds[index];
        }
        free_before += is_free[other];
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    for (var index = invocation.index; index < params.color_count; index += WORKGROUP_SIZE) {
        update_entry(index);
    }
    storageBarrier();
    workgroupBarrier();
    for (var index = invocation.index; index < params.color_count; index += WORKGROUP_SIZE) {
        if priorities[index] != 0u {
            split(index);
        }
    }
}

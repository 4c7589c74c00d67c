// How long each cell's pixels have stayed the same.

// A bitfield for each cell: a hash of its pixels, over three bits of age.
#binding var<storage, read_write> history: array<u32>;

const AGE_BITS = 7u;

// The age counts the frames for which the pixels have been the same. At RESTED, the cell is made as good as in a still.
// Then it is SETTLED, and costs nothing.
const RESTED = 3u;
const SETTLED = 4u;

fn age_of(entry: u32) -> u32 {
    return entry & AGE_BITS;
}

fn with_age(entry: u32, age: u32) -> u32 {
    return (entry & ~AGE_BITS) | age;
}

fn has_hash(entry: u32, hash: u32) -> bool {
    return (entry ^ hash) <= AGE_BITS;
}

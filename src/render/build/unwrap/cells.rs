//! The hash table of a lightmap's cells, as `layout.wgsl` reads it.

use crate::render::shader::records::Texel;

pub(crate) struct CellTable {
    pub entries: Vec<Texel>,
    pub hash_shift: u32,
}

impl CellTable {
    /// A cell is wherever there are texels at all four corners. `keys` are theirs, in rising order.
    pub fn new(keys: &[u64]) -> Self {
        // Threads wait for the longest search among them, so the table is at most a third full.
        let length = (3 * keys.len()).next_power_of_two().max(2);
        let (mut entries, hash_shift) = (vec![Texel::default(); length + 1], 32 - length.ilog2());
        let starts_pair = |index: usize, key: u64| keys.get(index..index + 2) == Some(&[key, key + 1]);
        let mut next_row = 0;
        for (index, &key) in keys.iter().enumerate() {
            let above = key + (1 << 16);
            next_row += keys[next_row..].iter().take_while(|&&other| other < above).count();
            if starts_pair(index, key) && starts_pair(next_row, above) {
                let [low, high] = [key as u32, (key >> 32) as u32];
                let mixed = low.wrapping_mul(0x9e37_79b1).wrapping_add(high.wrapping_mul(0x85eb_ca6b));
                let home = ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> hash_shift) as usize;
                let slot = home + entries[home..].iter().take_while(|entry| entry[1] != 0).count();
                entries[slot] = [low, high, index as u32, next_row as u32];
                // A search never wraps round.
                entries.resize(entries.len().max(slot + 2), Texel::default());
            }
        }
        Self { entries, hash_shift }
    }
}

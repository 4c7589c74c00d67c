//! SplitMix64. It is written out because a recording needs the same numbers in every release, and a save needs its state.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Random(pub u64);

impl Random {
    /// From 0 up to 1.
    pub fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) >> 11) as f64 / (1_u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_first_number_from_zero_is_the_published_one() {
        assert_eq!(super::Random(0).next(), (0xe220_a839_7b1d_cdaf_u64 >> 11) as f64 / 2_f64.powi(53));
    }
}

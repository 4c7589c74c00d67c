use std::fmt;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3};

/// The light on what stands still in a scene, with probes for what moves. Clones are cheap.
///
/// [`Renderer::bake`](crate::Renderer::bake) makes one, and [`Environment::lightmap`](super::Environment::lightmap) uses it.
#[derive(Clone)]
pub struct Lightmap(pub(crate) Arc<LightmapData>);

/// Bounced light changes slowly from place to place, and shadows do not, so it has two resolutions.
pub(crate) struct LightmapData {
    pub coarse: Texels,
    pub fine: Texels,
}

/// Where texels and probes can be. `shaders/lightmap/layout.wgsl` describes it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Lattice {
    pub origin: Vec3,
    pub spacing: f32,
    pub probe_origin: Vec3,
    pub probe_spacing: f32,
    pub probe_counts: UVec3,
}

impl Lattice {
    /// Each probe has one for each side.
    pub fn probe_texels(&self) -> usize {
        6 * self.probe_counts.element_product() as usize
    }

    fn is_valid(&self) -> bool {
        let has_probes =
            self.probe_counts.min_element() >= 2 && self.probe_counts.max_element() <= Lightmap::MAX_PROBES_A_SIDE;
        let is_spaced = [self.spacing, self.probe_spacing].iter().all(|spacing| spacing.is_normal() && *spacing > 0.0);
        has_probes && is_spaced && self.origin.is_finite() && self.probe_origin.is_finite()
    }
}

pub(crate) struct Texels {
    pub lattice: Lattice,
    /// Of the surfaces' texels, in rising order. From the low end, 16 bits each: column, row, layer and side.
    pub keys: Vec<u64>,
    /// One for each key, and then those of the probes.
    pub values: Vec<[u32; 4]>,
}

impl Lightmap {
    /// The most texels at each resolution, with those of the probes.
    pub(crate) const MAX_TEXELS: usize = 4_000_000;
    pub(crate) const MAX_PROBES_A_SIDE: u32 = 256;

    /// For each resolution, in little-endian words: the lattice, the number of keys, each key less the one before,
    /// and then the first word of every value, the second, the third and the fourth. That order compresses best.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut words = Vec::new();
        for Texels { lattice, keys, values } in [&self.0.coarse, &self.0.fine] {
            words.extend(bytemuck::cast::<_, [u32; 11]>(*lattice));
            words.push(keys.len() as u32);
            let steps = keys.iter().zip([0].iter().chain(keys)).map(|(key, last)| key - last);
            words.extend(steps.flat_map(|step| [step as u32, (step >> 32) as u32]));
            words.extend((0..4).flat_map(|word| values.iter().map(move |value| value[word])));
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// None unless they are whole and valid.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (words, odd) = bytes.as_chunks();
        let words: Vec<_> = words.iter().copied().map(u32::from_le_bytes).collect();
        let mut rest = &words[..];
        let data = LightmapData { coarse: Texels::read(&mut rest)?, fine: Texels::read(&mut rest)? };
        (rest.is_empty() && odd.is_empty()).then(|| Self(Arc::new(data)))
    }
}

impl Texels {
    fn read(words: &mut &[u32]) -> Option<Self> {
        let lattice = Some(bytemuck::cast_slice::<_, Lattice>(words.split_off(..11)?)[0]).filter(Lattice::is_valid)?;
        let key_count = *words.split_off_first()? as usize;
        let count = key_count.checked_add(lattice.probe_texels()).filter(|&count| count <= Lightmap::MAX_TEXELS)?;
        let mut key = 0_u64;
        let add = |&[low, high]: &[u32; 2]| {
            key = key.checked_add(u64::from(low) | u64::from(high) << 32).filter(|&next| next > key)?;
            matches!(key >> 48, 1..=6 | 9..=14).then_some(key)
        };
        let keys = words.split_off(..2 * key_count)?.as_chunks().0.iter().map(add).collect::<Option<_>>()?;
        let planes = words.split_off(..4 * count)?;
        let values = (0..count).map(|index| [0, 1, 2, 3].map(|word| planes[word * count + index])).collect();
        Some(Self { lattice, keys, values })
    }
}

impl fmt::Debug for Lightmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lightmap({} and {} texels)", self.0.coarse.values.len(), self.0.fine.values.len())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn small() -> Lightmap {
        let lattice = Lattice {
            origin: Vec3::X,
            spacing: 0.5,
            probe_origin: Vec3::Y,
            probe_spacing: 2.0,
            probe_counts: UVec3::splat(2),
        };
        let texels =
            || Texels { lattice, keys: vec![1 << 48, 6 << 48 | 5], values: (0..50).map(|n| [n, 1, 2, !n]).collect() };
        Lightmap(Arc::new(LightmapData { coarse: texels(), fine: texels() }))
    }

    #[test]
    fn bytes_read_back_whole_and_not_when_cut_short() {
        let bytes = small().to_bytes();
        let read = Lightmap::from_bytes(&bytes).unwrap();
        assert_eq!((&read.0.fine.keys, &read.0.fine.values), (&small().0.fine.keys, &small().0.fine.values));
        assert!((0..bytes.len()).all(|length| Lightmap::from_bytes(&bytes[..length]).is_none()));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn whatever_is_read_of_a_changed_head_is_what_was_there(place in 0..64_usize, byte: u8) {
            let mut bytes = small().to_bytes();
            bytes[place] = byte;
            prop_assert!(Lightmap::from_bytes(&bytes).is_none_or(|read| read.to_bytes() == bytes));
        }
    }
}

//! Band-limited waveforms: a table for each octave, with only the harmonics that the sample rate can carry.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

const LENGTH: usize = 2048;
/// Table `n` has the harmonics up to `2^n`.
const OCTAVES: usize = 9;

pub(super) static SINE: LazyLock<Wavetable> = LazyLock::new(|| Wavetable::new(|n| if n == 1 { 1.0 } else { 0.0 }));
/// It falls from 1 to -1.
pub(super) static SAW: LazyLock<Wavetable> = LazyLock::new(|| Wavetable::new(|n| 2.0 / (PI * n as f32)));
pub(super) static TRIANGLE: LazyLock<Wavetable> =
    LazyLock::new(|| Wavetable::new(|n| [0.0, 8.0, 0.0, -8.0][n % 4] / (PI * n as f32).powi(2)));

pub(super) struct Wavetable(Vec<Vec<f32>>);

impl Wavetable {
    /// From a Fourier sine series.
    fn new(amplitude: impl Fn(usize) -> f32) -> Self {
        let sine: Vec<_> = (0..LENGTH).map(|index| (TAU * index as f32 / LENGTH as f32).sin()).collect();
        let (mut tables, mut sum) = (Vec::new(), vec![0.0; LENGTH]);
        for harmonic in 1..=1_usize << (OCTAVES - 1) {
            let amplitude = amplitude(harmonic);
            if amplitude != 0.0 {
                for (index, sample) in sum.iter_mut().enumerate() {
                    *sample += amplitude * sine[index * harmonic % LENGTH];
                }
            }
            if harmonic.is_power_of_two() {
                tables.push(sum.clone());
            }
        }
        Self(tables)
    }

    /// `phase` is in periods, and `step` is how far it goes from one sample to the next.
    pub fn sample(&self, phase: f32, step: f32) -> f32 {
        let Some(octave) = ((0.5 / step) as u32).checked_ilog2() else { return 0.0 };
        let (table, position) = (&self.0[(octave as usize).min(OCTAVES - 1)], phase * LENGTH as f32);
        let index = position as usize;
        let (this, next) = (table[index % LENGTH], table[(index + 1) % LENGTH]);
        this + (next - this) * (position - index as f32)
    }
}

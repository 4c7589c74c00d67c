//! Notes to samples, as they are needed, so that a tune takes no memory and no time to load.

use std::f32::consts::SQRT_2;
use std::sync::Arc;

use super::wavetable::{SAW, SINE, TRIANGLE};
use crate::level::sound::{Voice, Wave};

/// The RMS of every waveform. Three voices at once stay under full scale.
const LEVEL: f32 = 0.18;
const SQRT_3: f32 = 1.732_050_8;
const VIBRATO_HERTZ: f32 = 6.0;
/// The random values in each period of a note of noise, so that low notes rumble and high ones hiss.
const NOISE_RATE: f32 = 16.0;

pub(super) struct Synth {
    voices: Arc<[Voice]>,
    oscillators: Vec<Oscillator>,
    seconds: f64,
}

impl Synth {
    pub fn new(voices: &Arc<[Voice]>) -> Self {
        let oscillator = |index| Oscillator { seed: 0x9e37_79b9 + index as u32, ..Oscillator::default() };
        Self {
            voices: voices.clone(),
            oscillators: (0..voices.len()).map(oscillator).collect(),
            seconds: voices.iter().map(Voice::seconds).fold(0.0, f64::max),
        }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The sample at a `time` within the tune, which is `step` after that of the last.
    pub fn sample(&mut self, time: f64, step: f32) -> f32 {
        let voices = self.voices.iter().zip(&mut self.oscillators);
        voices.map(|(voice, oscillator)| oscillator.sample(voice, time, self.seconds, step)).sum()
    }
}

/// How far one voice has got.
#[derive(Default)]
struct Oscillator {
    /// How many notes have begun, with repeats.
    begun: usize,
    /// The beats at which the last of them starts and ends.
    start: u64,
    end: u64,
    /// Its frequency, unless it is a rest.
    hertz: Option<f32>,
    phase: f32,
    seed: u32,
    /// The random values that noise is between.
    noise: [f32; 2],
}

impl Oscillator {
    fn sample(&mut self, voice: &Voice, time: f64, tune_seconds: f64, step: f32) -> f32 {
        self.seek(voice, time / voice.beat);
        let Some(hertz) = self.hertz else { return 0.0 };
        let (start, end) = (self.start as f64 * voice.beat, (self.end as f64 * voice.beat).min(tune_seconds));
        let (age, length) = ((time - start) as f32, (end - start) as f32);
        if length <= 0.0 {
            return 0.0;
        }

        let mut semitones = voice.slide * age / length;
        if voice.vibrato > 0.0 {
            semitones += voice.vibrato * SINE.sample(age * VIBRATO_HERTZ, 0.25);
        }
        let periods = step * if semitones == 0.0 { hertz } else { hertz * (semitones / 12.0).exp2() };
        LEVEL * voice.volume * envelope(voice, age, length) * self.advance(voice, periods)
    }

    /// Finds the note that sounds at a beat.
    fn seek(&mut self, voice: &Voice, beat: f64) {
        if beat < self.start as f64 {
            (self.begun, self.end) = (0, 0);
        }
        while beat >= self.end as f64 {
            if self.begun == voice.notes.len() && !voice.repeats {
                (self.start, self.end, self.hertz) = (self.end, u64::MAX, None);
                return;
            }
            let note = voice.notes[self.begun % voice.notes.len()];
            (self.begun, self.start, self.end) = (self.begun + 1, self.end, self.end + u64::from(note.beats));
            self.hertz = note.key.map(|key| 440.0 * ((f32::from(key) - 69.0) / 12.0).exp2());
        }
    }

    /// Gives the waveform with an RMS of 1, and moves on by so many periods.
    fn advance(&mut self, voice: &Voice, periods: f32) -> f32 {
        let (phase, duty) = (self.phase, voice.duty);
        let step = if voice.wave == Wave::Noise { (periods * NOISE_RATE).min(1.0) } else { periods };
        let value = match voice.wave {
            Wave::Sine => SQRT_2 * SINE.sample(phase, step),
            Wave::Triangle => SQRT_3 * TRIANGLE.sample(phase, step),
            Wave::Saw => SQRT_3 * SAW.sample(phase, step),
            // Two saws differ by a pulse, which has no DC offset.
            Wave::Square => {
                (SAW.sample(phase, step) - SAW.sample(phase + 1.0 - duty, step)) / (4.0 * duty * (1.0 - duty)).sqrt()
            }
            Wave::Noise => SQRT_2 * 1.5 * (self.noise[0] + (self.noise[1] - self.noise[0]) * phase),
        };
        self.phase += step;
        if self.phase >= 1.0 {
            self.phase = self.phase.fract();
            self.noise = [self.noise[1], self.random()];
        }
        value
    }

    /// From -1 to 1, by xorshift.
    fn random(&mut self) -> f32 {
        self.seed ^= self.seed << 13;
        self.seed ^= self.seed >> 17;
        self.seed ^= self.seed << 5;
        self.seed.cast_signed() as f32 / i32::MAX as f32
    }
}

/// It is 0 at both ends of a note, so nothing clicks, not even where a tune loops.
fn envelope(voice: &Voice, age: f32, length: f32) -> f32 {
    // Ramps that are too long for the note share it.
    let squeeze = (length / (voice.attack + voice.release)).min(1.0);
    let (attack, release) = (voice.attack * squeeze, voice.release * squeeze);
    let decay = voice.decay.map_or(1.0, |decay| (1.0 - (age - attack) / decay).clamp(0.0, 1.0));
    (age / attack).min((length - age) / release).clamp(0.0, 1.0) * decay * decay
}

//! Sounds as data: decoded files, and notes.

#![cfg_attr(not(feature = "audio"), allow(dead_code, reason = "only the mixer plays them"))]

use std::sync::Arc;

/// A recording or a tune, as a level defines it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sound {
    pub source: SoundSource,
    pub volume: f32,
    /// In metres. From this far it is not heard.
    pub range: f32,
}

impl Sound {
    pub const USUAL_RANGE: i32 = 40;
    pub const LONGEST_SECONDS: f64 = 600.0;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SoundSource {
    File(Arc<Pcm>),
    Notes(Arc<[Voice]>),
}

/// A decoded file.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Pcm {
    /// Frames a second.
    pub rate: u32,
    /// 1 or 2.
    pub channels: usize,
    /// Interleaved.
    pub samples: Vec<i16>,
}

/// One line of a tune: notes that follow each other, and how each is shaped. Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Voice {
    pub notes: Vec<Note>,
    /// The length of a beat.
    pub beat: f64,
    /// Whether it starts again until the longest voice ends.
    pub repeats: bool,
    pub wave: Wave,
    /// The share of a square wave's period that is high.
    pub duty: f32,
    pub volume: f32,
    pub attack: f32,
    pub decay: Option<f32>,
    pub release: f32,
    /// In semitones, over each note.
    pub slide: f32,
    /// In semitones, each way.
    pub vibrato: f32,
}

impl Voice {
    pub fn seconds(&self) -> f64 {
        self.notes.iter().map(|note| f64::from(note.beats)).sum::<f64>() * self.beat
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    /// As MIDI counts, with 69 for the A of 440 Hz. A rest has none.
    pub key: Option<u8>,
    pub beats: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wave {
    Square,
    Triangle,
    Saw,
    Sine,
    Noise,
}

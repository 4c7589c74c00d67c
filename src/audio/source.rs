//! A level's sound, as kira plays one.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kira::info::Info;
use kira::sound::SoundData;
use kira::{Frame, interpolate_frame};

use super::synth::Synth;
use crate::level::sound::{Pcm, SoundSource};

enum Signal {
    File(Arc<Pcm>),
    Notes(Synth),
}

pub(super) struct Source {
    signal: Signal,
    /// These are in the sound's own seconds.
    time: f64,
    length: f64,
    speed: f64,
    loops: bool,
    has_ended: Arc<AtomicBool>,
}

impl Source {
    pub fn new(source: &SoundSource, speed: f32) -> Self {
        let signal = match source {
            SoundSource::File(pcm) => Signal::File(pcm.clone()),
            SoundSource::Notes(voices) => Signal::Notes(Synth::new(voices)),
        };
        let length = match &signal {
            Signal::File(pcm) => (pcm.samples.len() / pcm.channels) as f64 / f64::from(pcm.rate),
            Signal::Notes(synth) => synth.seconds(),
        };
        Self { signal, time: 0.0, length, speed: speed.into(), loops: false, has_ended: Arc::default() }
    }

    /// Loops it, as if it had been playing for so many `seconds`.
    pub fn looping(self, seconds: f64) -> Self {
        Self { loops: true, time: seconds % self.length, ..self }
    }
}

impl kira::sound::Sound for Source {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        let step = dt * self.speed;
        for frame in out {
            *frame = match &mut self.signal {
                _ if self.time >= self.length => Frame::ZERO,
                Signal::File(pcm) => resample(pcm, self.time, self.loops),
                Signal::Notes(synth) => Frame::from_mono(synth.sample(self.time, step as f32)),
            };
            self.time += step;
            if self.loops && self.time >= self.length {
                self.time %= self.length;
            }
        }
        self.has_ended.store(self.time >= self.length, Ordering::Relaxed);
    }

    fn finished(&self) -> bool {
        self.time >= self.length
    }
}

impl SoundData for Source {
    type Error = Infallible;
    /// Whether it has ended.
    type Handle = Arc<AtomicBool>;

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, Self::Handle), Infallible> {
        let handle = self.has_ended.clone();
        Ok((Box::new(self), handle))
    }
}

fn resample(pcm: &Pcm, time: f64, loops: bool) -> Frame {
    let (position, count) = (time * f64::from(pcm.rate), (pcm.samples.len() / pcm.channels) as isize);
    let at = |offset: isize| {
        let index = position as isize + offset;
        let first = match index {
            _ if (0..count).contains(&index) => index as usize * pcm.channels,
            _ if loops => index.rem_euclid(count) as usize * pcm.channels,
            _ => return Frame::ZERO,
        };
        Frame::new(pcm.samples[first].into(), pcm.samples[first + pcm.channels - 1].into()) / 32768.0
    };
    interpolate_frame(at(-1), at(0), at(1), at(2), position.fract() as f32)
}

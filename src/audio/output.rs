//! The mixer's far end, from which a device or a file takes samples.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};

/// Frames a second, unless a device asks for another rate.
pub(crate) const SAMPLE_RATE: u32 = 48_000;

pub(crate) struct Output(Renderer);

impl Output {
    /// Mixes the next frames, interleaved.
    pub fn fill(&mut self, samples: &mut [f32], channels: u16) {
        self.0.on_start_processing();
        self.0.process(samples, channels);
    }

    /// The next frames, as 16-bit little-endian stereo.
    pub fn take_pcm(&mut self, frames: usize) -> Vec<u8> {
        let mut samples = vec![0.0; 2 * frames];
        self.fill(&mut samples, 2);
        samples.into_iter().flat_map(|sample| ((sample * 32767.0).round() as i16).to_le_bytes()).collect()
    }

    #[cfg(not(target_os = "linux"))]
    pub fn set_sample_rate(&mut self, rate: u32) {
        self.0.on_change_sample_rate(rate);
    }
}

/// A backend that only hands over kira's renderer.
pub(super) struct Handover(pub Option<Output>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(Output(renderer));
        Ok(())
    }
}

//! Passes from one picture to another.

mod fader;
mod resampler;

pub(super) use fader::Fader;
pub(super) use resampler::Resampler;

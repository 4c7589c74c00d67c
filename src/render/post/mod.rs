//! Passes from one picture to another.

mod fader;
mod resampler;
mod upscaler;

pub(super) use fader::Fader;
pub(super) use resampler::Resampler;
pub(super) use upscaler::Upscaler;

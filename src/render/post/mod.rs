//! Passes from one picture to another.

mod backdrop;
mod fader;
mod inker;
#[cfg(feature = "terminal")]
mod palette;
mod resampler;
mod strokes;
mod upscaler;

pub(super) use backdrop::Backdrop;
pub(super) use fader::Fader;
pub(super) use inker::Inker;
#[cfg(feature = "terminal")]
pub(crate) use palette::{IndexedPicture, PaletteQuantizer};
pub(super) use resampler::Resampler;
pub(super) use strokes::StrokePainter;
pub(super) use upscaler::Upscaler;

//! Pictures in the terminal's own pixels, by kitty's protocol or as sixels.

mod format;
mod kitty;
#[cfg(feature = "cli")]
mod printing;
mod screen;
mod sixel;
#[cfg(test)]
mod tests;

pub use format::Graphics;
pub(crate) use format::{PixelFormat, Pixels, Protocol};
#[cfg(feature = "cli")]
pub(crate) use printing::print_pixels;
pub(super) use screen::PixelEncoder;

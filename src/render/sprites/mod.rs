//! Pixel art: sprites as primitives, drawn flat on a canvas or standing in the world as billboards.

mod billboards;
mod bins;
mod blitter;
mod primitives;

pub(super) use billboards::Billboards;
pub(super) use blitter::{Blitter, Layer};

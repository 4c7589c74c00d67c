//! Pixel art: sprites as primitives, drawn flat on a canvas or standing in the world as billboards.

mod atlas;
mod billboards;
mod bins;
mod blit;
mod blitter;
mod primitives;

pub(super) use billboards::Billboards;
pub(super) use blitter::{Blitter, Layer};

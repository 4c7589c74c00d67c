//! From pixels to character cells, and back.

mod atlas;
mod coverage;
mod glyph_table;
mod painter;
mod quantizer;
mod typeface;

#[cfg(feature = "window")]
pub(super) use atlas::Atlas;
pub(super) use painter::Painter;
#[cfg(feature = "window")]
pub(super) use quantizer::opaque_cells;
pub(super) use quantizer::{GridLayout, Quantizer};
pub(crate) use typeface::Typeface;

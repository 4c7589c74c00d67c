//! Where frames go, and where input comes from.

mod ansi;
mod cast;
mod file;
#[cfg(feature = "terminal")]
mod terminal;

pub use ansi::{Encoder, to_ansi};
pub use cast::Cast;
pub use file::{AtomicFile, write_png};
#[cfg(feature = "terminal")]
pub use terminal::{Terminal, detect_format};

//! Where frames go, and where input comes from.

mod ansi;
mod cast;
mod file;
#[cfg(any(feature = "terminal", feature = "window"))]
mod signals;
#[cfg(feature = "terminal")]
mod terminal;
#[cfg(feature = "window")]
mod window;

pub use ansi::{Encoder, to_ansi};
pub use cast::Cast;
pub use file::{AtomicFile, write_png};
#[cfg(feature = "terminal")]
pub use terminal::{Probe, Terminal, detect_format};
#[cfg(feature = "window")]
pub(crate) use {
    signals::{Signal, Signals},
    window::Window,
};

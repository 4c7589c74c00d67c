//! Where frames go, and where input comes from.

mod ansi;
mod cast;
mod file;
mod film;
mod markup;
#[cfg(any(feature = "terminal", feature = "window"))]
mod signals;
#[cfg(feature = "terminal")]
mod terminal;
#[cfg(feature = "ratatui")]
mod widget;
#[cfg(feature = "window")]
mod window;

pub use ansi::{Encoder, to_ansi};
pub use cast::Cast;
pub use file::{AtomicFile, write_png};
pub use film::Film;
pub use markup::{Html, Svg};
#[cfg(feature = "terminal")]
pub use terminal::{Probe, Terminal, detect_format};
#[cfg(feature = "ratatui")]
pub use widget::Viewport;
#[cfg(feature = "window")]
pub(crate) use {
    signals::{Signal, Signals},
    window::Window,
};

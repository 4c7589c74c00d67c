//! Where frames go, and where input comes from.
//!
//! [`to_ansi`] and [`Encoder`] turn grids into text for a terminal, and [`Cast`], [`Svg`] and [`Html`] into files.
//! [`write_png`], [`write_hdr`] and [`Film`] are for pictures. Write any of them through an [`AtomicFile`].

mod ansi;
mod cast;
mod file;
mod film;
mod markup;
#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
mod signals;
#[cfg(feature = "tabs")]
mod tabs;
#[cfg(feature = "terminal")]
mod terminal;
#[cfg(feature = "ratatui")]
mod widget;
#[cfg(feature = "window")]
mod window;

pub use ansi::{Encoder, to_ansi};
pub use cast::Cast;
pub use file::{AtomicFile, write_hdr, write_png};
pub use film::Film;
pub use markup::{Html, Svg};
#[cfg(feature = "tabs")]
pub use tabs::Wall;
#[cfg(feature = "terminal")]
pub use terminal::{Probe, Terminal, detect_format};
#[cfg(feature = "ratatui")]
pub use widget::Viewport;

#[cfg(feature = "cli")]
pub(crate) use film::ClearApng;
#[cfg(any(feature = "window", feature = "tabs"))]
pub(crate) use signals::Stop;
#[cfg(any(feature = "terminal", feature = "window", feature = "tabs"))]
pub(crate) use signals::{QUIT_REQUESTS, Signal, Signals, end_by};
#[cfg(feature = "tabs")]
pub(crate) use tabs::{CELL, FrameState, Measurement, PageMessage, Tabs, WallLayout};
#[cfg(feature = "terminal")]
pub(crate) use terminal::give_back_from_any_thread;
#[cfg(feature = "terminal")]
pub(crate) use terminal::{Graphics, PixelFormat, Pixels, Protocol};
#[cfg(feature = "ssh")]
pub(crate) use terminal::{RemoteTerminal, VARIABLES as TERMINAL_VARIABLES};
#[cfg(feature = "cli")]
pub(crate) use terminal::{Tmux, print_pixels};
#[cfg(feature = "window")]
pub(crate) use window::Window;

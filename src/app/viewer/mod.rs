//! The live view of a level. To the engine it is a game like any other.

mod controls;
mod overlay;
mod pointer;
mod state;

pub use self::state::{Printout, Viewer};

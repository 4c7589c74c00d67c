//! The live view of a level. To the engine it is a game like any other.

mod controls;
mod list;
mod overlay;
mod pointer;
mod printout;
mod state;

pub use self::printout::Printout;
pub use self::state::Viewer;

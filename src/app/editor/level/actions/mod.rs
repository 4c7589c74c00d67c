//! What the keys and the menus do to a level.

mod carving;
pub mod catalog;
mod clipboard;
mod flight;
mod kinds;
mod links;
pub mod materials;
mod reshaping;
mod sketching;

pub use self::carving::Kept;
pub use self::links::Link;

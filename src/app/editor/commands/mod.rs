//! What acts on the whole editor: the keys that ask a question or switch panels, and the answers.

mod art;
mod art_menus;
mod baking;
mod catalog;
mod level;
mod painting;
mod saving;
mod tools;
mod values;

pub use self::values::ask_for;

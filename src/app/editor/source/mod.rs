//! TOML text that is changed in place. An edit replaces the fewest bytes, so all else stays as it was written.

mod file_text;
mod key_path;
mod pieces;
mod splices;
mod text;
mod tree;
mod typing;
mod vocabulary;

pub use self::file_text::{Patch, Source};
pub use self::key_path::KeyPath;
pub use self::pieces::{Piece, THING_KINDS};
pub use self::text::Text;
pub use self::tree::{Node, NodeKind};
pub use self::typing::{plain, typed};
pub use self::vocabulary::Vocabulary;

/// `name`, or that with the least number after it that is free.
pub fn fresh_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
    names.find(|name| !is_taken(name)).expect("the numbers do not end")
}

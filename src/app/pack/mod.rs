//! A game as one file. `docs/packs.md` has the format.

mod archive;
mod gather;
mod making;
#[cfg(test)]
mod tests;

pub use self::archive::{FIRST_LEVEL, is_pack, open};
pub use self::gather::first_level;
pub use self::making::{make, make_program};

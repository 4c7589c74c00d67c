//! A game as one file. `docs/packs.md` has the format.

mod archive;
mod gather;
mod making;
#[cfg(test)]
mod tests;

pub(in crate::app) use self::archive::{Contents, MOST_BYTES, contents_of, fault_in_name, read_any, write};
pub use self::archive::{FIRST_LEVEL, is_pack, open};
pub(in crate::app) use self::gather::Gathered;
pub use self::gather::first_level;
pub use self::making::{make, make_program};

//! What entities see and hear, and how they find their way. `docs/paths.md` describes it for those who write scripts.

mod follow;
mod graph;
mod ground;
mod navigator;
mod obstacles;
mod search;
mod senses;
#[cfg(test)]
mod tests;

pub(crate) use self::navigator::{Navigator, Progress};
pub(crate) use self::senses::Target;

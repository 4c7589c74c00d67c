//! The stock first-person movement.

mod carrying;
mod command;
mod mover;
mod players;
mod portals;
mod pushing;
mod settings;
mod swimming;

pub use self::command::Command;
pub(super) use self::mover::GRAVITY;
#[cfg(feature = "cli")]
pub(super) use self::mover::TURNING;
pub use self::settings::Walker;

//! `glyphray host` and `glyphray join`.

mod download;
mod games;
mod host;
mod join;
mod package;
#[cfg(feature = "ssh")]
mod ssh;

pub use self::download::Download;
pub use self::host::{HostArguments, host};
pub use self::join::join;

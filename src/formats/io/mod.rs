//! What every format needs: files, text and pictures going in, and errors and warnings coming out.

pub(super) mod error;
pub(super) mod file_system;
pub(super) mod files;
pub(super) mod folders;
pub(super) mod font;
pub(super) mod gzip;
#[cfg(feature = "formats")]
mod ktx2;
pub(super) mod panics;
pub(super) mod path;
pub(super) mod picture;
mod radiance;
#[cfg(feature = "audio")]
mod sound;
pub(super) mod source;
pub(super) mod text;
pub(super) mod wad;
mod warnings;
#[cfg(feature = "formats")]
pub(super) mod zip;

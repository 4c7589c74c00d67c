//! Files to levels, one module a format.

mod error;
mod files;
mod gltf;
mod obj;
mod picture;
mod polygon;
mod toml;

use std::path::{Path, PathBuf};

pub use error::LoadError;

use self::files::Files;
use crate::level::Level;
use crate::scene::Picture;

/// A level, and what was noticed while it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The level.
    pub level: Level,
    /// Faults that were worked around, such as a missing texture. They hold no control characters.
    pub warnings: Vec<String>,
    /// Every file that was read or looked for. A change to any of them may change the level.
    pub files: Vec<PathBuf>,
}

/// Reads a TOML level, or an OBJ, glTF or GLB model, by its extension.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded, LoadError> {
    let path = path.as_ref();
    Files::load(|files| match extension(path).as_str() {
        "toml" => toml::read(&files.read_text(path)?, path, files),
        _ => read_model(path, files),
    })
}

/// Reads a TOML level from memory. Errors name `path`, and other files are looked for beside it.
pub fn parse_level(text: &str, path: impl AsRef<Path>) -> Result<Loaded, LoadError> {
    Files::load(|files| toml::read(text, path.as_ref(), files))
}

/// Reads a PNG, JPEG, BMP or TGA picture.
pub fn load_picture(path: impl AsRef<Path>) -> Result<Picture, LoadError> {
    Files::default().read_picture(path.as_ref())
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn read_model(path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    match extension(path).as_str() {
        "obj" => obj::read(&files.read_text(path)?, path, files),
        "gltf" | "glb" => gltf::read(&files.read(path)?, path, files),
        _ => {
            files.check(path)?;
            Err(LoadError::new(
                path,
                "not a kind of file that glyphray reads: models are .obj, .gltf or .glb, and levels .toml",
            ))
        }
    }
}

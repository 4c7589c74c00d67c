//! Files to levels, one module a format.

mod console;
mod dome;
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

/// A level as the text of another format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// What to write.
    pub text: String,
    /// What was left out or changed. They hold no control characters.
    pub warnings: Vec<String>,
}

/// Reads a TOML level, a console map, an OBJ, glTF or GLB model, or a picture, by its extension.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded, LoadError> {
    load_embedded(path, &[])
}

/// As [`load`], but the files whose paths are in `embedded` are read from there, so that a program can carry its levels.
///
/// ```
/// let files: [(&str, &[u8]); 2] = [
///     ("game/level.toml", b"format = 1\n[[model]]\nfile = 'sail.obj'"),
///     ("game/sail.obj", b"v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3"),
/// ];
/// assert_eq!(glyphray::load_embedded("game/level.toml", &files)?.level.triangle_count(), 1);
/// # Ok::<(), glyphray::LoadError>(())
/// ```
pub fn load_embedded(path: impl AsRef<Path>, embedded: &[(&str, &[u8])]) -> Result<Loaded, LoadError> {
    let path = path.as_ref();
    Files::holding(embedded).load(|files| match extension(path).as_str() {
        "toml" => toml::read(&files.read_text(path)?, path, files),
        "bsp" => console::read(path, files),
        kind if picture::EXTENSIONS.contains(&kind) => {
            let mut level = Level::new();
            level.frames = picture::decode_frames(&files.read(path)?).map_err(|cause| LoadError::new(path, cause))?;
            Ok(level)
        }
        _ => read_model(path, files),
    })
}

/// Reads a console map or a TOML level, and gives the text for a file at `to`. The extensions say which is which:
/// `.bsp` or `.toml`. A map may also be converted to a map, which brings it to the current layout.
pub fn convert(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<Converted, LoadError> {
    let (from, to, mut files) = (from.as_ref(), to.as_ref(), Files::default());
    let text = match [from, to].map(extension).each_ref().map(String::as_str) {
        ["bsp", "toml"] => console::map_to_level(from, to, &mut files)?,
        ["toml", "bsp"] => console::level_to_map(from, to, &mut files)?,
        ["bsp", "bsp"] => console::rewrite(from, &mut files)?,
        ["bsp", _] => return Err(LoadError::new(to, "a console map converts to a .toml level or to a .bsp map")),
        ["toml", _] => return Err(LoadError::new(to, "a level converts to a .bsp console map")),
        _ => return Err(LoadError::new(from, "only .bsp console maps and .toml levels convert")),
    };
    Ok(Converted { text, warnings: files.take_warnings() })
}

/// Reads a TOML level from memory. Errors name `path`, and other files are looked for beside it.
pub fn parse_level(text: &str, path: impl AsRef<Path>) -> Result<Loaded, LoadError> {
    Files::default().load(|files| toml::read(text, path.as_ref(), files))
}

/// Reads a PNG, JPEG, BMP, GIF, WebP or TGA picture, as its pixels are stored. [`load`] gives all the frames of one, upright.
pub fn load_picture(path: impl AsRef<Path>) -> Result<Picture, LoadError> {
    Files::default().read_picture(path.as_ref())
}

pub(crate) fn read_text(path: &Path) -> Result<String, LoadError> {
    Files::default().read_text(path)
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
                "not a kind of file that glyphray reads: models are .obj, .gltf or .glb, levels .toml, console maps .bsp, and pictures .png, .jpg, .gif, .webp, .bmp or .tga",
            ))
        }
    }
}

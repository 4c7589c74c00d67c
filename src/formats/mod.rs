//! Files to levels, one module a format.

mod console;
mod dome;
mod error;
mod faces;
mod files;
mod folders;
mod gltf;
mod kind;
mod loader;
mod obj;
mod picture;
mod ply;
mod points;
mod polygon;
mod positions;
mod quake;
mod smooth;
mod source;
mod stl;
mod text;
mod toml;
mod warnings;

use std::path::{Path, PathBuf};

pub use error::LoadError;
pub use loader::Loader;

use self::files::Files;
use self::kind::{Kind, extension};
use self::text::decode;
use crate::level::Level;
use crate::scene::Picture;

/// A level, and what was noticed while it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The level.
    pub level: Level,
    /// The first few faults that were worked around, such as a missing texture, and a count of the rest. They hold no
    /// control characters.
    pub warnings: Vec<String>,
    /// Every such fault, one to an item.
    pub all_warnings: Vec<String>,
    /// Every file that was read or looked for, and each texture that a model names. A change to any of them may change the level.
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
    /// Every file that was read or looked for.
    pub files: Vec<PathBuf>,
}

/// Reads a level (TOML, a Quake `.map` or a console map), a model (OBJ, glTF, GLB, STL or PLY) or a picture.
/// The content says which; only where it cannot does the extension. `path` may be a pipe.
///
/// ```
/// let loaded = glyphray::load("scenes/cornell.toml")?;
/// loaded.warnings.iter().for_each(|warning| eprintln!("{warning}"));
/// assert_eq!(loaded.level.lights().len(), 1);
/// # Ok::<(), glyphray::LoadError>(())
/// ```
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
    Files::holding(embedded).load(|files| {
        let bytes = files.read_input(path)?;
        read(Kind::of(&bytes, path)?, bytes, path, files)
    })
}

/// Reads a console map or a TOML level, and gives the text for a file at `to`. The extensions say which is which:
/// `.bsp` or `.toml`. From a map to a map brings it to the current layout, and to a level beside it, a level to plain UTF-8.
pub fn convert(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<Converted, LoadError> {
    let (from, to, mut files) = (from.as_ref(), to.as_ref(), Files::default());
    let text = match [from, to].map(extension).each_ref().map(String::as_str) {
        ["bsp", "toml"] => console::map_to_level(from, to, &mut files)?,
        ["toml", "bsp"] => console::level_to_map(from, to, &mut files)?,
        ["bsp", "bsp"] => console::rewrite(from, &mut files)?,
        ["toml", "toml"] if from.parent() == to.parent() => {
            let text = files.read_input_text(from)?;
            toml::check_size(&text, from)?;
            text
        }
        ["bsp", _] => return Err(LoadError::new(to, "a console map converts to a .toml level or to a .bsp map")),
        ["toml", _] => return Err(LoadError::new(to, "a level converts to a .bsp console map")),
        _ => return Err(LoadError::new(from, "only .bsp console maps and .toml levels convert")),
    };
    Ok(Converted { text, warnings: files.take_warnings().brief(), files: files.take_touched() })
}

/// Turns the text of a level into the console map for `path`. `map` is what that file holds, or nothing if it is new.
///
/// Of a map that the level was [converted](convert) from, the records that have not changed keep their text and their
/// order, unless it is in an older layout.
pub fn revise_map(map: &[u8], level: &str, path: impl AsRef<Path>) -> Result<Converted, LoadError> {
    console::revise(map, level, path.as_ref())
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
    Files::default().read_input_text(path)
}

fn read(kind: Kind, bytes: Vec<u8>, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    match kind {
        Kind::Level => toml::read(&decode(&bytes), path, files),
        Kind::ConsoleMap => console::read(&bytes, path, files),
        Kind::BrushMap => quake::read(&decode(&bytes), path, files),
        Kind::Obj => obj::read(bytes, path, files),
        Kind::Gltf => gltf::read(&bytes, path, files),
        Kind::Stl => stl::read(bytes, path, files),
        Kind::Ply => ply::read(bytes, path, files),
        Kind::Picture => {
            let mut level = Level::new();
            level.frames = picture::decode_frames(&bytes).map_err(|cause| LoadError::new(path, cause))?;
            Ok(level)
        }
    }
}

/// A file that a level places. It cannot be a level that places others, so nothing can come to hold itself.
fn read_model(path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let bytes = files.read(path)?;
    match Kind::of(&bytes, path)? {
        Kind::Level | Kind::ConsoleMap | Kind::Picture => {
            Err(LoadError::new(path, "this is not a model: those are OBJ, glTF, GLB, STL, PLY or Quake .map"))
        }
        kind => read(kind, bytes, path, files),
    }
}

//! Loads a file of any kind.

use std::path::{Path, PathBuf};

use super::io::error::LoadError;
use super::io::file_system::FileSystem;
use super::io::files::Files;
use super::io::picture;
use super::io::text::decode;
use super::kind::Kind;
use super::{console, model, quake, toml};
use crate::level::Level;
use crate::scene::{HdrPicture, Picture};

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

impl Loaded {
    /// Runs a reader, and adds to its outcome the files that it touched and its warnings.
    pub(super) fn by(
        files: &mut Files,
        read: impl FnOnce(&mut Files) -> Result<Level, LoadError>,
    ) -> Result<Self, LoadError> {
        let (level, touched, warnings) = (read(files), files.take_touched(), files.take_warnings());
        match level {
            Ok(level) => Ok(Self { level, warnings: warnings.brief(), all_warnings: warnings.all, files: touched }),
            Err(error) => Err(error.with_files(touched)),
        }
    }
}

/// Reads a level (TOML, a Quake `.map` or a console map), a model (glTF, GLB, FBX, OBJ, STL, PLY, 3MF or MagicaVoxel), a picture,
/// or a file in a [registered](super::register) format. The content says which; only where it cannot does the extension.
///
/// Any of them may be compressed by gzip, and a model may be in a ZIP archive. `path` may be a pipe.
///
/// ```
/// let loaded = glyphray::load("scenes/cornell.toml")?;
/// for warning in &loaded.warnings {
///     eprintln!("{warning}");
/// }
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
    Loaded::by(&mut Files::with_embedded(embedded), |files| {
        model::read_from_archive(path, files).unwrap_or_else(|| {
            let (kind, bytes) = Kind::of(files.read_input(path)?, path)?;
            read(kind, bytes, path, files)
        })
    })
}

/// Reads a TOML level from memory. Errors name `path`, and other files are looked for beside it.
pub fn parse_level(text: &str, path: impl AsRef<Path>) -> Result<Loaded, LoadError> {
    Loaded::by(&mut Files::default(), |files| toml::read(text, path.as_ref(), files))
}

/// Reads a PNG, JPEG, BMP, GIF, WebP or TGA picture, as its pixels are stored. [`load`] gives all the frames of one, upright.
pub fn load_picture(path: impl AsRef<Path>) -> Result<Picture, LoadError> {
    Files::default().read_picture(path.as_ref())
}

/// Reads a Radiance `.hdr` picture of up to 8192 x 4096 pixels, such as one for [`Sky::panorama`](crate::Sky::panorama).
pub fn load_hdr_picture(path: impl AsRef<Path>) -> Result<HdrPicture, LoadError> {
    users_files().read_hdr_picture(path.as_ref())
}

/// Whether a level could read the file: on the disk, or in the pack that is being played.
#[cfg(feature = "cli")]
pub(crate) fn check_file(path: &Path) -> Result<(), LoadError> {
    Files::default().check(path)
}

pub(crate) fn read_text(path: &Path) -> Result<String, LoadError> {
    users_files().read_input_text(path)
}

/// A file of the user's is never in a pack.
fn users_files() -> Files {
    let mut files = Files::default();
    files.folders.system = FileSystem::Disk;
    files
}

fn read(kind: Kind, bytes: Vec<u8>, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    match kind {
        Kind::Level => toml::read(&decode(&bytes), path, files),
        Kind::ConsoleMap => console::read(&bytes, path, files),
        Kind::BrushMap => quake::read(&decode(&bytes), path, files, Some(toml::read)),
        Kind::Picture => {
            let mut level = Level::new();
            level.frames = picture::decode_frames(&bytes).map_err(|cause| LoadError::new(path, cause))?;
            Ok(level)
        }
        model => model::read(model, bytes, path, files),
    }
}

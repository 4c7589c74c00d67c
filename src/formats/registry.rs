//! Formats that a program adds.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use super::io::error::LoadError;
use super::io::files::Files;
use super::io::folders::extension;
use crate::level::Level;
use crate::scene::Picture;

static FORMATS: RwLock<Vec<Arc<dyn Format>>> = RwLock::new(Vec::new());

/// A loader for a kind of file. [Register](register) it, and it works wherever a built-in model format does.
///
/// For an animated model, build the level with a [`RigBuilder`](crate::level::RigBuilder).
///
/// ```
/// use glyphray::formats::{self, Format, LoadContext};
/// use glyphray::glam::Vec3;
/// use glyphray::{Level, LoadError, Object, Shape};
///
/// /// Each byte is the height of a column.
/// struct Skyline;
///
/// impl Format for Skyline {
///     fn extensions(&self) -> &[&str] {
///         &["skyline"]
///     }
///
///     fn load(&self, bytes: &[u8], context: &mut LoadContext<'_>) -> Result<Level, LoadError> {
///         let mut level = Level::new();
///         for (x, &height) in bytes.iter().enumerate() {
///             if height == 0 {
///                 return Err(LoadError::new(context.path(), format!("byte {x}: a column has no height")));
///             }
///             let column = Object::new(Shape::Box).translated(Vec3::new(x as f32, 0.5, 0.0));
///             level.add_object(column.scaled(Vec3::new(1.0, height.into(), 1.0)), &[]);
///         }
///         Ok(level)
///     }
/// }
///
/// formats::register(Skyline);
/// let loaded = glyphray::load_embedded("town.skyline", &[("town.skyline", &[3, 9, 4])])?;
/// assert_eq!(loaded.level.objects().len(), 3);
/// # Ok::<(), LoadError>(())
/// ```
pub trait Format: Send + Sync + 'static {
    /// The extensions of its files, without the dot. Case does not matter.
    fn extensions(&self) -> &[&str];

    /// Whether these bytes, a whole file, are surely in this format, whatever the file is called.
    ///
    /// It is asked about every file that is loaded, so look only at a signature. By default, no file is.
    fn recognizes(&self, _bytes: &[u8]) -> bool {
        false
    }

    /// Makes a level of a file's bytes. Read any other file through the `context`, so that hot reload knows of it.
    fn load(&self, bytes: &[u8], context: &mut LoadContext<'_>) -> Result<Level, LoadError>;
}

/// Adds a format to all loading in this program, on every thread, from now on.
///
/// Registered formats are tried before the built-in ones: first by [content](Format::recognizes), then by extension.
/// Of two that claim a file, the later wins.
pub fn register(format: impl Format) {
    FORMATS.write().unwrap_or_else(PoisonError::into_inner).push(Arc::new(format));
}

/// A copy, so that the lock is not held while a format's own code runs.
fn all() -> Vec<Arc<dyn Format>> {
    FORMATS.read().unwrap_or_else(PoisonError::into_inner).clone()
}

pub(super) fn by_content(bytes: &[u8]) -> Option<Arc<dyn Format>> {
    all().into_iter().rfind(|format| format.recognizes(bytes))
}

pub(super) fn by_extension(path: &Path) -> Option<Arc<dyn Format>> {
    let wanted = extension(path);
    all().into_iter().rfind(|format| format.extensions().iter().any(|own| own.to_lowercase() == wanted))
}

pub(super) fn extensions() -> Vec<String> {
    all().iter().flat_map(|format| format.extensions()).map(|&extension| extension.to_owned()).collect()
}

/// What a [`Format`] has while it loads a file: the other files, and a place for warnings.
///
/// Every path that is read through it, or only tried, ends up in [`Loaded::files`](super::Loaded::files) or
/// [`LoadError::files`]. It also finds [embedded](super::load_embedded) files.
pub struct LoadContext<'a> {
    path: &'a Path,
    files: &'a mut Files,
}

impl<'a> LoadContext<'a> {
    pub(super) fn new(path: &'a Path, files: &'a mut Files) -> Self {
        Self { path, files }
    }

    /// The file that is being loaded.
    pub fn path(&self) -> &'a Path {
        self.path
    }

    /// The path of a file that this one calls `name`, counted from its folder.
    ///
    /// It is found in spite of backslashes or the wrong case, and by its name alone in `textures/` or `../textures/`.
    /// If it is nowhere, this is where it should be.
    pub fn locate(&mut self, name: &str) -> PathBuf {
        self.files.folders.locate(self.path, name)
    }

    /// Reads an ordinary file of up to 2 GiB. An empty one is an error.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, LoadError> {
        self.files.read(path)
    }

    /// Reads a PNG, JPEG, BMP, GIF, WebP or TGA picture. Each is decoded once, however often it is asked for.
    pub fn read_picture(&mut self, path: &Path) -> Result<Picture, LoadError> {
        self.files.read_picture(path)
    }

    /// Reports something that was worked around, such as a missing texture. The file's path goes before it.
    pub fn warn(&mut self, cause: impl Display) {
        self.files.warn(format_args!("{}: {cause}", self.path.display()));
    }
}

impl fmt::Debug for LoadContext<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadContext").field("path", &self.path).finish_non_exhaustive()
    }
}

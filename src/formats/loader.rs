use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fmt, fs};

use super::io::error::LoadError;
use super::io::files::{Cache, Files};
use super::load::Loaded;
use super::toml;

type Stamp = Option<(SystemTime, u64)>;

/// Reads one version of a level after another, as an editor does. The models and pictures that they name are read once,
/// and again only when one of the files changes, so a renderer keeps them too.
///
/// ```
/// let mut loader = glyphray::Loader::new();
/// for height in 0..3 {
///     let text = format!("format = 1\n[[model]]\nfile = 'boat.obj'\nat = [0, {height}, 0]");
///     let level = loader.parse_level(&text, "scenes/lighthouse/draft.toml")?.level;
/// }
/// # Ok::<(), glyphray::LoadError>(())
/// ```
#[derive(Default)]
pub struct Loader {
    cache: Cache,
    stamps: BTreeMap<PathBuf, Stamp>,
}

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|about| Ok((about.modified()?, about.len()))).ok()
}

impl Loader {
    /// One that has read nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`parse_level`](crate::parse_level). A file's own warnings come only when it is read, and the `files` are
    /// those of every version.
    pub fn parse_level(&mut self, text: &str, path: impl AsRef<Path>) -> Result<Loaded, LoadError> {
        self.forget_if_changed();
        let mut files = Files::with_cache(std::mem::take(&mut self.cache));
        let loaded = Loaded::by(&mut files, |files| toml::read(text, path.as_ref(), files));
        self.cache = files.cache;
        for file in loaded.as_ref().map_or_else(LoadError::files, |loaded| &loaded.files) {
            self.stamps.entry(file.clone()).or_insert_with(|| stamp(file));
        }
        let all = Vec::from_iter(self.stamps.keys().cloned());
        match loaded {
            Ok(loaded) => Ok(Loaded { files: all, ..loaded }),
            Err(error) => Err(error.with_files(all)),
        }
    }

    /// Returns whether a file has changed.
    pub(crate) fn forget_if_changed(&mut self) -> bool {
        let has_changed = self.stamps.iter().any(|(file, known)| stamp(file) != *known);
        if has_changed {
            *self = Self::new();
        }
        has_changed
    }

    /// Reads texts that each have only tables of objects, with the definitions of a level.
    #[cfg(feature = "cli")]
    pub(crate) fn parse_parts(
        &mut self,
        texts: &[String],
        whole: &crate::level::Level,
        path: &Path,
    ) -> Vec<Option<crate::level::Level>> {
        let mut files = Files::with_cache(std::mem::take(&mut self.cache));
        let parts = toml::read_parts(texts, whole, path, &mut files);
        for file in files.take_touched() {
            self.stamps.entry(file).or_insert_with_key(|file| stamp(file));
        }
        self.cache = files.cache;
        parts
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("files", &self.stamps.keys()).finish_non_exhaustive()
    }
}

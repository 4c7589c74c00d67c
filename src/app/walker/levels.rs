//! The levels of a hosted game, which the host and its guests know by their names in its pack.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::formats::name_within;
use crate::level::Level;
use crate::level::keys::quoted;

/// The host shares it with the guests in its process, so a level is read once.
pub struct Levels {
    root: PathBuf,
    last: Mutex<Option<(String, Level)>>,
}

impl Levels {
    /// `root` is where the pack is mounted.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), last: Mutex::default() }
    }

    pub(super) fn path_of(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(super) fn name_of(&self, path: &Path) -> Result<String, String> {
        name_within(&self.root, path).ok_or_else(|| format!("{} is outside the game", quoted(&path.to_string_lossy())))
    }

    pub(super) fn load(&self, name: &str) -> Result<Level, String> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, level)) = last.as_ref().filter(|(known, _)| known == name) {
            return Ok(level.clone());
        }
        let path = self.path_of(&self.name_of(&self.path_of(name))?);
        let level = crate::formats::load(path).map_err(|error| error.to_string())?.level;
        Ok(last.insert((name.to_owned(), level)).1.clone())
    }
}

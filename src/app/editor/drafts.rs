//! Unsaved work, kept in the data folder until it is saved or thrown away.
//!
//! Each editor of a file holds the lock of a numbered slot. A draft whose lock is free was left by one that ended badly.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::file::replace;

const FORMAT: u64 = 1;
const SLOTS: usize = 32;

#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    glyphray_draft: u64,
    /// What the file held when the work on it began.
    pub base: String,
    pub text: String,
}

pub struct Slot {
    path: PathBuf,
    _lock: fs::File,
}

/// The start of the names of a file's slots. It is the same by whatever path the file is named, and before it exists.
pub fn stem_for(file: &Path) -> Option<PathBuf> {
    let in_folder = || Some(file.with_file_name(".").canonicalize().ok()?.join(file.file_name()?));
    crate::app::data::path_for("drafts", &file.canonicalize().ok().or_else(in_folder)?)
}

impl Slot {
    /// With `wants_draft`, one that has a draft is preferred.
    pub fn claim(stem: &Path, wants_draft: bool) -> io::Result<Self> {
        fs::create_dir_all(stem.with_file_name(""))?;
        let paths = (0..SLOTS).map(|number| stem.with_added_extension(format!("{number}.json")));
        let (full, empty): (Vec<_>, Vec<_>) = paths.partition(|path| path.exists());
        for path in full.into_iter().filter(|_| wants_draft).chain(empty) {
            let lock = fs::File::create(path.with_extension("lock"))?;
            // Some file systems have no locks.
            if !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                return Ok(Self { path, _lock: lock });
            }
        }
        Err(io::Error::other("there are too many drafts of this file"))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The draft and its age, if there is one that this version can read.
    pub fn read(&self) -> Option<(Draft, Duration)> {
        let draft: Draft = serde_json::from_slice(&fs::read(&self.path).ok()?).ok()?;
        let written = fs::metadata(&self.path).and_then(|about| about.modified()).ok()?;
        (draft.glyphray_draft == FORMAT).then(|| (draft, SystemTime::now().duration_since(written).unwrap_or_default()))
    }

    pub fn write(&self, base: &str, text: &str) -> io::Result<()> {
        replace(
            &self.path,
            &serde_json::to_vec(&Draft { glyphray_draft: FORMAT, base: base.to_owned(), text: text.to_owned() })?,
        )
    }

    pub fn clear(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

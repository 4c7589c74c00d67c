//! The picture that `--hdri` names.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::app::sources::{Stamp, stamp};
use crate::formats::{LoadError, load_hdr_picture};
use crate::scene::{HdrPicture, Sky};

/// Clones share what has been read.
#[derive(Clone)]
pub struct Hdri {
    pub path: PathBuf,
    last: Arc<Mutex<Option<(Stamp, HdrPicture)>>>,
}

impl From<OsString> for Hdri {
    fn from(path: OsString) -> Self {
        Self { path: path.into(), last: Arc::default() }
    }
}

impl Hdri {
    /// Reads the file, unless it is as it was the last time.
    pub fn refresh(&self) -> Result<(), LoadError> {
        let (now, mut last) = (stamp(&self.path), self.last.lock().unwrap_or_else(PoisonError::into_inner));
        if last.as_ref().is_none_or(|(then, _)| *then != now) {
            *last = Some((now, load_hdr_picture(&self.path)?));
        }
        Ok(())
    }

    /// That of the last version that could be read.
    pub fn sky(&self) -> Option<Sky> {
        let last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        last.as_ref().map(|(_, picture)| Sky::panorama(picture.clone()))
    }
}

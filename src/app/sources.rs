//! The files that this run has read, so that it writes over none of them, and can tell when one changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

/// With no links in their paths. A game adds to them as it goes from level to level.
static SOURCES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub fn add(files: impl IntoIterator<Item: AsRef<Path>>) {
    let real: Vec<_> = files.into_iter().filter_map(|file| file.as_ref().canonicalize().ok()).collect();
    SOURCES.lock().expect("nothing panics with it").extend(real);
}

/// Refuses an output that is one of them, by whatever name.
pub fn protect(output: &Path) -> Result<(), String> {
    match output.canonicalize() {
        Ok(real) if real.is_file() && SOURCES.lock().expect("nothing panics with it").contains(&real) => {
            Err(format!("the output would replace the input's file {}: give it another name", output.display()))
        }
        _ => Ok(()),
    }
}

pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok()
}

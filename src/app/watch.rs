//! Reloading a level when one of its files is saved.
//!
//! Looking at the files a few times a second works on every file system, over SSHFS too, and
//! however an editor saves.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use crate::app::options::Hdri;
use crate::app::sources::{Stamp, stamp};
use crate::formats::{LoadError, Loaded};

const INTERVAL: Duration = Duration::from_millis(100);

pub struct Reloads {
    receiver: Receiver<Result<Loaded, LoadError>>,
    /// The thread stops when this is dropped.
    _interest: Arc<()>,
}

impl Reloads {
    /// The newest version since the last call, if there is one.
    pub fn newest(&self) -> Option<Result<Loaded, LoadError>> {
        self.receiver.try_iter().last()
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    files.iter().map(|path| stamp(path)).collect()
}

/// Loads `input` again, on another thread, each time that the files it needs have changed and settled.
/// The `hdri` counts as one of them.
pub fn watch(input: PathBuf, mut files: Vec<PathBuf>, hdri: Option<Hdri>) -> Reloads {
    let of_flags = hdri.as_ref().map(|hdri| hdri.path.clone());
    files.extend(of_flags.clone());
    let (sender, receiver) = channel();
    let (mut loaded, interest) = (stamps(&files), Arc::new(()));
    let is_wanted = Arc::downgrade(&interest);
    thread::spawn(move || {
        let mut last = loaded.clone();
        while is_wanted.strong_count() > 0 {
            thread::sleep(INTERVAL);
            let before = std::mem::replace(&mut last, stamps(&files));
            if last == loaded || last != before {
                continue;
            }
            let result = crate::formats::load(&input);
            let mut needed = result.as_ref().map_or_else(LoadError::files, |loaded| &loaded.files).to_vec();
            needed.extend(of_flags.clone());
            let result = hdri.as_ref().map_or(Ok(()), Hdri::refresh).and(result);
            // Stamps from before the load, so that a save during it is not missed.
            let earlier = |path: &PathBuf| {
                files.iter().position(|known| known == path).map_or_else(|| stamp(path), |index| last[index])
            };
            (loaded, files) = (needed.iter().map(earlier).collect(), needed);
            if sender.send(result).is_err() {
                return;
            }
        }
    });
    Reloads { receiver, _interest: interest }
}

//! The files that are paged through, each read in the background.

use std::path::PathBuf;
use std::thread::JoinHandle;

use crate::app::{Result, loading};
use crate::formats::Loaded;

#[derive(Default)]
pub(super) struct List {
    pub paths: Vec<PathBuf>,
    /// That of the file which is shown, or is on its way.
    pub index: usize,
    /// With the index of its file. There is one at a time, so a key that is held down reads few.
    reading: Option<(usize, JoinHandle<Result<Loaded>>)>,
}

impl List {
    pub fn new(paths: &[PathBuf], index: usize) -> Self {
        Self { paths: paths.to_vec(), index, reading: None }
    }

    pub fn len(&self) -> usize {
        self.paths.len()
    }

    pub fn current(&self) -> Option<&PathBuf> {
        self.paths.get(self.index)
    }

    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    pub fn start_reading(&mut self) {
        let (index, path) = (self.index, self.paths[self.index].clone());
        self.reading.get_or_insert_with(|| (index, std::thread::spawn(move || loading::read(Some(&path)))));
    }

    /// The current file, once it has been read.
    pub fn take(&mut self, waits: bool) -> Option<Result<Loaded>> {
        let (index, thread) = self.reading.take_if(|(_, thread)| waits || thread.is_finished())?;
        let outcome = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        if index != self.index {
            self.start_reading();
        }
        (index == self.index).then_some(outcome)
    }
}

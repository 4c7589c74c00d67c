//! A live run's recording, kept where any thread can write it out.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{PlayError, PlayOptions};
use crate::engine::{Engine, Game, Recording};
use crate::output::AtomicFile;

/// It is empty if the run is not recorded, and once the file is written.
#[derive(Clone)]
pub(super) struct Recorder(Arc<Mutex<Option<PendingFile>>>);

struct PendingFile {
    path: PathBuf,
    file: AtomicFile,
    recording: Recording,
}

impl Recorder {
    /// Fails now if the file could not be written.
    pub fn new(options: &PlayOptions) -> Result<Self, PlayError> {
        let start = |path: &PathBuf| {
            let file = AtomicFile::create(path).map_err(|error| PlayError::Recording(path.clone(), error))?;
            let mut recording = Recording::default();
            recording.label.clone_from(&options.record_label);
            Ok::<_, PlayError>(PendingFile { path: path.clone(), file, recording })
        };
        Ok(Self(Arc::new(Mutex::new(options.record.as_ref().map(start).transpose()?))))
    }

    fn lock(&self) -> MutexGuard<'_, Option<PendingFile>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes what the engine has recorded since the last call.
    pub fn follow<G: Game>(&self, engine: &mut Engine<G>) {
        if let Some(PendingFile { recording, .. }) = &mut *self.lock() {
            engine.flush_recording(recording);
        }
    }

    /// Writes the file, unless the game never began.
    pub fn finish(&self) -> Result<(), PlayError> {
        // The lock is held throughout, so that no other thread ends the program halfway.
        let mut pending = self.lock();
        let Some(PendingFile { path, mut file, recording }) = pending.take() else { return Ok(()) };
        let write = || -> io::Result<()> {
            recording.write(&mut file)?;
            file.commit()
        };
        if recording.seconds() == 0.0 { Ok(()) } else { write().map_err(|error| PlayError::Recording(path, error)) }
    }
}

//! The file that is edited, and the draft that guards the changes which are not in it yet.

use std::path::{Path, PathBuf};

use super::drafts::Slot;
use super::file::File;

pub struct Storage {
    pub file: File,
    /// The start of the names of its drafts.
    pub stem: Option<PathBuf>,
    pub slot: Option<Slot>,
    /// The text that the slot accounts for. None while it holds another run's, and once the user has given up their changes.
    pub drafted: Option<String>,
    /// Whether the work began from an earlier version than the file now has.
    pub is_behind: bool,
    pub is_asking_to_quit: bool,
    pub steps: u32,
}

impl Storage {
    pub fn open(path: &Path, stem: Option<PathBuf>) -> Result<Self, String> {
        let (file, slot) = (File::open(path)?, stem.as_ref().and_then(|stem| Slot::claim(stem, true).ok()));
        Ok(Self { file, stem, slot, drafted: None, is_behind: false, is_asking_to_quit: false, steps: 0 })
    }

    /// After a question has been put off. If it was about a draft, that stays, and ours go to another slot.
    pub fn leave_draft(&mut self) {
        self.is_asking_to_quit = false;
        if self.drafted.is_none() {
            self.slot = None;
            self.slot = self.stem.as_ref().and_then(|stem| Slot::claim(stem, false).ok());
            self.drafted = Some(self.file.text.clone());
        }
    }

    /// Brings the draft up to date. There is none while there is nothing to save.
    pub fn keep_draft(&mut self, text: &str) -> Result<(), String> {
        let Some(drafted) = self.drafted.as_mut().filter(|drafted| *drafted != text) else { return Ok(()) };
        text.clone_into(drafted);
        let written = match &self.slot {
            Some(slot) if text == self.file.text => {
                slot.clear();
                Ok(())
            }
            // With a base that the file has never had, the next recovery is behind too.
            Some(slot) => {
                slot.write(if self.is_behind { "" } else { &self.file.text }, text).map_err(|error| error.to_string())
            }
            None if text == self.file.text => Ok(()),
            None => Err("there is no data folder to write in".to_owned()),
        };
        written.map_err(|cause| format!("no draft is being kept, so save often: {cause}"))
    }

    pub fn clear_draft(&self) {
        if let Some(slot) = &self.slot {
            slot.clear();
        }
    }

    pub fn note_saved(&mut self) {
        self.clear_draft();
        (self.drafted, self.is_behind) = (Some(self.file.text.clone()), false);
    }
}

//! Saving, quitting and recovering, and the questions that keep each from losing anything.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::drafts::Slot;
use super::file::{self, File};
use super::prompt::Prompt;
use super::source::fresh_name;
use super::{Editor, Next, Outcome};
use crate::app::widgets::Row;

/// Between looks at the file, and between drafts: half a second.
const STEPS_BETWEEN_ROUNDS: u32 = 30;

pub struct Keeper {
    pub file: File,
    stem: Option<PathBuf>,
    slot: Option<Slot>,
    /// The text that the slot accounts for. None while it holds another run's, and once the user has given up their changes.
    drafted: Option<String>,
    /// Whether the work began from an earlier version than the file now has.
    is_behind: bool,
    is_asking_to_quit: bool,
    steps: u32,
}

/// What the user has agreed to in this save.
#[derive(Clone, Copy, Default)]
pub struct Consent {
    overwrites: bool,
    loses: bool,
    quits: bool,
}

impl Keeper {
    pub fn open(path: &Path, stem: Option<PathBuf>) -> Result<Self, String> {
        let (file, slot) = (File::open(path)?, stem.as_ref().and_then(|stem| Slot::claim(stem, true).ok()));
        Ok(Self { file, stem, slot, drafted: None, is_behind: false, is_asking_to_quit: false, steps: 0 })
    }

    pub fn offer_draft(&mut self) -> Option<Prompt> {
        let found = self.slot.as_ref().and_then(Slot::read);
        let Some((draft, age)) = found.clone().filter(|(draft, _)| draft.text != self.file.text) else {
            self.slot.iter().filter(|_| found.is_some()).for_each(Slot::clear);
            self.leave_draft();
            return None;
        };
        let is_behind = draft.base != self.file.text;
        let since = if is_behind { " The file itself has changed since." } else { "" };
        let lead = format!(
            "The editor ended {} ago with changes to {} that were not saved.{since}",
            roughly(age),
            self.file.name()
        );
        let mut prompt = Prompt::question("Unsaved work", lead);
        prompt.add(Row::new("Recover them", ""), move |editor| {
            let kept = editor.keeper.slot.as_ref().map(|slot| slot.path().display().to_string()).unwrap_or_default();
            let recovered = editor.document.replace("recovery", draft.text.clone());
            recovered.map_err(|error| {
                editor.keeper.leave_draft();
                format!("{error}\nThe draft is still in {kept}")
            })?;
            (editor.keeper.drafted, editor.keeper.is_behind) = (Some(draft.text.clone()), is_behind);
            Ok(Next::Say("recovered; u goes back to the file as it is".to_owned()))
        });
        prompt.add(Row::new("Keep them for later", ""), |editor| Ok(editor.keeper.leave_draft()));
        prompt.add(Row::new("Discard them", ""), |editor| {
            editor.keeper.slot.iter().for_each(Slot::clear);
            Ok(editor.keeper.leave_draft())
        });
        Some(prompt)
    }

    /// After a question has been put off. If it was about a draft, that stays, and ours go to another slot.
    pub(super) fn leave_draft(&mut self) -> Next {
        self.is_asking_to_quit = false;
        if self.drafted.is_none() {
            self.slot = None;
            self.slot = self.stem.as_ref().and_then(|stem| Slot::claim(stem, false).ok());
            self.drafted = Some(self.file.text.clone());
        }
        Next::Nothing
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

    fn note_saved(&mut self) {
        self.slot.iter().for_each(Slot::clear);
        (self.drafted, self.is_behind) = (Some(self.file.text.clone()), false);
    }
}

fn roughly(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().map(|(seconds, unit)| (age.as_secs() / seconds, unit)).find(|&(count, _)| count > 0) {
        Some((count, unit)) => format!("{count} {unit}{}", if count == 1 { "" } else { "s" }),
        None => "a moment".to_owned(),
    }
}

impl Editor {
    pub(super) fn is_unsaved(&self) -> bool {
        self.document.source().text() != self.keeper.file.text
    }

    /// Each step's housekeeping: the draft, and a look at the file.
    pub(super) fn keep_up(&mut self, is_ending: bool) -> Option<Outcome> {
        self.keeper.steps += 1;
        if !is_ending && !self.keeper.steps.is_multiple_of(STEPS_BETWEEN_ROUNDS) {
            return None;
        }
        if let Err(error) = self.keeper.keep_draft(self.document.source().text()) {
            return Some(Err(error));
        }
        let is_idle = self.prompt.is_none() && self.trial.is_none();
        let file = &mut self.keeper.file;
        (is_idle && file.was_touched() && file.foreign_bytes().ok()?.is_some_and(|bytes| !bytes.is_empty())).then(
            || match self.is_unsaved() {
                true => Err("the file has changed on disk; saving will ask what to do".to_owned()),
                false => self.take_from_disk(),
            },
        )
    }

    fn take_from_disk(&mut self) -> Outcome {
        let file = File::open(&self.keeper.file.path)?;
        self.document.replace("reading the file again", file.text.clone())?;
        self.keeper.file = file;
        self.keeper.note_saved();
        Ok(Next::Say("the file changed on disk, and was read again; u goes back".to_owned()))
    }

    /// A second Ctrl-C does not wait for the answer. The draft has the changes.
    pub(super) fn ask_to_quit(&mut self) -> Outcome {
        if !self.is_unsaved() || self.prompt.is_some() && self.keeper.is_asking_to_quit {
            return Ok(Next::Quit);
        }
        self.keeper.is_asking_to_quit = true;
        let mut prompt =
            Prompt::question("Quit", format!("{} has changes that are not saved.", self.keeper.file.name()));
        prompt.add(Row::new("Save and quit", ""), |editor| editor.save(Consent { quits: true, ..Consent::default() }));
        prompt.add(Row::new("Discard them and quit", ""), |editor| {
            editor.keeper.slot.iter().for_each(Slot::clear);
            editor.keeper.drafted = None;
            Ok(Next::Quit)
        });
        prompt.add(Row::new("Go on editing", ""), |editor| Ok(editor.keeper.leave_draft()));
        prompt.ask()
    }

    pub(super) fn save(&mut self, consent: Consent) -> Outcome {
        self.try_to_save(consent).or_else(|cause| {
            let mut prompt =
                self.obstacle("Not saved", format!("could not be written, and is as it was: {cause}"), consent);
            prompt.add(Row::new("Try again", ""), move |editor| editor.save(consent));
            prompt.ask()
        })
    }

    fn try_to_save(&mut self, consent: Consent) -> Outcome {
        let (text, file) = (self.document.source().text(), &self.keeper.file);
        let foreign = file.foreign_bytes()?;
        if (foreign.is_some() || self.keeper.is_behind) && !consent.overwrites {
            let mut prompt =
                self.obstacle("Changed on disk", "has been changed by something else since this work began.", consent);
            prompt.add(Row::new("Replace it", "and keep a .bak of it"), move |editor| {
                editor.save(Consent { overwrites: true, ..consent })
            });
            prompt.add(Row::new("Open it instead", "u brings yours back"), Editor::take_from_disk);
            return prompt.ask();
        }
        let (bytes, losses) = file.encode(text)?;
        if !losses.is_empty() && !consent.loses {
            let lead =
                format!("would not be saved just as it is: {}. A .toml level holds everything.", losses.join("; "));
            let mut prompt = self.obstacle("A console map", lead, consent);
            prompt.add(Row::new("Save the map anyway", ""), move |editor| {
                editor.save(Consent { loses: true, ..consent })
            });
            return prompt.ask();
        }
        let (mut said, mut backup) = (format!("saved {}", file.name()), None);
        if consent.overwrites && file.path.exists() {
            let is_taken = |name: &str| file.path.with_file_name(name).symlink_metadata().is_ok();
            let name = fresh_name(&format!("{}.bak", file.name()), is_taken);
            said += &format!("; the other version is {name}");
            backup = Some(file.path.with_file_name(name));
        }
        let copied = backup.as_ref().map_or(Ok(0), |backup| std::fs::copy(&file.path, backup));
        let saved = copied.map_err(|error| error.to_string()).and_then(|_| self.keeper.file.write(text, bytes));
        if let (Err(_), Some(backup)) = (&saved, backup) {
            // The other version is still in its place.
            let _ = std::fs::remove_file(backup);
        }
        saved?;
        self.keeper.note_saved();
        // What is shown is then what was saved, and undo has the rest.
        if !losses.is_empty() && !consent.quits {
            self.take_from_disk()?;
        }
        Ok(if consent.quits { Next::Quit } else { Next::Say(said) })
    }

    /// A question whose first answer is always safe.
    fn obstacle(&self, title: &str, about_file: impl AsRef<str>, consent: Consent) -> Prompt {
        let mut prompt = Prompt::question(title, format!("{} {}", self.keeper.file.name(), about_file.as_ref()));
        prompt.add(Row::new("Save under another name", ""), move |editor| editor.ask_for_name(consent.quits));
        prompt
    }

    pub(super) fn ask_for_name(&self, quits: bool) -> Outcome {
        let path = &self.keeper.file.path;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = fresh_name(&stem, |stem| path.with_file_name(format!("{stem}.toml")).exists()) + ".toml";
        let hint = "A .toml level or a .bsp console map, from the same folder. In another, it will not find the models and pictures that it names.";
        let save = move |editor: &mut Editor, name: &str| {
            let path = editor.keeper.file.path.with_file_name(name.trim());
            file::check_name(&path)?;
            if path.exists() {
                return Err("there is such a file already".to_owned());
            }
            let keeper = &mut editor.keeper;
            let old = (std::mem::replace(&mut keeper.file, File::named(&path)), std::mem::take(&mut keeper.is_behind));
            let outcome = editor.try_to_save(Consent { quits, ..Consent::default() });
            if outcome.is_err() {
                (editor.keeper.file, editor.keeper.is_behind) = old;
            } else if editor.keeper.stem.is_some() {
                editor.keeper.slot.iter().for_each(Slot::clear);
                (editor.keeper.stem, editor.keeper.drafted) = (super::drafts::stem_for(&path), None);
                editor.keeper.leave_draft();
            }
            outcome
        };
        Prompt::field("Save as", hint, &name, save).ask()
    }
}

//! Saving, quitting and recovering, and the questions that keep each from losing anything.

use std::time::Duration;

use crate::app::editor::drafts::{self, Slot};
use crate::app::editor::file::{self, File};
use crate::app::editor::source::fresh_name;
use crate::app::editor::state::{Editor, Next, Outcome, Prompt};
use crate::app::widgets::Row;

/// Between looks at the file, and between drafts: half a second.
const STEPS_BETWEEN_CHECKS: u32 = 30;

/// What the user has agreed to in this save.
#[derive(Clone, Copy, Default)]
pub struct Consent {
    overwrites: bool,
    loses: bool,
    quits: bool,
}

fn roughly(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().map(|(seconds, unit)| (age.as_secs() / seconds, unit)).find(|&(count, _)| count > 0) {
        Some((count, unit)) => format!("{count} {unit}{}", if count == 1 { "" } else { "s" }),
        None => "a moment".to_owned(),
    }
}

impl Editor {
    /// The question about a draft that an earlier run left, if there is one.
    pub fn offer_draft(&mut self) -> Option<Prompt> {
        let found = self.storage.slot.as_ref().and_then(Slot::read);
        let Some((draft, age)) = found.clone().filter(|(draft, _)| draft.text != self.storage.file.text) else {
            if found.is_some() {
                self.storage.clear_draft();
            }
            self.storage.leave_draft();
            return None;
        };
        let is_behind = draft.base != self.storage.file.text;
        let since = if is_behind { " The file itself has changed since." } else { "" };
        let lead = format!(
            "The editor ended {} ago with changes to {} that were not saved.{since}",
            roughly(age),
            self.storage.file.name()
        );
        let mut prompt = Prompt::question("Unsaved work", lead);
        prompt.add(Row::new("Recover them", ""), move |editor| {
            let kept = editor.storage.slot.as_ref().map(|slot| slot.path().display().to_string()).unwrap_or_default();
            let recovered = editor.document.replace("recovery", draft.text.clone());
            recovered.map_err(|error| {
                editor.storage.leave_draft();
                format!("{error}\nThe draft is still in {kept}")
            })?;
            (editor.storage.drafted, editor.storage.is_behind) = (Some(draft.text.clone()), is_behind);
            Ok(Next::Say("recovered; u goes back to the file as it is".to_owned()))
        });
        prompt.add(Row::new("Keep them for later", ""), Editor::postpone);
        prompt.add(Row::new("Discard them", ""), |editor| {
            editor.storage.clear_draft();
            editor.postpone()
        });
        Some(prompt)
    }

    /// Leaves a question unanswered.
    pub fn postpone(&mut self) -> Outcome {
        self.storage.leave_draft();
        Ok(Next::Nothing)
    }

    /// Each step's housekeeping: the draft, and a look at the file.
    pub fn poll_file(&mut self, is_ending: bool) -> Option<Outcome> {
        self.storage.steps += 1;
        if !is_ending && !self.storage.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
            return None;
        }
        if let Err(error) = self.storage.keep_draft(&self.document.source().text()) {
            return Some(Err(error));
        }
        let is_idle = self.prompt.is_none() && self.playtest.is_none();
        let file = &mut self.storage.file;
        (is_idle && file.was_touched() && file.foreign_bytes().ok()?.is_some_and(|bytes| !bytes.is_empty())).then(
            || match self.is_unsaved() {
                true => Err("the file has changed on disk; saving will ask what to do".to_owned()),
                false => self.take_from_disk(),
            },
        )
    }

    fn take_from_disk(&mut self) -> Outcome {
        let file = File::open(&self.storage.file.path)?;
        self.document.replace("reading the file again", file.text.clone())?;
        self.storage.file = file;
        self.storage.note_saved();
        Ok(Next::Say("the file changed on disk, and was read again; u goes back".to_owned()))
    }

    /// A second Ctrl-C does not wait for the answer. The draft has the changes.
    pub fn ask_to_quit(&mut self) -> Outcome {
        if !self.is_unsaved() || self.prompt.is_some() && self.storage.is_asking_to_quit {
            return Ok(Next::Quit);
        }
        self.storage.is_asking_to_quit = true;
        let mut prompt =
            Prompt::question("Quit", format!("{} has changes that are not saved.", self.storage.file.name()));
        prompt.add(Row::new("Save and quit", ""), |editor| editor.save(Consent { quits: true, ..Consent::default() }));
        prompt.add(Row::new("Discard them and quit", ""), |editor| {
            editor.storage.clear_draft();
            editor.storage.drafted = None;
            Ok(Next::Quit)
        });
        prompt.add(Row::new("Go on editing", ""), Editor::postpone);
        prompt.ask()
    }

    pub fn save(&mut self, consent: Consent) -> Outcome {
        self.try_to_save(consent).or_else(|cause| {
            let mut prompt =
                self.save_problem("Not saved", format!("could not be written, and is as it was: {cause}"), consent);
            prompt.add(Row::new("Try again", ""), move |editor| editor.save(consent));
            prompt.ask()
        })
    }

    fn try_to_save(&mut self, consent: Consent) -> Outcome {
        let (text, file) = (&self.document.source().text(), &self.storage.file);
        let foreign = file.foreign_bytes()?;
        if (foreign.is_some() || self.storage.is_behind) && !consent.overwrites {
            let mut prompt = self.save_problem(
                "Changed on disk",
                "has been changed by something else since this work began.",
                consent,
            );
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
            let mut prompt = self.save_problem("A console map", lead, consent);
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
        let saved = copied.map_err(|error| error.to_string()).and_then(|_| self.storage.file.write(text, bytes));
        if let (Err(_), Some(backup)) = (&saved, backup) {
            // The other version is still in its place.
            let _ = std::fs::remove_file(backup);
        }
        saved?;
        self.storage.note_saved();
        // What is shown is then what was saved, and undo has the rest.
        if !losses.is_empty() && !consent.quits {
            self.take_from_disk()?;
        }
        Ok(if consent.quits { Next::Quit } else { Next::Say(said) })
    }

    /// A question whose first answer is always safe.
    fn save_problem(&self, title: &str, about_file: impl AsRef<str>, consent: Consent) -> Prompt {
        let mut prompt = Prompt::question(title, format!("{} {}", self.storage.file.name(), about_file.as_ref()));
        prompt.add(Row::new("Save under another name", ""), move |editor| editor.ask_for_name(consent.quits));
        prompt
    }

    pub fn ask_for_name(&self, quits: bool) -> Outcome {
        let path = &self.storage.file.path;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = fresh_name(&stem, |stem| path.with_file_name(format!("{stem}.toml")).exists()) + ".toml";
        let hint = "A .toml level or a .bsp console map, from the same folder. In another, it will not find the models and pictures that it names.";
        let save = move |editor: &mut Editor, name: &str| {
            let path = editor.storage.file.path.with_file_name(name.trim());
            file::check_name(&path)?;
            if path.exists() {
                return Err("there is such a file already".to_owned());
            }
            let storage = &mut editor.storage;
            let old =
                (std::mem::replace(&mut storage.file, File::named(&path)), std::mem::take(&mut storage.is_behind));
            let outcome = editor.try_to_save(Consent { quits, ..Consent::default() });
            if outcome.is_err() {
                (editor.storage.file, editor.storage.is_behind) = old;
            } else if editor.storage.stem.is_some() {
                editor.storage.clear_draft();
                (editor.storage.stem, editor.storage.drafted) = (drafts::stem_for(&path), None);
                editor.storage.leave_draft();
            }
            outcome
        };
        Prompt::field("Save as", hint, &name, save).ask()
    }
}

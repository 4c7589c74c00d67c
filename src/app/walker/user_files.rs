//! The user's options and saves. What is read of them goes through the step, so that a replay has the same.

use super::WalkerGame;
use super::interface::Preferences;
use super::saves::NO_SAVE;
use crate::engine::Step;
use crate::world::Snapshot;

impl WalkerGame {
    /// Reads the options and looks for a save in a game's first step, and again when a replay hands over.
    pub(super) fn read_user_files(&mut self, step: &mut Step<'_>) {
        if !self.interface.is_game || self.options_file.is_some() {
            return;
        }
        let (files, interface, is_live) = (&self.files, &mut self.interface, self.settings.is_live);
        let file = (!step.is_replay).then(|| files.options_path()).flatten();
        let mut file = file.ok_or_else(|| "there is no folder for them".to_owned());
        let preferences = step.recorded("options", || {
            let stored = file.as_ref().ok().filter(|_| is_live).map(|path| Preferences::load(path))?;
            let stored = stored.unwrap_or_else(|error| {
                interface.notices.complain(&error);
                file = Err(error);
                Preferences::default()
            });
            (stored != interface.preferences).then_some(stored)
        });
        let has_save = step.recorded("has_save", || (is_live && files.has_save()).then_some(true));
        self.options_file = (!step.is_replay).then_some(file);
        if preferences.is_some() || has_save.is_some() {
            self.interface.preferences = preferences.unwrap_or_else(|| self.interface.preferences.clone());
            self.interface.circumstances.has_save |= has_save.is_some();
            self.follow_preferences();
        }
    }

    pub(super) fn follow_preferences(&mut self) {
        let [sound, music] = self.interface.preferences.volumes();
        self.sounds.set_volumes(sound, music);
        self.interface.refresh(&mut self.active);
        (self.has_new_actions, self.is_stale) = (true, true);
    }

    pub(super) fn write_preferences(&self) -> Result<(), String> {
        match self.options_file.as_ref().filter(|_| self.settings.is_live) {
            Some(Ok(path)) => self.interface.preferences.write(path),
            Some(Err(cause)) => Err(format!("the options last only for this run: {cause}")),
            None => Ok(()),
        }
    }

    fn snapshot(&mut self) -> Snapshot {
        let mut snapshot = self.active.snapshot();
        snapshot.level = self.files.lasting(&self.active.path);
        snapshot
    }

    pub(super) fn set_checkpoint(&mut self) {
        if self.interface.is_game {
            let mut checkpoint = self.active.snapshot();
            checkpoint.level.clone_from(&self.active.path);
            self.checkpoint = Some(checkpoint);
        }
    }

    pub(super) fn save(&mut self, step: &Step<'_>) -> Result<(), String> {
        if !self.interface.may_save() {
            return Err("the game cannot be saved just now".to_owned());
        }
        let save = self.snapshot();
        if !step.is_replay && !self.settings.is_playtest {
            self.files.write_save(&save)?;
        }
        (self.saved, self.interface.circumstances.has_save) = (Some(save), true);
        self.interface.notices.clear_error();
        self.interface.notices.say("saved; F9 loads");
        Ok(())
    }

    /// The save of an earlier run.
    fn stored_save(&self, step: &mut Step<'_>) -> Result<Snapshot, String> {
        let mut stored = Err(NO_SAVE.to_owned());
        let recorded: Option<String> = step.recorded("save", || {
            stored = self.files.read_save();
            let mut text = Vec::new();
            stored.as_ref().ok()?.write(&mut text).ok()?;
            String::from_utf8(text).ok()
        });
        match recorded {
            Some(text) if step.is_replay => Snapshot::parse(text.as_bytes()).map_err(|error| error.to_string()),
            // The first release's recordings hold no saves, and load the user's.
            None if step.is_replay && !self.interface.is_game => self.files.read_save(),
            _ => stored,
        }
    }

    pub(super) fn load(&mut self, step: &mut Step<'_>) -> Result<(), String> {
        let save = match &self.saved {
            Some(save) => save.clone(),
            None if self.settings.is_playtest => return Err(NO_SAVE.to_owned()),
            None => self.stored_save(step)?,
        };
        step.change_level(if self.interface.is_game {
            let missing = || format!("the saved game is of {}, which this game does not have", save.level.display());
            self.files.find_level(&save.level).ok_or_else(missing)?
        } else {
            self.files.find_any_level(&save.level)
        });
        self.restoring = Some(save);
        Ok(())
    }

    pub(super) fn retry(&mut self, step: &mut Step<'_>) {
        if let Some(checkpoint) = &self.checkpoint {
            step.change_level(&checkpoint.level);
            self.restoring = Some(checkpoint.clone());
        }
    }
}

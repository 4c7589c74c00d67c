//! The keys that are not the player's.

use super::interface::{Choice, Purpose};
use super::{WalkerGame, menu};
use crate::engine::Step;
use crate::input::{Event, Key};
use crate::level::schema::game::StockChoice;

impl WalkerGame {
    pub(super) fn take(&mut self, event: Event, step: &mut Step<'_>) -> Result<(), String> {
        if !self.interface.admits(event, step.time) {
            return Ok(());
        }
        if self.interface.has_options_open() {
            let before = self.interface.preferences.clone();
            self.interface.take(event, step.screen);
            if self.interface.preferences == before {
                return Ok(());
            }
            self.follow_preferences();
            return self.write_preferences();
        }
        self.choice_for(event, step).map_or(Ok(()), |choice| self.choose(choice, step))
    }

    fn choice_for(&mut self, event: Event, step: &Step<'_>) -> Option<Choice> {
        let Event::Key(key, _) = event else { return self.interface.take(event, step.screen) };
        let purpose = self.interface.purpose();
        let choice = match (key, purpose) {
            (_, None | Some(Purpose::Dialogue)) if self.interface.is_bound(key) => None,
            (Key::Char('q' | 'Q'), _) if self.is_finished_game() => {
                self.interface.ask_whether_to_quit();
                return None;
            }
            (Key::Char('q' | 'Q'), _) => Some(StockChoice::Quit),
            (Key::Escape | Key::Char('p'), None) if self.settings.is_playtest => Some(StockChoice::Quit),
            (Key::Function(5), _) => Some(StockChoice::Save),
            (Key::Function(9), _) => Some(StockChoice::Load),
            (Key::Escape | Key::Char('p' | '?') | Key::Function(1), Some(Purpose::Pause)) => Some(StockChoice::Resume),
            (
                Key::Escape | Key::Char('p' | '?') | Key::Function(1),
                None | Some(Purpose::Dialogue | Purpose::Screen),
            ) => {
                self.pause();
                return None;
            }
            _ => None,
        };
        match choice {
            // F5 is not one of a screen's own choices, and must not close it.
            Some(StockChoice::Save) if !self.interface.may_save() => {
                self.interface.notices.complain("the game cannot be saved just now");
                None
            }
            Some(choice) => Some(choice.into()),
            None => self.interface.take(event, step.screen),
        }
    }

    fn pause(&mut self) {
        if self.interface.is_game {
            self.interface.open_screen("pause", &mut self.active);
        } else {
            self.interface.open(menu::paused(self.settings.is_playtest));
        }
    }

    pub(super) fn choose(&mut self, choice: Choice, step: &mut Step<'_>) -> Result<(), String> {
        let purpose = self.interface.purpose();
        let choice = match choice {
            Choice::Stock(choice, actions) => {
                actions.inspect(|actions| self.active.run(actions));
                choice
            }
            Choice::Answer(index) => {
                self.active.answer(index);
                StockChoice::Resume
            }
            Choice::Leave => StockChoice::Quit,
        };
        // Any other window stays until a level has loaded, since that may fail.
        match choice {
            StockChoice::Options | StockChoice::Quit => {}
            StockChoice::Resume | StockChoice::Save => self.interface.close(),
            _ if purpose == Some(Purpose::Pause) => self.interface.close(),
            _ => {}
        }
        let has_play_to_lose = !matches!(purpose, Some(Purpose::Title | Purpose::End | Purpose::Question));
        match choice {
            StockChoice::Resume => {}
            StockChoice::Save => self.save(step)?,
            StockChoice::Load | StockChoice::Continue => self.load(step)?,
            StockChoice::Retry => self.retry(step),
            StockChoice::Restart => {
                step.change_level(&self.files.first_level);
                self.transition = None;
            }
            StockChoice::Options => self.interface.open_options(),
            StockChoice::Quit if self.settings.is_playtest => self.has_left = true,
            StockChoice::Quit if self.is_finished_game() && has_play_to_lose => self.interface.ask_whether_to_quit(),
            StockChoice::Quit => step.quit(),
        }
        self.interface.update(&mut self.active);
        self.is_stale = true;
        Ok(())
    }
}

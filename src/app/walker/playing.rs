//! What the level does.

use super::active_level::ActiveLevel;
use super::{TRANSITION_SECONDS, Transition, WalkerGame, menu};
use crate::app::messages::report;
use crate::engine::Step;
use crate::formats::Loaded;
use crate::world::{Request, WorldEvent};

impl WalkerGame {
    /// Takes a new version of the level's file, and leaves the player where they are.
    pub(super) fn reload(&mut self, loaded: Loaded) -> crate::app::Result {
        if let Some(error) = loaded.level.rules.as_ref().and_then(|rules| crate::script::syntax_errors(rules).next()) {
            return Err(error.into());
        }
        let mut active =
            ActiveLevel::new(&self.active.path, loaded.level, &self.settings.options, &self.settings.functions, None)?;
        active.resume(&mut self.active)?;
        self.active = active;
        self.find_lightmap();
        self.interface.take_level(&mut self.active);
        self.has_new_actions = true;
        let warning = loaded.warnings.first();
        self.interface.notices.say(&warning.map_or("reloaded".to_owned(), |warning| format!("reloaded; {warning}")));
        Ok(())
    }

    pub(super) fn play(&mut self, step: &mut Step<'_>) {
        let was_dark = self.is_dark();
        self.is_stale |= self.active.step(step.input, step.screen) && !was_dark;
        if self.active.may_fly && step.input.has_action("fly") && step.input.was_pressed("fly") {
            let is_flying = self.active.is_flying();
            self.interface.notices.say(if is_flying { "flying: space goes up, c down, f lands" } else { "walking" });
        }
        if !was_dark && self.is_dark() && self.settings.is_live {
            self.interface.notices.say_for_good("Esc for the menu");
        }
        self.is_stale |= self.interface.update(&mut self.active);
        self.follow_requests(step);
        self.follow_events();
        self.interface.watch_screens(&mut self.active);
        self.advance_transition(step);
    }

    fn follow_events(&mut self) {
        let (is_leaving, is_game) = (matches!(self.transition, Some(Transition::Out(..))), self.interface.is_game);
        // Where there are no rules, what is said in a step replaces what was said before.
        let mut replaces = !is_game;
        for event in self.active.world.events().to_vec() {
            match event {
                WorldEvent::Say { text, .. } if std::mem::take(&mut replaces) => self.interface.notices.say(&text),
                WorldEvent::Say { text, .. } => self.interface.notices.add(&text),
                WorldEvent::Exit { level: None, .. } if is_game => {
                    self.interface.ask_for_screen("won", &mut self.active)
                }
                WorldEvent::Exit { level, .. } if !is_leaving => self.transition = Some(Transition::Out(0.0, level)),
                _ => continue,
            }
            self.is_stale = true;
        }
    }

    pub(super) fn follow_requests(&mut self, step: &mut Step<'_>) {
        for request in self.active.take_requests() {
            match request {
                Request::Sound { name, at, volume, pitch } => {
                    self.sounds.play(self.active.played(), &name, at, volume, pitch)
                }
                Request::Music(name) => self.sounds.music(name.as_deref()),
                Request::Screen(name) => self.interface.ask_for_screen(&name, &mut self.active),
                Request::Dialogue { speaker, text, choices } => {
                    self.interface.ask_for_dialogue(speaker.as_deref(), &text, &choices);
                }
                Request::Checkpoint => self.set_checkpoint(),
                Request::Restart if self.restoring.is_none() => self.retry(step),
                Request::Restart | Request::For(..) => {}
            }
        }
    }

    pub(super) fn show_script_errors(&mut self) {
        for error in self.active.take_errors() {
            if !self.settings.is_live && !self.settings.is_playtest {
                report("error", &error);
            }
            self.interface.notices.add_script_error(error);
            self.is_stale = true;
        }
    }

    fn advance_transition(&mut self, step: &mut Step<'_>) {
        self.is_stale |= self.transition.is_some();
        match &mut self.transition {
            Some(
                Transition::Out(seconds @ ..TRANSITION_SECONDS, _) | Transition::In(seconds @ ..TRANSITION_SECONDS),
            ) => *seconds += Step::SECONDS,
            Some(Transition::Out(_, Some(next))) if self.restoring.is_none() => step.change_level(next.clone()),
            Some(Transition::Out(_, Some(_))) => {}
            Some(Transition::Out(_, None)) => self.interface.open(menu::the_end(self.settings.is_playtest)),
            _ => self.transition = None,
        }
    }
}

//! A guest's keys that are not the player's: the menu, the host's windows, and chat.

use super::GuestGame;
use crate::app::multiplayer::Origin;
use crate::app::walker::interface::{CHAT, Choice, Purpose, Window};
use crate::app::walker::protocol::{Deed, LONGEST_CHAT};
use crate::app::widgets::{Answer, Field, Row};
use crate::engine::Step;
use crate::input::{Event, Key};
use crate::level::schema::game::StockChoice;

impl GuestGame {
    pub(super) fn take(&mut self, typed: Event, step: &mut Step<'_>) {
        let event = step.input.by_base_layout(typed);
        let Some(interface) = &mut self.interface else {
            if matches!(event, Event::Key(Key::Char('q' | 'Q') | Key::Escape, _)) {
                step.quit();
            }
            return;
        };
        let is_admitted = interface.admits(event, step.time);
        if let Some(chat) = &mut self.chat {
            let is_full =
                chat.len() >= LONGEST_CHAT && matches!(typed, Event::Key(Key::Char(_), held) if !held.control);
            if let Some(answer) = (!is_full).then(|| chat.take(typed)).flatten() {
                self.chat = None;
                if let Answer::Given(text) = answer {
                    self.send(&Deed::Say(text));
                }
            }
            return;
        }
        // In a terminal that reports no releases, a second press of the key soon after the first may seem a repeat.
        if let Event::Key(key, held) = event
            && !held.control
            && !interface.stops_play()
            && interface.is_key_of(CHAT, key)
        {
            return self.chat = Some(Field::new("Say", "", ""));
        }
        if is_admitted && interface.has_options_open() {
            let before = interface.preferences.clone();
            interface.take(event, step.screen);
            if interface.preferences != before {
                let written = self.options_file.as_ref().map(|path| interface.preferences.write(path));
                written.and_then(Result::err).into_iter().for_each(|error| interface.notices.complain(error));
                self.follow_preferences(step);
            }
        } else if is_admitted && let Some(choice) = self.choice_for(event, step) {
            self.choose(choice, step);
        }
    }

    fn choice_for(&mut self, event: Event, step: &Step<'_>) -> Option<Choice> {
        let interface = self.interface.as_mut()?;
        let Event::Key(key, _) = event else { return interface.take(event, step.screen) };
        match (key, interface.purpose()) {
            (_, None | Some(Purpose::Dialogue)) if interface.is_bound(key) => {
                return interface.take(event, step.screen);
            }
            (Key::Char('q' | 'Q'), Some(Purpose::Question)) => return Some(Choice::Leave),
            (Key::Char('q' | 'Q'), _) => interface.open(leave_question(self.settings.origin)),
            (Key::Function(5 | 9), _) => interface.notices.say("A hosted game is not saved or loaded."),
            (Key::Escape | Key::Char('p' | '?') | Key::Function(1), Some(Purpose::Pause)) => {
                return Some(StockChoice::Resume.into());
            }
            (
                Key::Escape | Key::Char('p' | '?') | Key::Function(1),
                None | Some(Purpose::Dialogue | Purpose::Screen),
            ) => {
                interface.open(menu(&self.settings.invitation, self.link.round_trip(), &interface.circumstances.hint));
            }
            _ => return interface.take(event, step.screen),
        }
        None
    }

    fn choose(&mut self, choice: Choice, step: &mut Step<'_>) {
        let (Some(interface), Some(level)) = (&mut self.interface, &self.level) else { return };
        match choice {
            Choice::Leave if self.settings.origin == Origin::Owner && interface.purpose() == Some(Purpose::Pause) => {
                interface.open(leave_question(Origin::Owner));
            }
            Choice::Leave => step.quit(),
            Choice::Stock(StockChoice::Options, _) => interface.open_options(),
            Choice::Stock(..) => interface.close(),
            Choice::Answer(row) => {
                interface.close();
                self.send(&Deed::Choose { epoch: level.epoch, row });
            }
        }
    }
}

fn menu(invitation: &str, round_trip: f64, hint: &str) -> Window {
    let rows = [
        ("Resume", "Esc", StockChoice::Resume.into()),
        ("Options", "", StockChoice::Options.into()),
        ("Leave", "q", Choice::Leave),
    ];
    let mut window = Window::new(
        Purpose::Pause,
        "The game goes on",
        rows.map(|(label, key, choice)| (Row::new(label, key), choice)),
    );
    window.menu.lead = match invitation {
        "" if round_trip > 0.0 => format!("The round trip to the host takes {:.0} ms.", round_trip * 1000.0),
        "" => String::new(),
        _ => format!("Friends join with:\n{invitation}"),
    };
    window.menu.foot = hint.to_owned();
    window
}

fn leave_question(origin: Origin) -> Window {
    let rows = [(Row::new("Keep playing", ""), StockChoice::Resume.into()), (Row::new("Leave", "q"), Choice::Leave)];
    let question = if origin == Origin::Owner { "End the game for everyone?" } else { "Leave the game?" };
    Window::new(Purpose::Question, question, rows)
}

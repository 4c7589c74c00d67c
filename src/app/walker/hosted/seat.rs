//! What the host keeps for one player.

use std::collections::{BTreeSet, VecDeque};

use super::feed::Feed;
use super::queue::IntentQueue;
use crate::app::multiplayer::Origin;
use crate::app::walker::active_level::ActiveLevel;
use crate::app::walker::interface::{Choice, Circumstances, Purpose, Readout, screen, screens_due, screens_seen};
use crate::app::walker::protocol::{Does, Notice};
use crate::input::{Actions, Input};
use crate::level::schema::game::StockChoice;
use crate::world::EntityId;

/// In one step. No more could be told apart.
const MOST_SOUNDS: usize = 16;
const MOST_NOTICES: usize = 64;
const MOST_WINDOWS: usize = 100;

/// A window that the guest has been sent, and has not answered.
pub(super) struct OpenWindow {
    screen: Option<String>,
    pub choices: Vec<Choice>,
}

pub(super) struct Seat {
    pub name: String,
    pub origin: Origin,
    /// The lines that they may still say. It fills again with time.
    pub chat_allowance: f32,
    pub notices: Vec<Notice>,
    /// The rest is of one level.
    pub player: EntityId,
    pub queue: IntentQueue,
    pub input: Input,
    pub feed: Feed,
    pub windows: VecDeque<OpenWindow>,
    /// As of the last step that was played.
    pub readout: Option<Readout>,
    due_screens: BTreeSet<String>,
}

impl Seat {
    /// For the player that the level is turned to. Unless the game starts with them, the screens that are due are old news.
    pub fn new(name: &str, origin: Origin, active: &mut ActiveLevel, actions: &[String], is_start: bool) -> Self {
        let (mut input, due_screens) =
            (Input::default(), if is_start { BTreeSet::new() } else { screens_seen(active) });
        input.set_actions(Actions::remote(actions));
        let (notices, queue, windows, readout) = Default::default();
        let (name, player, feed) = (name.to_owned(), active.player, Feed::new());
        Self { name, origin, chat_allowance: 1.0, notices, player, queue, input, feed, windows, readout, due_screens }
    }

    /// For what may be dropped, if a step has too much of it.
    pub fn tell(&mut self, notice: Notice) {
        if self.notices.len() < if matches!(notice, Notice::Sound { .. }) { MOST_SOUNDS } else { MOST_NOTICES } {
            self.notices.push(notice);
        }
    }

    pub fn watch_screens(&mut self, active: &mut ActiveLevel) {
        let due = screens_due(active.turn_to(self.player));
        for name in due.difference(&std::mem::replace(&mut self.due_screens, due.clone())) {
            self.open_screen(name, active);
        }
    }

    /// Says whether it is one that ends the game. Nobody saves or loads a hosted game.
    pub fn open_screen(&mut self, name: &str, active: &mut ActiveLevel) -> bool {
        let window = screen(name, active.turn_to(self.player), &Circumstances::default());
        let does = |choice: &Choice| match choice {
            Choice::Stock(StockChoice::Save | StockChoice::Load | StockChoice::Continue, _) => None,
            Choice::Stock(StockChoice::Options, _) => Some(Does::Options),
            Choice::Stock(StockChoice::Quit, _) => Some(Does::Quit),
            _ => Some(Does::AskHost),
        };
        let offered =
            window.rows().filter_map(|(label, choice)| Some(((label.to_owned(), does(choice)?), choice.clone())));
        let (mut rows, mut choices): (Vec<_>, Vec<_>) = offered.unzip();
        if rows.is_empty() {
            (rows, choices) = (vec![("OK".to_owned(), Does::AskHost)], vec![StockChoice::Resume.into()]);
        }
        if self.windows.len() < MOST_WINDOWS && !self.windows.iter().any(|open| open.screen.as_deref() == Some(name)) {
            let (title, text) = (window.menu.title.clone(), window.menu.lead.clone());
            self.notices.push(Notice::Screen { name: name.to_owned(), title, text, rows });
            self.windows.push_back(OpenWindow { screen: Some(name.to_owned()), choices });
        }
        window.purpose == Purpose::End
    }

    pub fn open_dialogue(&mut self, speaker: Option<String>, text: String, choices: Vec<String>) {
        self.windows
            .push_back(OpenWindow { screen: None, choices: (0..choices.len().max(1)).map(Choice::Answer).collect() });
        self.notices.push(Notice::Dialogue { speaker, text, choices });
    }
}

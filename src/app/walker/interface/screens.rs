//! The windows of a game: its screens, its dialogues, and the question before it quits.

use std::collections::BTreeSet;

use super::window::{Choice, Purpose, Window};
use crate::app::walker::active_level::ActiveLevel;
use crate::app::walker::played::Played;
use crate::app::widgets::{Place, Row, wrap};
use crate::level::rules::{ChoiceSetup, ScreenSetup};
use crate::level::schema::game::StockChoice::{self, Continue, Load, Options, Quit, Restart, Resume, Retry, Save};
use crate::scene::Color;

const SCREEN_WIDTH: u32 = 22;
const DIALOGUE_WIDTH: u32 = 60;
/// What is longer goes on to another page.
const DIALOGUE_LINES: usize = 5;
const MOST_PAGES: usize = 100;

/// What the stock screens depend on.
#[derive(Clone, Default)]
pub struct Circumstances {
    /// That of the game.
    pub title: Option<String>,
    pub has_save: bool,
    pub is_playtest: bool,
    /// The keys that a new player needs.
    pub hint: String,
}

/// The purpose, the title, the colour and the choices that a screen has unless the level says otherwise.
fn stock<'a>(name: &str, game: &'a Circumstances) -> (Purpose, &'a str, u32, &'static [StockChoice]) {
    match name {
        "title" => {
            (Purpose::Title, game.title.as_deref().unwrap_or_default(), 0xffd75f, &[Resume, Continue, Options, Quit])
        }
        "pause" => (Purpose::Pause, "Paused", 0x87d7ff, &[Resume, Save, Load, Options, Restart, Quit]),
        "won" => (Purpose::End, "You win!", 0x87ff87, &[Restart, Quit]),
        "lost" => (Purpose::End, "Game over", 0xff5f5f, &[Retry, Restart, Quit]),
        _ => (Purpose::Screen, "", 0x87d7ff, &[Resume]),
    }
}

fn label(choice: StockChoice, screen: &str, game: &Circumstances) -> &'static str {
    match (choice, screen) {
        (Resume, "title") => "Play",
        (Resume, "pause") => "Resume",
        (Resume, _) => "OK",
        (Continue, _) => "Continue",
        (Save, _) => "Quick save",
        (Load, _) => "Quick load",
        (Retry, _) => "Try again",
        (Restart, "won") => "Play again",
        (Restart, _) => "Start again",
        (Options, _) => "Options",
        (Quit, _) if game.is_playtest => "Back to the editor",
        (Quit, _) => "Quit",
    }
}

pub fn screen(name: &str, level: &mut ActiveLevel, game: &Circumstances) -> Window {
    let setup = level.rules().and_then(|rules| rules.interface.screens.get(name)).cloned().unwrap_or_default();
    let ScreenSetup { title, text, color, sound, choices, .. } = setup;
    let (purpose, stock_title, stock_color, stock_choices) = stock(name, game);
    let stock_choices = || stock_choices.iter().copied().map(ChoiceSetup::from).collect::<Vec<_>>();

    let is_offered = |choice: &ChoiceSetup, level: &mut ActiveLevel| {
        (choice.does != Continue || game.has_save) && choice.when.as_ref().is_none_or(|when| level.holds(when))
    };
    // A screen with no choice could never be left.
    let offered = [choices.unwrap_or_default(), stock_choices()].into_iter().find_map(|mut choices| {
        choices.retain(|choice| is_offered(choice, level));
        (!choices.is_empty()).then_some(choices)
    });
    let title = title.map_or(stock_title.to_owned(), |title| level.format(&title));
    let row = |ChoiceSetup { does, text, actions, .. }| {
        let label = text.map_or(label(does, name, game).to_owned(), |text| level.format(&text));
        let key = [(Save, "F5"), (Load, "F9")].into_iter().find(|&(choice, _)| choice == does).map_or("", |it| it.1);
        (Row::new(label, key), Choice::Stock(does, actions))
    };
    let mut window = Window::new(purpose, &title, offered.into_iter().flatten().map(row));

    let color = color.unwrap_or(Color::hex(stock_color));
    window.menu.lead = text.map(|text| level.format(&text)).unwrap_or_default();
    window.menu.least_width = SCREEN_WIDTH;
    (window.screen, window.sound) = (Some((name.to_owned(), color)), sound);
    window
}

/// A screen whose title, text and rows a host has worked out. Only the host can close it.
pub fn hosts_screen(
    name: &str,
    played: Played<'_>,
    [title, text]: [String; 2],
    rows: impl Iterator<Item = (String, Choice)>,
) -> Window {
    let setup = played.world.level().rules.as_ref().and_then(|rules| rules.interface.screens.get(name));
    let (purpose, _, color, _) = stock(name, &Circumstances::default());
    let purpose = if purpose == Purpose::End { purpose } else { Purpose::Screen };
    let mut window = Window::new(purpose, &title, rows.map(|(label, choice)| (Row::new(label, ""), choice)));
    (window.menu.lead, window.menu.least_width) = (text, SCREEN_WIDTH);
    window.screen = Some((name.to_owned(), setup.and_then(|setup| setup.color).unwrap_or(Color::hex(color))));
    window.sound = setup.and_then(|setup| setup.sound.clone());
    window
}

/// Those whose `when` holds.
pub fn screens_due(level: &mut ActiveLevel) -> BTreeSet<String> {
    let rules = level.rules().cloned();
    let screens = rules.iter().flat_map(|rules| &rules.interface.screens);
    let due = screens.filter(|(_, screen)| screen.when.as_ref().is_some_and(|when| level.holds(when)));
    due.map(|(name, _)| name.clone()).collect()
}

/// In a game that goes on, those that are due have been seen already, unless they end it.
pub fn screens_seen(level: &mut ActiveLevel) -> BTreeSet<String> {
    screens_due(level).into_iter().filter(|name| !["won", "lost"].contains(&name.as_str())).collect()
}

/// A window for each page. The last has the choices.
pub fn dialogue(speaker: Option<&str>, text: &str, choices: &[String]) -> Vec<Window> {
    let lines = wrap(text, DIALOGUE_WIDTH as usize - 2);
    let pages: Vec<_> = lines.chunks(DIALOGUE_LINES).take(MOST_PAGES).collect();
    let window = |(index, page): (usize, &&[String])| {
        let rows = match choices {
            _ if index + 1 < pages.len() => vec![(Row::new("More", ""), Resume.into())],
            [] => vec![(Row::new("OK", ""), Choice::Answer(0))],
            _ => (0..).zip(choices).map(|(index, text)| (Row::new(text, ""), Choice::Answer(index))).collect(),
        };
        let mut window = Window::new(Purpose::Dialogue, speaker.unwrap_or_default(), rows);
        (window.menu.lead, window.menu.place, window.menu.least_width) =
            (page.join("\n"), Place::Bottom, DIALOGUE_WIDTH);
        window
    };
    pages.iter().enumerate().map(window).collect()
}

pub fn quit_question() -> Window {
    let rows = [(Row::new("Keep playing", ""), Resume.into()), (Row::new("Quit", ""), Choice::Leave)];
    let mut window = Window::new(Purpose::Question, "Quit the game?", rows);
    window.menu.lead = "What is not saved will be lost.".to_owned();
    window
}

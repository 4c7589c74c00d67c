//! The menu of a level that has no rules.

use super::interface::{Choice, Purpose, Window};
use crate::app::widgets::Row;
use crate::level::schema::game::StockChoice;

const ITEMS: [(StockChoice, &str, &str); 5] = [
    (StockChoice::Resume, "Resume", "Esc"),
    (StockChoice::Save, "Quick save", "F5"),
    (StockChoice::Load, "Quick load", "F9"),
    (StockChoice::Restart, "Start again", ""),
    (StockChoice::Quit, "Quit", "q"),
];
const KEYS: [&str; 6] = [
    "w a s d, up down     walk",
    "left right, j l      turn",
    "i k                  look up, down",
    "mouse                look round",
    "space                jump",
    "f, then space c      fly, up, down",
];

pub fn paused(is_playtest: bool) -> Window {
    window(Purpose::Pause, "Paused", &ITEMS, is_playtest)
}

/// There is nothing to resume.
pub fn the_end(is_playtest: bool) -> Window {
    let mut window = window(Purpose::End, "The end", &ITEMS[1..], is_playtest);
    window.menu.list.chosen = window.menu.list.rows.len() - 1;
    window
}

/// A playtest's last choice leads back to the editor.
fn window(purpose: Purpose, title: &str, items: &[(StockChoice, &str, &str)], is_playtest: bool) -> Window {
    let row = |&(choice, label, key)| {
        let label = if is_playtest && choice == StockChoice::Quit { "Back to the editor" } else { label };
        (Row::new(label, key), Choice::from(choice))
    };
    let mut window = Window::new(purpose, title, items.iter().map(row));
    window.menu.foot = KEYS.join("\n");
    window
}

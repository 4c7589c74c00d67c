//! The pause menu.

use crate::app::widgets::{Answer, List, Menu, PLAIN, Row, panel};
use crate::grid::Grid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Resume,
    Save,
    Load,
    Restart,
    Quit,
}

const ITEMS: [(Choice, &str, &str); 5] = [
    (Choice::Resume, "Resume", "Esc"),
    (Choice::Save, "Quick save", "F5"),
    (Choice::Load, "Quick load", "F9"),
    (Choice::Restart, "Start again", ""),
    (Choice::Quit, "Quit", "q"),
];
const KEYS: [&str; 6] = [
    "w a s d, up down     walk",
    "left right, j l      turn",
    "i k                  look up, down",
    "mouse                look round",
    "space                jump",
    "f, then space c      fly, up, down",
];

/// A playtest's last choice leads back to the editor.
pub fn new(title: &str, first: Choice, is_playtest: bool) -> Menu {
    let row = |(choice, label, key)| {
        Row::new(if is_playtest && choice == Choice::Quit { "Back to the editor" } else { label }, key)
    };
    let list = List {
        rows: ITEMS.map(row).to_vec(),
        chosen: ITEMS.iter().position(|item| item.0 == first).unwrap_or(0),
        filter: None,
    };
    Menu { title: title.to_owned(), lead: String::new(), foot: KEYS.join("\n"), list, ..Menu::default() }
}

pub fn choice(answer: Answer<usize>) -> Choice {
    if let Answer::Given(index) = answer { ITEMS[index].0 } else { Choice::Resume }
}

/// A line of narration, or a note, low on the screen.
pub fn caption(grid: &mut Grid, text: &str) {
    panel(grid, &text.lines().collect::<Vec<_>>(), PLAIN, |columns, rows| (columns / 2, rows.saturating_sub(1)));
}

//! The pause menu.

use glyphray::glam::UVec2;
use glyphray::{Button, Event, Grid, Key, Mouse};

use crate::panel::{PLAIN, panel};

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
const WIDTH: u32 = 36;
/// The title and a blank line come first, and a blank line follows.
const FIRST_ITEM: u32 = 2;
const HEIGHT: u32 = FIRST_ITEM + ITEMS.len() as u32 + 1 + KEYS.len() as u32;

pub struct Menu {
    title: &'static str,
    chosen: usize,
}

/// The top left cell.
fn corner(cells: UVec2) -> UVec2 {
    cells.saturating_sub(UVec2::new(WIDTH + 2, HEIGHT)) / 2
}

impl Menu {
    pub fn new(title: &'static str, first: Choice) -> Self {
        Self { title, chosen: ITEMS.iter().position(|item| item.0 == first).unwrap_or(0) }
    }

    pub fn take(&mut self, event: Event, cells: UVec2) -> Option<Choice> {
        match event {
            Event::Key(Key::Up | Key::Char('w' | 'k'), _) | Event::Mouse { action: Mouse::ScrollUp, .. } => {
                self.chosen = (self.chosen + ITEMS.len() - 1) % ITEMS.len();
            }
            Event::Key(Key::Down | Key::Tab | Key::Char('s' | 'j'), _)
            | Event::Mouse { action: Mouse::ScrollDown, .. } => {
                self.chosen = (self.chosen + 1) % ITEMS.len();
            }
            Event::Key(Key::Enter | Key::Char(' '), _) => return Some(ITEMS[self.chosen].0),
            Event::Mouse { action: Mouse::Press(Button::Left), column, row, .. } => {
                let within = UVec2::new(column, row).wrapping_sub(corner(cells) + UVec2::Y * FIRST_ITEM);
                return ITEMS.get(within.y as usize).filter(|_| within.x < WIDTH + 2).map(|item| item.0);
            }
            _ => {}
        }
        None
    }

    pub fn draw(&self, grid: &mut Grid) {
        let (corner, width) = (corner(UVec2::new(grid.columns(), grid.rows())), WIDTH as usize);
        let item = |index: usize| {
            format!("{} {:19}{}", if index == self.chosen { '>' } else { ' ' }, ITEMS[index].1, ITEMS[index].2)
        };
        let lines = [format!("{:^width$}", self.title), String::new()].into_iter().chain((0..ITEMS.len()).map(item));
        for (row, line) in (0..).zip(lines.chain([String::new()]).chain(KEYS.map(str::to_owned))) {
            let [fg, bg] = if row == FIRST_ITEM + self.chosen as u32 { [PLAIN[1], PLAIN[0]] } else { PLAIN };
            grid.write(corner.x, corner.y + row, &format!(" {line:width$} "), fg, bg);
        }
    }
}

/// A line of narration, or a note, low on the screen.
pub fn caption(grid: &mut Grid, text: &str) {
    panel(grid, &text.lines().collect::<Vec<_>>(), PLAIN, |columns, rows| (columns / 2, rows.saturating_sub(1)));
}

//! Panels, lists, menus and fields, over the cell grid. They are the same in a terminal and in a window.

mod field;
mod key_bar;
mod list;
mod menu;
mod panel;

use glam::UVec2;

pub use self::field::Field;
pub use self::key_bar::KeyBar;
pub use self::list::{List, Row};
pub use self::menu::Menu;
pub use self::panel::panel;
use crate::grid::{CellColor, Grid};
use crate::input::{Button, Event, Mouse};

/// The colours of the text, and of what is behind it.
pub type Style = [CellColor; 2];

const fn style(fg: u8, bg: u8) -> Style {
    [CellColor::Indexed(fg), CellColor::Indexed(bg)]
}

pub const PLAIN: Style = style(253, 234);
pub const DIM: Style = style(245, 234);
pub const ACCENT: Style = style(221, 234);
pub const TITLE: Style = style(231, 24);
pub const CHOSEN: Style = style(234, 253);
pub const ALARM: Style = style(231, 124);

/// How a menu or a field ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer<T> {
    Given(T),
    Cancelled,
}

impl<T> Answer<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        if let Self::Given(value) = self { Answer::Given(change(value)) } else { Answer::Cancelled }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Area {
    pub fn of(size: UVec2) -> Self {
        Self { corner: UVec2::ZERO, size }
    }

    /// As much of `size` as fits, in the middle.
    pub fn middle(self, size: UVec2) -> Self {
        let size = size.min(self.size);
        Self { corner: self.corner + (self.size - size) / 2, size }
    }

    /// Takes rows off the top, and returns them.
    pub fn cut_top(&mut self, rows: u32) -> Self {
        let top = Self { size: self.size.with_y(rows.min(self.size.y)), ..*self };
        (self.corner.y, self.size.y) = (self.corner.y + top.size.y, self.size.y - top.size.y);
        top
    }

    pub fn cut_bottom(&mut self, rows: u32) -> Self {
        let top = self.cut_top(self.size.y.saturating_sub(rows));
        std::mem::replace(self, top)
    }

    pub fn cut_right(&mut self, columns: u32) -> Self {
        let width = columns.min(self.size.x);
        self.size.x -= width;
        Self { corner: self.corner + UVec2::X * self.size.x, size: self.size.with_x(width) }
    }

    /// A cell of the screen, counted from the corner, if it is inside.
    pub fn locate(self, cell: UVec2) -> Option<UVec2> {
        Some(cell.wrapping_sub(self.corner)).filter(|within| within.cmplt(self.size).all())
    }

    /// Where the left button went down, if it did so inside.
    pub fn click(self, event: Event) -> Option<UVec2> {
        let Event::Mouse { action: Mouse::Press(Button::Left), column, row, .. } = event else { return None };
        self.locate(UVec2::new(column, row))
    }

    /// Writes what fits of some text.
    pub fn write(self, grid: &mut Grid, at: UVec2, text: &str, [fg, bg]: Style) {
        if at.cmplt(self.size).all() {
            let text: String = text.chars().take((self.size.x - at.x) as usize).collect();
            grid.write(self.corner.x + at.x, self.corner.y + at.y, &text, fg, bg);
        }
    }

    /// Fills the area, with these lines at its top and a margin at each side.
    pub fn fill(self, grid: &mut Grid, lines: &[impl AsRef<str>], style: Style) {
        let width = self.text_width();
        for row in 0..self.size.y {
            let line = lines.get(row as usize).map_or("", AsRef::as_ref);
            self.write(grid, UVec2::Y * row, &format!(" {:width$} ", shortened(line, width)), style);
        }
    }

    /// Sets a box off from the panels behind it. Its own title is the frame's top.
    fn frame(self, grid: &mut Grid) {
        let corner = self.corner.saturating_sub(UVec2::X);
        let outer = Self { corner, size: self.corner + self.size + 1 - corner };
        // Its characters show only where there are no colours.
        let edge = format!("|{}|", "_".repeat((outer.size.x as usize).saturating_sub(2)));
        (0..outer.size.y).for_each(|row| outer.write(grid, UVec2::Y * row, &edge, [TITLE[1]; 2]));
    }

    pub fn text_width(self) -> usize {
        (self.size.x as usize).saturating_sub(2).max(1)
    }
}

pub fn width_of(text: &str) -> usize {
    text.chars().count()
}

fn shortened(text: &str, width: usize) -> String {
    if width_of(text) <= width {
        text.to_owned()
    } else {
        text.chars().take(width.saturating_sub(2)).chain("..".chars()).collect()
    }
}

/// Breaks at the ends of lines and at spaces, or inside a word that is too long by itself.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let characters: Vec<_> = line.chars().collect();
        let mut rest = &characters[..];
        while rest.len() > width {
            let space = rest[..=width].iter().rposition(|&character| character == ' ').filter(|&at| at > 0);
            lines.push(String::from_iter(&rest[..space.unwrap_or(width)]));
            rest = &rest[space.map_or(width, |at| at + 1)..];
        }
        lines.push(String::from_iter(rest));
    }
    lines
}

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
pub use self::menu::{Menu, Place};
pub use self::panel::panel;
use crate::grid::{CellColor, Grid, columns_of};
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
            let text = start_of(text, (self.size.x - at.x) as usize);
            grid.write_wide(self.corner.x + at.x, self.corner.y + at.y, text, fg, bg);
        }
    }

    /// Fills the area, with these lines at its top and a margin at each side.
    pub fn fill(self, grid: &mut Grid, lines: &[impl AsRef<str>], style: Style) {
        let width = self.text_width();
        for row in 0..self.size.y {
            let line = lines.get(row as usize).map_or("", AsRef::as_ref);
            self.write(grid, UVec2::Y * row, &format!(" {} ", padded(&shortened(line, width), width)), style);
        }
    }

    /// With a cell more at each side and at the bottom.
    fn with_frame(self) -> Self {
        let corner = self.corner.saturating_sub(UVec2::X);
        Self { corner, size: self.corner + self.size + 1 - corner }
    }

    /// As [`Self::frame`], but a thin line, with the title set in it.
    fn outline(self, grid: &mut Grid, title: &str, color: CellColor) {
        let (outer, style) = (self.with_frame(), [color, PLAIN[1]]);
        let rule = "─".repeat((outer.size.x as usize).saturating_sub(2));
        for row in 0..outer.size.y {
            let line = match row {
                0 => format!("┌{rule}┐"),
                _ if row + 1 == outer.size.y => format!("└{rule}┘"),
                _ => format!("│{}│", " ".repeat(width_of(&rule))),
            };
            outer.write(grid, UVec2::Y * row, &line, style);
        }
        if !title.is_empty() {
            self.write(grid, UVec2::ZERO, &format!(" {} ", shortened(title, self.text_width())), style);
        }
    }

    /// Sets a box off from the panels behind it. Its own title is the frame's top.
    fn frame(self, grid: &mut Grid) {
        let outer = self.with_frame();
        // Its characters show only where there are no colours.
        let edge = format!("|{}|", "_".repeat((outer.size.x as usize).saturating_sub(2)));
        (0..outer.size.y).for_each(|row| outer.write(grid, UVec2::Y * row, &edge, [TITLE[1]; 2]));
    }

    pub fn text_width(self) -> usize {
        (self.size.x as usize).saturating_sub(2).max(1)
    }
}

/// In columns, of which a wide character takes two.
pub fn width_of(text: &str) -> usize {
    text.chars().map(columns_of).sum()
}

/// As much of some text as fits in `width` columns.
fn start_of(text: &str, width: usize) -> &str {
    let mut so_far = 0;
    let is_beyond = |character| {
        so_far += columns_of(character);
        so_far > width
    };
    &text[..text.find(is_beyond).unwrap_or(text.len())]
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(width_of(text))))
}

pub fn shortened(text: &str, width: usize) -> String {
    if width_of(text) <= width { text.to_owned() } else { format!("{}..", start_of(text, width.saturating_sub(2))) }
}

/// Breaks at the ends of lines and at spaces, or inside a word that is too long by itself.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for mut rest in text.split('\n') {
        // A line takes at least one character, even if that is too wide for it.
        let fitting = |rest: &str| start_of(rest, width).len().max(rest.ceil_char_boundary(1));
        while let end = fitting(rest)
            && end < rest.len()
        {
            let space = rest.as_bytes()[..=end].iter().rposition(|&byte| byte == b' ').filter(|&at| at > 0);
            lines.push(rest[..space.unwrap_or(end)].to_owned());
            rest = &rest[space.map_or(end, |at| at + 1)..];
        }
        lines.push(rest.to_owned());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_count_twice_and_are_never_cut_in_half() {
        assert_eq!(wrap("ab 漢字かな 😀", 5), ["ab", "漢字", "かな", "😀"]);
        assert_eq!(wrap("漢字", 1), ["漢", "字"]);
        let mut grid = Grid::new(10, 2);
        Area::of(UVec2::new(9, 2)).fill(&mut grid, &["漢e\u{301}字", "漢字かなカナ"], PLAIN);
        assert_eq!(grid.to_string(), " 漢e字    \n 漢字..   \n");
    }
}

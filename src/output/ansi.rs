//! Cells to the bytes that a terminal is sent.

use glam::UVec2;

use crate::grid::{Cell, CellColor, Grid, is_covered, terminal_glyph};

/// Mode 2026: the terminal shows all that comes between these at once.
pub(super) const BEGIN_FRAME: &str = "\x1b[?2026h";
pub(super) const END_FRAME: &str = "\x1b[?2026l";
const RESET_COLORS: &str = "\x1b[0m";

/// A grid as lines of coloured text, for `cat` or `print!`. Each line ends in the terminal's own colours.
pub fn to_ansi(grid: &Grid) -> String {
    let mut text = String::new();
    for line in grid.lines() {
        let mut pen = Pen::default();
        (0..line.len()).for_each(|column| pen.write(line, column, &mut text));
        pen.reset(&mut text);
        text.push('\n');
    }
    text
}

/// An ANSI encoder, which turns grids into updates of a whole screen. It sends only the cells that changed.
///
/// ```
/// use glyphray::{Encoder, Grid};
///
/// let (mut encoder, mut grid) = (Encoder::new(), Grid::new(80, 24));
/// print!("{}", encoder.encode(&grid));
/// grid[(9, 4)].glyph = '@';
/// assert!(encoder.encode(&grid).contains("\x1b[5;10H@"));
/// assert_eq!(encoder.encode(&grid), "");
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "ansi encoder")]
pub struct Encoder {
    screen: Grid,
    text: String,
}

impl Encoder {
    /// An encoder that knows nothing of the screen, so that its first frame is whole.
    pub fn new() -> Self {
        Self::default()
    }

    /// What turns the last grid into this one, at the top left of the screen. It is empty if they match.
    ///
    /// It never scrolls or clears, and it leaves the terminal's own colours selected.
    pub fn encode(&mut self, grid: &Grid) -> &str {
        let is_known = (self.screen.columns(), self.screen.rows()) == (grid.columns(), grid.rows());
        let text = &mut self.text;
        text.clear();
        text.push_str(BEGIN_FRAME);
        write_cells(text, grid, UVec2::ZERO, |at, cell| !is_known || !looks_alike(cell, self.screen[at]));
        if text.len() == BEGIN_FRAME.len() {
            return "";
        }
        text.push_str(END_FRAME);
        self.screen.clone_from(grid);
        text
    }
}

/// Writes the cells that are wanted, for a grid whose top left is at `corner` of the screen.
pub(super) fn write_cells(text: &mut String, grid: &Grid, corner: UVec2, is_wanted: impl Fn((u32, u32), Cell) -> bool) {
    let mut pen = Pen::default();
    for (row, line) in (0..).zip(grid.lines()) {
        // The column of the cursor, once it is on this row.
        let mut cursor = None;
        for (column, &cell) in (0..).zip(line) {
            if !is_wanted((column, row), cell) || is_covered(line, column as usize) {
                continue;
            }
            match cursor {
                Some(at) if at == column => {}
                Some(at) if at + 1 == column => text.push_str("\x1b[C"),
                Some(at) => control(text, &[column - at], 'C'),
                None => move_to(text, corner + UVec2::new(column, row)),
            }
            pen.write(line, column as usize, text);
            cursor = Some(column + 1 + u32::from(is_covered(line, column as usize + 1)));
        }
    }
    pen.reset(text);
}

pub(super) fn move_to(text: &mut String, cell: UVec2) {
    control(text, &[cell.y + 1, cell.x + 1], 'H');
}

fn looks_alike(a: Cell, b: Cell) -> bool {
    a.glyph == b.glyph && a.bg == b.bg && (a.fg == b.fg || a.glyph == ' ')
}

/// The colours that the terminal has been told to use.
#[derive(Default, PartialEq)]
struct Pen {
    fg: CellColor,
    bg: CellColor,
}

impl Pen {
    fn write(&mut self, line: &[Cell], column: usize, text: &mut String) {
        let (cell, Some(glyph)) = (line[column], terminal_glyph(line, column)) else { return };
        let wanted = Self { fg: if cell.glyph == ' ' { self.fg } else { cell.fg }, bg: cell.bg };
        if wanted != *self {
            text.push_str("\x1b[");
            for (old, new, base) in [(self.fg, wanted.fg, 30), (self.bg, wanted.bg, 40)] {
                if old != new {
                    select(text, new, base);
                }
            }
            text.pop();
            text.push('m');
            *self = wanted;
        }
        text.push(glyph);
    }

    fn reset(self, text: &mut String) {
        if self != Self::default() {
            text.push_str(RESET_COLORS);
        }
    }
}

/// The parameters that select a colour. `base` is 30 for the glyph, and 40 for the background.
fn select(text: &mut String, color: CellColor, base: u32) {
    match color {
        CellColor::Default => parameters(text, &[base + 9]),
        CellColor::Indexed(index @ 0..8) => parameters(text, &[base + u32::from(index)]),
        CellColor::Indexed(index @ 8..16) => parameters(text, &[base + 52 + u32::from(index)]),
        CellColor::Indexed(index) => parameters(text, &[base + 8, 5, index.into()]),
        CellColor::Rgb(red, green, blue) => parameters(text, &[base + 8, 2, red.into(), green.into(), blue.into()]),
    }
}

fn control(text: &mut String, numbers: &[u32], verb: char) {
    text.push_str("\x1b[");
    parameters(text, numbers);
    text.pop();
    text.push(verb);
}

/// Each number, with a semicolon after it.
fn parameters(text: &mut String, numbers: &[u32]) {
    let mut digits = itoa::Buffer::new();
    for &number in numbers {
        text.push_str(digits.format(number));
        text.push(';');
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_terminal_shows_wide_characters_as_the_grid_has_them_whatever_they_replace(
            frames in prop::collection::vec(prop::collection::vec((0..9_u32, "[ab漢字😀]{1,3}", 1..3_u8), 1..4), 1..6),
        ) {
            let [rows, columns] = [2, 9].map(|side| std::num::NonZero::new(side).unwrap());
            let (mut encoder, mut terminal) = (Encoder::new(), vt100::Parser::new(rows, columns, 0));
            for writes in frames {
                let mut grid = Grid::new(9, 1);
                for (column, text, color) in writes {
                    grid.write_wide(column, 0, &text, CellColor::Indexed(color), CellColor::Default);
                }
                terminal.process(encoder.encode(&grid).as_bytes());
                let (shown, wanted) = (terminal.screen().contents(), grid.to_string());
                prop_assert_eq!(shown.trim_end(), wanted.trim_end());
                prop_assert!(!wanted.contains('?'));
            }
        }
    }
}

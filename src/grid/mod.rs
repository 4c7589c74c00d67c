//! Character cells, and the glyphs and colours that they may hold.
//!
//! A [`GridFormat`] says what a terminal can show, and a [`Grid`] is one frame of it.

mod color;
mod glyphs;
mod mosaic;

use std::fmt::{self, Write as _};
use std::ops::{Index, IndexMut};

use unicode_width::UnicodeWidthChar;

pub use color::{CellColor, Colors};
pub use glyphs::Glyphs;

pub(crate) use glyphs::{BRAILLE_DOTS, SHADES, shade_of};
pub(crate) use mosaic::Mosaic;

/// The glyph of the cell that a wide character also covers. Unicode keeps this code point for a program's own use.
const RIGHT_HALF: char = '\u{fdd0}';

/// The columns that a character takes in a terminal. One that a terminal would obey shows as `?`.
#[cfg(any(feature = "cli", test))]
pub(crate) fn columns_of(character: char) -> usize {
    character.width().unwrap_or(1).min(2)
}

/// The character that a terminal is sent for the cell at `column` of a line, unless the one before covers it.
pub(crate) fn terminal_glyph(line: &[Cell], column: usize) -> Option<char> {
    let glyph = if is_covered(line, column + 1) { line[column].glyph } else { line[column].safe_glyph() };
    (!is_covered(line, column)).then_some(glyph)
}

/// Whether a line has the right half of a wide character at `column`.
pub(crate) fn is_covered(line: &[Cell], column: usize) -> bool {
    line.get(column).is_some_and(|cell| cell.is_right_half()) && column > 0 && line[column - 1].glyph.width() == Some(2)
}

/// One character cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// A character that is one column wide.
    pub glyph: char,
    /// The colour of the glyph.
    pub fg: CellColor,
    /// The colour behind it.
    pub bg: CellColor,
}

impl Cell {
    /// A space in the terminal's own colours. In an overlay, it lets the picture through.
    pub const BLANK: Self = Self::new(' ', CellColor::Default, CellColor::Default);

    /// A glyph in two colours.
    pub const fn new(glyph: char, fg: CellColor, bg: CellColor) -> Self {
        Self { glyph, fg, bg }
    }

    /// The glyph, or `?` if a terminal would obey it or give it another width than one column.
    pub(crate) fn safe_glyph(self) -> char {
        match self.glyph {
            RIGHT_HALF => ' ',
            glyph if glyph.width() == Some(1) => glyph,
            _ => '?',
        }
    }

    /// Whether it belongs to the wide character on its left.
    fn is_right_half(self) -> bool {
        self.glyph == RIGHT_HALF
    }
}

/// Rows of cells, indexed by `(column, row)`. It displays as plain text, without colours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    columns: u32,
    rows: u32,
    cells: Vec<Cell>,
}

impl Grid {
    /// A grid of blank cells.
    pub fn new(columns: u32, rows: u32) -> Self {
        Self { columns, rows, cells: vec![Cell::BLANK; columns as usize * rows as usize] }
    }

    /// The width, in cells.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The height, in cells.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// Writes a line of text from a cell rightward. What does not fit is left out.
    pub fn write(&mut self, column: u32, row: u32, text: &str, fg: CellColor, bg: CellColor) {
        if row < self.rows {
            for (column, glyph) in (column..self.columns).zip(text.chars()) {
                self.put(column, row, Cell::new(glyph, fg, bg));
            }
        }
    }

    /// As [`Self::write`], but a wide character takes two cells, and one of no width is left out.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn write_wide(&mut self, mut column: u32, row: u32, text: &str, fg: CellColor, bg: CellColor) {
        for glyph in text.chars().filter(|&glyph| columns_of(glyph) > 0 && glyph != RIGHT_HALF) {
            let end = column.saturating_add(columns_of(glyph) as u32);
            if end > self.columns || row >= self.rows {
                return;
            }
            for (column, glyph) in (column..end).zip([glyph, RIGHT_HALF]) {
                self.put(column, row, Cell::new(glyph, fg, bg));
            }
            column = end;
        }
    }

    /// As in a terminal, writing over half of a wide character clears the other half.
    fn put(&mut self, column: u32, row: u32, cell: Cell) {
        if column > 0 && self[(column, row)].is_right_half() {
            self[(column - 1, row)].glyph = ' ';
        }
        if column + 1 < self.columns && self[(column + 1, row)].is_right_half() {
            self[(column + 1, row)].glyph = ' ';
        }
        self[(column, row)] = cell;
    }

    /// A copy in the nearest of these colours.
    #[cfg(feature = "terminal")]
    pub(crate) fn in_colors(&self, colors: Colors) -> Self {
        let mut known = std::collections::HashMap::new();
        let mut nearest = |color| *known.entry(color).or_insert_with(|| colors.nearest(color));
        Self {
            cells: self.cells.iter().map(|cell| Cell::new(cell.glyph, nearest(cell.fg), nearest(cell.bg))).collect(),
            ..*self
        }
    }

    pub(crate) fn from_cells(columns: u32, cells: Vec<Cell>) -> Self {
        Self { columns, rows: cells.len() as u32 / columns, cells }
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.columns.max(1) as usize)
    }

    fn offset(&self, (column, row): (u32, u32)) -> usize {
        assert!(column < self.columns, "column {column} of {}", self.columns);
        row as usize * self.columns as usize + column as usize
    }
}

impl Index<(u32, u32)> for Grid {
    type Output = Cell;

    fn index(&self, at: (u32, u32)) -> &Cell {
        &self.cells[self.offset(at)]
    }
}

impl IndexMut<(u32, u32)> for Grid {
    fn index_mut(&mut self, at: (u32, u32)) -> &mut Cell {
        let offset = self.offset(at);
        &mut self.cells[offset]
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in self.lines() {
            (0..line.len())
                .filter_map(|column| terminal_glyph(line, column))
                .try_for_each(|glyph| f.write_char(glyph))?;
            f.write_char('\n')?;
        }
        Ok(())
    }
}

/// The kind of grid to make of a picture.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct GridFormat {
    /// The width, in cells.
    pub columns: u32,
    /// The height, in cells.
    pub rows: u32,
    /// The characters to choose from.
    pub glyphs: Glyphs,
    /// The colours to choose from.
    pub colors: Colors,
    /// A cell's width over its height.
    pub cell_aspect: f32,
    /// The rate-distortion lambda: how much error is put up with to spare the terminal's bytes.
    /// At 0 each cell is the best fit; 1 is the default.
    /// Flat pixel art and the console ramp are exact whatever it is.
    #[doc(alias("lambda", "rate-distortion"))]
    pub thrift: f32,
    /// About the most bytes that an [`Encoder`](crate::Encoder) should need for this grid, after the last that was
    /// [submitted](crate::Renderer::submit). The worst cells come first, and later grids bring the rest.
    /// A first grid takes at least a byte a cell, and an overlay is not counted.
    pub budget: Option<u32>,
}

impl GridFormat {
    /// The most columns in a grid that is rendered.
    pub const MAX_COLUMNS: u32 = 1024;
    /// The most rows in a grid that is rendered.
    pub const MAX_ROWS: u32 = 512;

    /// Block glyphs in 24-bit colour, in cells that are twice as high as wide.
    pub fn new(columns: u32, rows: u32) -> Self {
        Self {
            columns,
            rows,
            glyphs: Glyphs::Blocks,
            colors: Colors::True,
            cell_aspect: 0.5,
            thrift: 1.0,
            budget: None,
        }
    }

    /// Chooses the characters.
    #[must_use]
    pub fn with_glyphs(self, glyphs: Glyphs) -> Self {
        Self { glyphs, ..self }
    }

    /// Chooses the colours.
    #[must_use]
    pub fn with_colors(self, colors: Colors) -> Self {
        Self { colors, ..self }
    }

    /// Sets how much error is put up with to spare bytes.
    #[must_use]
    pub fn with_thrift(self, thrift: f32) -> Self {
        Self { thrift, ..self }
    }

    /// Sets the most bytes for this grid.
    #[must_use]
    pub fn with_budget(self, budget: Option<u32>) -> Self {
        Self { budget, ..self }
    }

    /// The grid's size for flat sprites, which have a pixel in the upper and in the lower half of each cell.
    pub fn pixels(&self) -> glam::UVec2 {
        glam::UVec2::new(self.columns, self.rows.saturating_mul(2))
    }

    /// The whole grid's width over its height, as it is seen.
    pub fn aspect(&self) -> f32 {
        self.columns as f32 * self.cell_aspect / self.rows as f32
    }
}

//! Cells as SVG and HTML.
//!
//! Blocks and braille are drawn as geometry: few fonts have them all, and none fills its cell without seams.

mod html;
mod svg;

use std::fmt::{self, Display, Write};
use std::io;

use glam::{FloatExt, UVec2, Vec2};

pub use html::Html;
pub use svg::Svg;

use crate::grid::{BRAILLE_DOTS, Cell, CellColor, Grid, Mosaic, shade_of};
use crate::render::{Background, Paper};

/// In CSS pixels.
const CELL: Vec2 = Vec2::new(8.0, 16.0);
const DOT_RADIUS: f32 = 1.45;
/// These fonts' glyphs are 0.6 of their size wide.
const FONT: &str = "13.3px/16px 'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace";

/// A cell as it is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Painted {
    glyph: char,
    fg: Rgb,
    bg: Rgb,
    /// Whether its background is left out.
    is_clear: bool,
}

impl Painted {
    fn new(cell: Cell, paper: Paper) -> Self {
        let (glyph, [fg, bg]) =
            (Some(cell.safe_glyph()).filter(|&glyph| is_text(glyph)).unwrap_or('?'), paper.default_colors());
        let is_clear = cell.bg == CellColor::Default && paper.background == Some(Background::Transparent);
        let bg = Rgb(cell.bg.to_rgb().unwrap_or(bg));
        let fg = Rgb(cell.fg.to_rgb().unwrap_or(fg));
        // A font's shades leave gaps between rows.
        let mixed =
            |share| Rgb(std::array::from_fn(|at| f32::from(bg.0[at]).lerp(fg.0[at].into(), share).round() as u8));
        let (glyph, bg) = shade_of(glyph).filter(|_| !is_clear).map_or((glyph, bg), |share| (' ', mixed(share)));
        Self { glyph, fg: if glyph == ' ' { bg } else { fg }, bg, is_clear }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rgb([u8; 3]);

impl Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// What a glyph inks, measured from its cell's top left.
enum Ink {
    /// Each a corner and a size.
    Rectangles(Vec<[Vec2; 2]>),
    Dots(Vec<Vec2>),
    Text,
}

fn ink_of(glyph: char) -> Ink {
    if let Some(dots @ 0..256) = u32::from(glyph).checked_sub(0x2800) {
        let raised = (0..8_u8).filter(|&dot| dots & BRAILLE_DOTS[usize::from(dot)] != 0);
        return Ink::Dots(raised.map(|dot| Vec2::new((dot % 2).into(), (dot / 2).into()) * 4.0 + 2.0).collect());
    }
    let Some(Mosaic { columns, rows, bits }) = Mosaic::of(glyph) else { return Ink::Text };
    // Runs along each row, joined to a like one just above.
    let mut runs: Vec<[u32; 4]> = Vec::new();
    for row in 0..rows {
        let inked = (u32::from(bits) >> (row * columns)) & ((1 << columns) - 1);
        let (left, width) = (inked.trailing_zeros(), inked.count_ones());
        match runs.last_mut() {
            Some(above) if [above[0], above[2], above[1] + above[3]] == [left, width, row] => above[3] += 1,
            _ if inked != 0 => runs.push([left, row, width, 1]),
            _ => {}
        }
    }
    let at = |x: u32, y: u32| (Vec2::new(x as f32 / columns as f32, y as f32 / rows as f32) * CELL).round();
    let rectangle = |&[x, y, width, height]: &[u32; 4]| [at(x, y), at(x + width, y + height) - at(x, y)];
    Ink::Rectangles(runs.iter().map(rectangle).collect())
}

/// Whether XML allows it.
fn is_text(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// Displays as text that no parser takes for markup.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ => f.write_char(if is_text(character) { character } else { char::REPLACEMENT_CHARACTER }),
        })
    }
}

/// The frames so far, laid over each other.
#[derive(Debug, Default)]
struct Shown {
    columns: u32,
    cells: Vec<Painted>,
    paper: Paper,
}

impl Shown {
    fn size(&self) -> UVec2 {
        UVec2::new(self.columns, self.cells.len() as u32 / self.columns)
    }

    /// Takes the next frame, and gives the indices of the cells that changed: for the first, all.
    fn update(&mut self, grid: &Grid) -> io::Result<Vec<usize>> {
        let cells: Vec<_> = grid.cells().iter().map(|&cell| Painted::new(cell, self.paper)).collect();
        if cells.is_empty()
            || !self.cells.is_empty() && (self.columns, self.cells.len()) != (grid.columns(), cells.len())
        {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the grid is empty, or not of the first one's size",
            ));
        }
        let changed = (0..cells.len()).filter(|&index| self.cells.get(index) != Some(&cells[index])).collect();
        (self.columns, self.cells) = (grid.columns(), cells);
        Ok(changed)
    }
}

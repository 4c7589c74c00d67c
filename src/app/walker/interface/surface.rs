//! What the interface is drawn on: cells, which a screen of pixels shows as sprites in the level's font.

use glam::{IVec2, UVec2, ivec2, uvec2};

use super::lettering::Lettering;
use crate::engine::Screen;
use crate::grid::{Cell, CellColor, Colors, Glyphs, Grid, terminal_glyph};
use crate::input::Event;
use crate::scene::{Color, Sprite};

/// The font is enlarged for as long as the screen has room for so many cells.
const FEWEST_CELLS: UVec2 = UVec2::new(64, 24);
/// Between two lines, in the font's pixels.
const LEADING: u32 = 2;
const PANEL_OPACITY: f32 = 0.9;
/// Of a window that has no colour of its own.
const OUTLINE: u32 = 0x87d7ff;
/// The glyphs of an outline, each with the two ways that its line goes from the middle of the cell.
const RULES: [(char, [IVec2; 2]); 6] = [
    ('─', [IVec2::NEG_X, IVec2::X]),
    ('│', [IVec2::NEG_Y, IVec2::Y]),
    ('┌', [IVec2::X, IVec2::Y]),
    ('┐', [IVec2::NEG_X, IVec2::Y]),
    ('└', [IVec2::X, IVec2::NEG_Y]),
    ('┘', [IVec2::NEG_X, IVec2::NEG_Y]),
];

#[derive(Clone, Copy)]
pub struct Metrics<'a> {
    pub lettering: &'a Lettering,
    pub screen: Screen,
    /// Whether the level has rules.
    is_game: bool,
    /// The side of one of the font's pixels, if text is drawn as sprites and not as the overlay's characters.
    pub text_scale: Option<u32>,
    pub cells: UVec2,
    /// In the screen's pixels.
    pub cell_size: UVec2,
}

impl<'a> Metrics<'a> {
    /// Only a game draws text as sprites. A wall of tabs hides too many of its pixels.
    pub fn new(screen: Screen, lettering: &'a Lettering, is_game: bool) -> Self {
        if !is_game || screen.grid.is_some() || screen.icons.is_some() {
            let cell_size = (screen.pixels / screen.cells.max(UVec2::ONE)).max(UVec2::ONE);
            return Self { lettering, screen, is_game, text_scale: None, cells: screen.cells, cell_size };
        }
        let smallest = lettering.glyph_size + UVec2::Y * LEADING;
        let scale = (screen.pixels / (smallest * FEWEST_CELLS)).min_element().clamp(1, Sprite::MAX_SCALE);
        let cell_size = smallest * scale;
        Self { lettering, screen, is_game, text_scale: Some(scale), cells: screen.pixels / cell_size, cell_size }
    }

    /// Whether pixel art comes out well enough to be read.
    pub fn shows_pixels(&self) -> bool {
        let has_blocks = |glyphs| !matches!(glyphs, Glyphs::Ramp | Glyphs::Ascii | Glyphs::Custom | Glyphs::Braille);
        self.text_scale.is_some()
            || self.screen.grid.is_some_and(|it| has_blocks(it.glyphs) && it.colors != Colors::None)
    }

    /// A game's windows have a thin line round them, unless the screen may lack its glyphs.
    pub fn outline(&self, color: Option<Color>) -> Option<CellColor> {
        (self.is_game && self.shows_pixels()).then(|| cell_color(color.unwrap_or(Color::hex(OUTLINE))))
    }

    /// The top left of a cell, in the screen's pixels.
    pub fn corner_of(&self, cell: UVec2) -> IVec2 {
        let spare = self.screen.pixels.saturating_sub(self.cells * self.cell_size);
        (spare / 2 + cell * self.cell_size).as_ivec2()
    }

    /// The same event, with the mouse over one of these cells.
    pub fn in_cells(&self, event: Event) -> Event {
        match event {
            Event::Mouse { action, pixel, modifiers, .. } if self.text_scale.is_some() => {
                let cell = pixel.saturating_sub(self.corner_of(UVec2::ZERO).as_uvec2()) / self.cell_size;
                Event::mouse(action, cell, pixel, modifiers)
            }
            _ => event,
        }
    }
}

pub struct Surface<'a> {
    pub metrics: Metrics<'a>,
    pub grid: Grid,
    /// They are under the grid.
    pub sprites: Vec<Sprite>,
}

impl<'a> Surface<'a> {
    pub fn new(metrics: Metrics<'a>) -> Self {
        Self { metrics, grid: Grid::new(metrics.cells.x, metrics.cells.y), sprites: Vec::new() }
    }

    /// The sprites, and the overlay.
    pub fn finish(self) -> (Vec<Sprite>, Grid) {
        let Self { metrics, grid, mut sprites } = self;
        let Some(scale) = metrics.text_scale else { return (sprites, grid) };
        // Every background comes first, since a glyph may reach into the next row.
        for (row, line) in (0..).zip(grid.lines()) {
            sprites.extend(runs(line, |cell| cell.bg).map(|(columns, color)| {
                let size = metrics.cell_size * uvec2(columns.len() as u32, 1);
                let corner = metrics.corner_of(uvec2(columns.start as u32, row));
                Sprite::rectangle(size, color).with_opacity(PANEL_OPACITY).at(corner)
            }));
        }
        for (row, line) in (0..).zip(grid.lines()) {
            for (columns, color) in runs(line, |cell| if cell.fg == cell.bg { CellColor::Default } else { cell.fg }) {
                for column in columns.clone() {
                    let corner = metrics.corner_of(uvec2(column as u32, row));
                    sprites.extend(arms_of(line[column].glyph).map(|way| arm(way, corner, &metrics, scale, color)));
                }
                for (column, text) in phrases(line, columns) {
                    let corner = metrics.corner_of(uvec2(column as u32, row)) + ivec2(0, (scale * LEADING / 2) as i32);
                    sprites.extend(metrics.lettering.line(&text, corner, scale, color));
                }
            }
        }
        (sprites, Grid::new(metrics.screen.cells.x, metrics.screen.cells.y))
    }
}

fn arms_of(glyph: char) -> impl Iterator<Item = IVec2> {
    RULES.into_iter().filter(move |rule| rule.0 == glyph).flat_map(|rule| rule.1)
}

/// A line from the middle of a cell to one of its sides.
fn arm(way: IVec2, corner: IVec2, metrics: &Metrics<'_>, scale: u32, color: Color) -> Sprite {
    let (cell, thickness) = (metrics.cell_size.as_ivec2(), scale as i32);
    let middle = (cell - thickness) / 2;
    let start = IVec2::select(way.cmplt(IVec2::ZERO), IVec2::ZERO, middle);
    let end = IVec2::select(way.cmpgt(IVec2::ZERO), cell, middle + thickness);
    Sprite::rectangle((end - start).as_uvec2(), color).at(corner + start)
}

type Columns = std::ops::Range<usize>;

/// The runs of a line that have one colour, other than the terminal's own.
fn runs(line: &[Cell], color_of: fn(&Cell) -> CellColor) -> impl Iterator<Item = (Columns, Color)> {
    let mut end = 0;
    line.chunk_by(move |a, b| color_of(a) == color_of(b)).filter_map(move |run| {
        end += run.len();
        let [red, green, blue] = color_of(&run[0]).to_rgb()?;
        Some((end - run.len()..end, Color::hex(u32::from_be_bytes([0, red, green, blue]))))
    })
}

/// Text is set with the font's own spacing, and starts again at its column after two spaces, so that lists line up.
fn phrases(line: &[Cell], columns: Columns) -> Vec<(usize, String)> {
    let (mut phrases, mut spaces) = (Vec::<(usize, String)>::new(), usize::MAX);
    for (column, glyph) in columns.filter_map(|column| Some((column, terminal_glyph(line, column)?))) {
        let glyph = if arms_of(glyph).next().is_some() { ' ' } else { glyph };
        match phrases.last_mut() {
            _ if glyph == ' ' => {}
            // The mark of a list's chosen row must not move its label.
            Some((_, text)) if spaces < 2 && text != ">" => {
                text.extend(std::iter::repeat_n(' ', spaces).chain([glyph]))
            }
            _ => phrases.push((column, glyph.into())),
        }
        spaces = if glyph == ' ' { spaces.saturating_add(1) } else { 0 };
    }
    phrases
}

pub fn cell_color(color: Color) -> CellColor {
    let [red, green, blue] = color.to_srgb8();
    CellColor::Rgb(red, green, blue)
}

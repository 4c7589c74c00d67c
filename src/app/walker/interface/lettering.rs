//! Text as sprites, in the level's font.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::{IVec2, UVec2, uvec2};

use crate::grid::columns_of;
use crate::render::Typeface;
use crate::scene::{Color, Filter, Font, Palette, Picture, Sprite, Stencil};

/// For a font that lacks them.
const SYMBOLS: [(char, [&str; 7]); 4] = [
    ('♥', [".##.##..", "#######.", "#######.", "#######.", ".#####..", "..###...", "...#...."]),
    ('★', ["...#....", "...#....", "#######.", ".#####..", "..###...", ".##.##..", ".#...#.."]),
    ('●', ["..###...", ".#####..", "#######.", "#######.", "#######.", ".#####..", "..###..."]),
    ('◆', ["...#....", "..###...", ".#####..", "#######.", ".#####..", "..###...", "...#...."]),
];
const MOST_OUTLINE_GLYPHS: usize = 4096;

pub struct Lettering {
    font: Font,
    /// Room for a letter, in the font's pixels.
    pub glyph_size: UVec2,
    /// A character that the font lacks is drawn from the outline font that paints cells. These are by scale.
    outline_glyphs: RefCell<HashMap<(char, u32), Picture>>,
}

impl Lettering {
    pub fn new(font: &Font) -> Self {
        let letters = ('A'..='Z').chain('a'..='z').chain('0'..='9').filter_map(|letter| font.glyph(letter));
        let mut sizes: Vec<_> = letters.map(Stencil::size).collect();
        sizes.sort_by_key(|size| size.x);
        let largest = sizes.iter().copied().fold(UVec2::ONE, UVec2::max);
        // A few letters that are one pixel wider than the rest, as the built-in m and w are, fit in a window's margin.
        let glyph_size = largest.with_x(sizes[sizes.len() * 3 / 4].x.max(largest.x - 1));
        let lacking = SYMBOLS.into_iter().filter(|&(symbol, _)| font.glyph(symbol).is_none());
        let font = lacking.fold(font.clone(), |font, (symbol, rows)| {
            font.with_glyph(symbol, Stencil::new(rows).expect("the rows are even"))
        });
        Self { font, glyph_size, outline_glyphs: RefCell::default() }
    }

    /// Whether the font itself has every character.
    pub fn has_all(&self, text: &str) -> bool {
        text.chars().all(|character| self.font.glyph(character).is_some())
    }

    /// In the font's pixels.
    pub fn size_of(&self, character: char) -> UVec2 {
        let in_cells = self.glyph_size * uvec2(columns_of(character) as u32, 1);
        self.font.glyph(character).map_or(in_cells, Stencil::size)
    }

    pub fn width_of(&self, text: &str) -> u32 {
        text.chars().map(|character| self.size_of(character).x).sum()
    }

    /// One character, at the origin. A palette colours the font's own.
    pub fn sprite(&self, character: char, scale: u32, color: Color, palette: Option<&Palette>) -> Sprite {
        match self.font.glyph(character) {
            Some(stencil) => stencil_sprite(stencil, scale, color, palette),
            None => {
                Sprite::pictures(&[self.outline_glyph(character, scale)], 1.0, Filter::Nearest).with_tint(color, 1.0)
            }
        }
    }

    fn outline_glyph(&self, character: char, scale: u32) -> Picture {
        let mut known = self.outline_glyphs.borrow_mut();
        if known.len() > MOST_OUTLINE_GLYPHS {
            known.clear();
        }
        let draw = || {
            // A line of the outline font has more room above and below its letters than a bitmap font's has.
            let size = (self.size_of(character) * scale * uvec2(4, 5) / 4).clamp(UVec2::ONE, UVec2::splat(1024));
            let coverage = Typeface::default().coverage(character, size);
            Picture::new(size.x, size.y, coverage.iter().map(|ink| [255, 255, 255, (ink * 255.0) as u8]).collect())
        };
        known.entry((character, scale)).or_insert_with(draw).clone()
    }

    /// A line of text, with the top left of its letters at `corner`.
    pub fn line(&self, text: &str, corner: IVec2, scale: u32, color: Color) -> Vec<Sprite> {
        let (mut left, height) = (corner.x, (self.glyph_size.y * scale) as i32);
        let mut sprites = Vec::new();
        for character in text.chars().filter(|&character| columns_of(character) > 0) {
            if !character.is_whitespace() {
                let sprite = self.sprite(character, scale, color, None);
                let top = corner.y + (height - sprite.size().y as i32) / 2;
                sprites.push(sprite.at(IVec2::new(left, top)));
            }
            left += (self.size_of(character).x * scale) as i32;
        }
        sprites
    }
}

/// In the palette's colours, or else all in one.
pub fn stencil_sprite(stencil: &Stencil, scale: u32, color: Color, palette: Option<&Palette>) -> Sprite {
    palette.map_or_else(|| Sprite::solid(stencil, color), |palette| Sprite::new(stencil, palette)).with_scale(scale)
}

/// The sprites, over copies of them in `color` at each of the offsets.
pub fn outlined(sprites: Vec<Sprite>, color: Color, offsets: impl IntoIterator<Item = IVec2>) -> Vec<Sprite> {
    let copies = |offset| sprites.iter().map(move |sprite| sprite.clone().with_tint(color, 1.0).translated(offset));
    offsets.into_iter().flat_map(copies).chain(sprites.iter().cloned()).collect()
}

/// The offsets of an outline so many pixels thick.
pub fn all_round(thickness: u32) -> impl Iterator<Item = IVec2> {
    let around = (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1).filter(|&step| step != IVec2::ZERO);
    around.map(move |step| step * thickness as i32)
}

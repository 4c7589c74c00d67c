//! How many pixels a cell is sampled with, and which glyphs are fitted to them.

use glam::UVec2;

use crate::grid::{Glyphs, SHADES};

/// As in `glyphs.wgsl`.
pub(crate) const GLYPHS_IN_A_ROW: usize = 16;
/// How many times as many rays fine sampling takes.
pub(crate) const FINENESS: u32 = 4;
/// A glyph for each brightness from 0 to 13. The original repeats itself too.
const CONSOLE_RAMP: &str = ".-,=+*%W#@%W#@";

/// A glyph set, and the pixels of a cell that it is fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CellSampling {
    pub glyphs: Glyphs,
    density: Density,
    /// How many characters a custom set has.
    custom: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Density {
    OnePixel,
    Usual,
    Fine,
    Finest,
}

impl CellSampling {
    /// The console ray caster's: one pixel a cell, which names its glyph.
    pub const CONSOLE: Self = Self { glyphs: Glyphs::Ramp, density: Density::OnePixel, custom: 0 };

    /// Spends samples on more pixels where the set has glyphs to show them, and returns those left.
    pub fn new(glyphs: Glyphs, samples: u32) -> (Self, u32) {
        let is_fine = match glyphs {
            Glyphs::Ascii | Glyphs::Custom => true,
            Glyphs::Blocks | Glyphs::Sextants | Glyphs::Octants => samples >= FINENESS,
            _ => false,
        };
        let density = if is_fine { Density::Fine } else { Density::Usual };
        (Self { glyphs, density, custom: 0 }, if is_fine { (samples / FINENESS).max(1) } else { samples })
    }

    /// For a picture, whose pixels cost no rays: as many as a terminal's cell has, where glyphs can show them.
    pub fn finest(glyphs: Glyphs) -> Self {
        let (sampling, _) = Self::new(glyphs, FINENESS);
        if sampling.density == Density::Fine { Self { density: Density::Finest, ..sampling } } else { sampling }
    }

    /// `characters` are those of [`Glyphs::Custom`].
    pub fn with_custom(self, characters: &[char]) -> Self {
        Self { custom: if self.glyphs == Glyphs::Custom { characters.len() as u32 } else { 0 }, ..self }
    }

    pub fn pixels(self) -> UVec2 {
        let usual = UVec2::new(2, if self.glyphs == Glyphs::Sextants { 3 } else { 4 });
        match self.density {
            Density::OnePixel => UVec2::ONE,
            Density::Usual => usual,
            Density::Fine => 2 * usual,
            Density::Finest => 4 * usual,
        }
    }

    /// The index of the first glyph that is not a pattern of parts.
    pub fn first_extra(self) -> u32 {
        let (columns, rows) = self.glyphs.parts();
        (1_u32 << (columns * rows)).next_multiple_of(GLYPHS_IN_A_ROW as u32)
    }

    /// How many glyphs are searched besides the patterns.
    pub fn extra_count(self) -> u32 {
        match (self.glyphs, self.density) {
            (_, Density::OnePixel) => CONSOLE_RAMP.len() as u32,
            // On eight pixels the octants fit any split exactly, so that no other glyph could win.
            (Glyphs::Octants, Density::Usual) => 0,
            _ => self.glyphs.extras().len() as u32 + self.custom,
        }
    }

    /// The index of the lightest shade. They have a row of the table to themselves, which is not searched.
    pub fn first_shade(self) -> Option<u32> {
        self.glyphs
            .has_shades()
            .then(|| self.first_extra() + self.glyphs.extras().len().next_multiple_of(GLYPHS_IN_A_ROW) as u32)
    }

    /// The glyph of each index of the table. It is the same at every density, so one can take over from another.
    pub fn glyph_list(self, custom: &[char]) -> Vec<char> {
        let mut list = self.glyphs.patterns();
        list.resize(self.first_extra() as usize, ' ');
        list.extend(if self == Self::CONSOLE { CONSOLE_RAMP.chars().collect() } else { self.glyphs.extras() });
        list.extend(&custom[..self.custom as usize]);
        if let Some(first) = self.first_shade() {
            list.resize(first as usize, ' ');
            list.extend(SHADES);
        }
        list.resize(list.len().next_multiple_of(GLYPHS_IN_A_ROW), ' ');
        list
    }
}

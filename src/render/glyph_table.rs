//! The table of glyphs that `quantize` searches. `glyphs.wgsl` gives its layout.

use glam::UVec2;

use super::coverage::coverage;
use super::gpu::{Gpu, Texture, extent, rows_of};
use super::typeface::Typeface;
use crate::grid::Glyphs;

const GLYPHS_IN_A_ROW: usize = 16;
/// How many times the rays a fine lattice takes.
const FINENESS: u32 = 4;
/// A glyph for each brightness from 0 to 13. The original repeats itself too.
const CONSOLE_RAMP: &str = ".-,=+*%W#@%W#@";

/// A glyph set, and the pixels of a cell that it is fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Lattice {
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

impl Lattice {
    /// The console ray caster's: a pixel's alpha picks the glyph.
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

    /// For a picture, whose pixels cost nothing to come by: as many as a terminal's cell has, where glyphs can show them.
    pub fn finest(glyphs: Glyphs) -> Self {
        let (lattice, _) = Self::new(glyphs, FINENESS);
        if lattice.density == Density::Fine { Self { density: Density::Finest, ..lattice } } else { lattice }
    }

    pub fn in_typeface(self, typeface: &Typeface) -> Self {
        Self { custom: if self.glyphs == Glyphs::Custom { typeface.characters.len() as u32 } else { 0 }, ..self }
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

    /// The glyph of each index of the table. It is the same however fine the lattice, so one can take over from another.
    pub fn glyph_list(self, typeface: &Typeface) -> Vec<char> {
        let mut list = self.glyphs.patterns();
        list.resize(self.first_extra() as usize, ' ');
        list.extend(if self == Self::CONSOLE { CONSOLE_RAMP.chars().collect() } else { self.glyphs.extras() });
        list.extend(&typeface.characters[..self.custom as usize]);
        list.resize(list.len().next_multiple_of(GLYPHS_IN_A_ROW), ' ');
        list
    }

    pub fn upload_table(self, gpu: &mut Gpu, typeface: &Typeface) -> Texture {
        let mut bytes = Vec::new();
        let list = self.glyph_list(typeface);
        for row in list.chunks(GLYPHS_IN_A_ROW) {
            let inks: Vec<_> = row.iter().map(|&glyph| Ink::of(glyph, self.pixels(), typeface)).collect();
            for pixel in 0..self.pixels().element_product() as usize {
                bytes.extend(inks.iter().map(|ink| (ink.pixels[pixel] * 255.0).round() as u8));
            }
            bytes.extend(inks.iter().flat_map(|ink| ink.mean.to_le_bytes()));
            bytes.extend(inks.iter().flat_map(|ink| ink.variance.to_le_bytes()));
        }
        let rows = (list.len() / GLYPHS_IN_A_ROW) as u32;
        let stride = bytes.len() as u32 / rows;
        let table = gpu.table("glyph table", UVec2::new(stride / 16, rows));
        gpu.queue.write_texture(table.at(UVec2::ZERO), &bytes, rows_of(stride), extent(table.size()));
        table
    }
}

/// A glyph's coverage of a lattice.
struct Ink {
    pixels: Vec<f32>,
    mean: f32,
    /// Of the glyph as a terminal draws it: detail too fine for the lattice still shows, as error.
    variance: f32,
}

impl Ink {
    fn of(glyph: char, lattice: UVec2, typeface: &Typeface) -> Self {
        let size = UVec2::new(8, 16_u32.next_multiple_of(lattice.y));
        let drawn = coverage(glyph, size, typeface);
        let share = lattice.element_product() as f32 / drawn.len() as f32;
        let mean = drawn.iter().sum::<f32>() / drawn.len() as f32;
        let mut pixels = vec![0.0; lattice.element_product() as usize];
        for (index, ink) in (0..).zip(&drawn) {
            let pixel = UVec2::new(index % size.x, index / size.x) * lattice / size;
            pixels[(pixel.y * lattice.x + pixel.x) as usize] += ink * share;
        }
        Self { pixels, mean, variance: drawn.iter().map(|ink| (ink - mean).powi(2)).sum::<f32>() / drawn.len() as f32 }
    }
}

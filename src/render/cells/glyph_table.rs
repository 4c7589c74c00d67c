//! The table of glyphs that `fit` searches. `glyphs.wgsl` gives its layout.

use glam::UVec2;

use super::typeface::Typeface;
use crate::render::device::{Gpu, Texture, extent, rows_of};
use crate::render::shader::{CellSampling, GLYPHS_IN_A_ROW};

pub(super) fn upload_glyph_table(gpu: &mut Gpu, sampling: CellSampling, typeface: &Typeface) -> Texture {
    let mut bytes = Vec::new();
    let list = sampling.glyph_list(&typeface.characters);
    for row in list.chunks(GLYPHS_IN_A_ROW) {
        let inks: Vec<_> = row.iter().map(|&glyph| Ink::of(glyph, sampling.pixels(), typeface)).collect();
        for pixel in 0..sampling.pixels().element_product() as usize {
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

/// A glyph's coverage of a cell's pixels.
struct Ink {
    pixels: Vec<f32>,
    mean: f32,
    /// Of the glyph as a terminal draws it: detail too fine for those pixels still shows, as error.
    variance: f32,
}

impl Ink {
    fn of(glyph: char, resolution: UVec2, typeface: &Typeface) -> Self {
        let size = UVec2::new(8, 16_u32.next_multiple_of(resolution.y));
        let drawn = typeface.coverage(glyph, size);
        let share = resolution.element_product() as f32 / drawn.len() as f32;
        let mean = drawn.iter().sum::<f32>() / drawn.len() as f32;
        let mut pixels = vec![0.0; resolution.element_product() as usize];
        for (index, ink) in (0..).zip(&drawn) {
            let pixel = UVec2::new(index % size.x, index / size.x) * resolution / size;
            pixels[(pixel.y * resolution.x + pixel.x) as usize] += ink * share;
        }
        Self { pixels, mean, variance: drawn.iter().map(|ink| (ink - mean).powi(2)).sum::<f32>() / drawn.len() as f32 }
    }
}

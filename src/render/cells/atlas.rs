//! The glyph atlas: the coverage of the glyphs seen so far, for cells of one size.

use std::collections::HashMap;

use glam::UVec2;

use super::typeface::Typeface;
use crate::grid::{Cell, CellColor};
use crate::render::device::{Commands, Gpu};
use crate::render::shader::records::{self, pack_rgb};
use crate::render::shader::{Background, Paper};

/// Enough for any one glyph set, with text.
const FIRST_SLOTS: usize = 512;

pub(crate) struct Atlas {
    pub cell_size: UVec2,
    typeface: Typeface,
    slots: HashMap<char, u32>,
    coverages: Vec<u8>,
    /// How many of those bytes the buffer has.
    uploaded: usize,
    buffer: wgpu::Buffer,
}

impl Atlas {
    /// Each of `first` gets the slot of its index.
    pub fn new(gpu: &mut Gpu, cell_size: UVec2, typeface: &Typeface, first: &[char]) -> Self {
        let buffer = gpu.storage("atlas", FIRST_SLOTS * cell_size.element_product() as usize);
        let mut atlas = Self {
            cell_size,
            typeface: typeface.clone(),
            slots: HashMap::new(),
            coverages: Vec::new(),
            uploaded: 0,
            buffer,
        };
        for &glyph in first {
            atlas.add(glyph);
        }
        atlas
    }

    fn add(&mut self, glyph: char) -> u32 {
        let slot = self.coverages.len() as u32 / self.cell_size.element_product();
        self.coverages
            .extend(self.typeface.coverage(glyph, self.cell_size).iter().map(|ink| (ink * 255.0).round() as u8));
        self.slots.insert(glyph, slot);
        slot
    }

    /// The terminal's default colours are painted as the paper has them.
    pub fn record(&mut self, cell: Cell, paper: Paper) -> records::Cell {
        let (glyph, [fg, bg]) = (cell.safe_glyph(), paper.default_colors());
        let is_clear = cell.bg == CellColor::Default && paper.background == Some(Background::Transparent);
        records::Cell {
            glyph: self.slots.get(&glyph).copied().unwrap_or_else(|| self.add(glyph)),
            fg: pack_rgb(cell.fg.to_rgb().unwrap_or(fg)),
            bg: if is_clear { records::Cell::DEFAULT_COLOR } else { pack_rgb(cell.bg.to_rgb().unwrap_or(bg)) },
        }
    }

    /// The buffer, with every glyph that has been recorded.
    pub fn upload(&mut self, commands: &mut Commands<'_>) -> &wgpu::Buffer {
        if std::mem::replace(&mut self.uploaded, self.coverages.len()) < self.coverages.len() {
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(&self.coverages);
            commands.write_growing(&mut self.buffer, "atlas", &words);
        }
        &self.buffer
    }
}

//! From cells to pixels, through an atlas of the glyphs seen so far.

use std::collections::HashMap;

use glam::UVec2;

use super::commands::Commands;
use super::coverage::coverage;
use super::gpu::{Gpu, Texture};
use super::kernel::Kernel;
use super::records::{self, pack_rgb};
use crate::grid::Grid;

/// The resources for grids and cells of one size.
pub(super) struct Painter {
    canvas: records::Canvas,
    slots: HashMap<char, u32>,
    coverages: Vec<u8>,
    atlas: wgpu::Buffer,
    cells: wgpu::Buffer,
    uniform: wgpu::Buffer,
    picture: Texture,
}

impl Painter {
    /// Enough for any one glyph set, with text.
    const FIRST_SLOTS: usize = 512;

    pub fn new(gpu: &mut Gpu, grid_size: UVec2, cell_size: UVec2) -> Self {
        Self {
            canvas: records::Canvas { grid_size, cell_size },
            slots: HashMap::new(),
            coverages: Vec::new(),
            atlas: gpu.storage("atlas", Self::FIRST_SLOTS * cell_size.element_product() as usize),
            cells: gpu.storage("painted cells", grid_size.element_product() as usize * size_of::<records::Cell>()),
            uniform: gpu.uniform::<records::Canvas>("canvas"),
            picture: gpu.picture("painting", grid_size * cell_size),
        }
    }

    pub fn fits(&self, grid_size: UVec2, cell_size: UVec2) -> bool {
        (self.canvas.grid_size, self.canvas.cell_size) == (grid_size, cell_size)
    }

    fn slot(&mut self, glyph: char) -> u32 {
        let next = self.slots.len() as u32;
        *self.slots.entry(glyph).or_insert_with(|| {
            self.coverages.extend(coverage(glyph, self.canvas.cell_size).iter().map(|ink| (ink * 255.0).round() as u8));
            next
        })
    }

    /// The terminal's own colours are painted as white on black.
    pub fn paint(&mut self, commands: &mut Commands<'_>, grid: &Grid) -> &Texture {
        let known = self.slots.len();
        let cells: Vec<_> = (grid.cells().iter())
            .map(|cell| records::Cell {
                glyph: self.slot(cell.safe_glyph()),
                fg: pack_rgb(cell.fg.to_rgb().unwrap_or([255; 3])),
                bg: pack_rgb(cell.bg.to_rgb().unwrap_or([0; 3])),
            })
            .collect();
        if self.slots.len() > known {
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(&self.coverages);
            commands.write_growing(&mut self.atlas, "atlas", &words);
        }
        commands.write(&self.cells, &cells);
        commands.write(&self.uniform, &[self.canvas]);

        let [cells, atlas, canvas] = &[&self.cells, &self.atlas, &self.uniform].map(wgpu::Buffer::as_entire_binding);
        commands.dispatch(Kernel::Paint, self.picture.size(), &[cells, atlas, &self.picture.binding(), canvas]);
        &self.picture
    }
}

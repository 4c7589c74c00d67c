//! From cells to pixels.

use glam::UVec2;

use super::atlas::Atlas;
use super::commands::Commands;
use super::gpu::{Gpu, Texture};
use super::kernel::Kernel;
use super::records;
use super::typeface::Typeface;
use crate::grid::Grid;

/// The resources for grids and cells of one size.
pub(super) struct Painter {
    canvas: records::Canvas,
    atlas: Atlas,
    cells: wgpu::Buffer,
    uniform: wgpu::Buffer,
    picture: Texture,
}

impl Painter {
    pub fn new(gpu: &mut Gpu, grid_size: UVec2, cell_size: UVec2, typeface: &Typeface) -> Self {
        Self {
            canvas: records::Canvas { grid_size, cell_size },
            atlas: Atlas::new(gpu, cell_size, typeface, &[]),
            cells: gpu.storage("painted cells", grid_size.element_product() as usize * size_of::<records::Cell>()),
            uniform: gpu.uniform::<records::Canvas>("canvas"),
            picture: gpu.picture("painting", grid_size * cell_size),
        }
    }

    pub fn fits(&self, grid_size: UVec2, cell_size: UVec2) -> bool {
        (self.canvas.grid_size, self.canvas.cell_size) == (grid_size, cell_size)
    }

    pub fn paint(&mut self, commands: &mut Commands<'_>, grid: &Grid) -> &Texture {
        let cells: Vec<_> = grid.cells().iter().map(|&cell| self.atlas.record(cell)).collect();
        commands.write(&self.cells, &cells);
        commands.write(&self.uniform, &[self.canvas]);

        let [cells, atlas, canvas] =
            &[&self.cells, self.atlas.upload(commands), &self.uniform].map(wgpu::Buffer::as_entire_binding);
        commands.dispatch(Kernel::Paint, self.picture.size(), &[cells, atlas, &self.picture.binding(), canvas]);
        &self.picture
    }
}

//! From cells to pixels.

use glam::UVec2;

use super::atlas::Atlas;
use super::typeface::Typeface;
use crate::grid::Grid;
use crate::render::device::{Commands, Gpu, Texture};
use crate::render::shader::records::{self, PaintParams};
use crate::render::shader::{Kernel, Paper};

/// The resources for grids and cells of one size.
pub(crate) struct Painter {
    params: PaintParams,
    atlas: Atlas,
    cells: wgpu::Buffer,
    uniform: wgpu::Buffer,
    picture: Texture,
}

impl Painter {
    pub fn new(gpu: &mut Gpu, grid_size: UVec2, cell_size: UVec2, typeface: &Typeface) -> Self {
        Self {
            params: PaintParams { grid_size, cell_size },
            atlas: Atlas::new(gpu, cell_size, typeface, &[]),
            cells: gpu.storage("painted cells", grid_size.element_product() as usize * size_of::<records::Cell>()),
            uniform: gpu.uniform::<PaintParams>("paint"),
            picture: gpu.picture("painting", grid_size * cell_size),
        }
    }

    pub fn fits(&self, grid_size: UVec2, cell_size: UVec2) -> bool {
        (self.params.grid_size, self.params.cell_size) == (grid_size, cell_size)
    }

    pub fn paint(&mut self, commands: &mut Commands<'_>, grid: &Grid, paper: Paper) -> &Texture {
        let cells: Vec<_> = grid.cells().iter().map(|&cell| self.atlas.record(cell, paper)).collect();
        commands.write(&self.cells, &cells);
        commands.write(&self.uniform, &[self.params]);

        let atlas = self.atlas.upload(commands);
        commands.dispatch(
            Kernel::Paint,
            self.picture.size(),
            &[("params", &self.uniform), ("cells", &self.cells), ("atlas", atlas), ("picture", &self.picture)],
        );
        &self.picture
    }
}

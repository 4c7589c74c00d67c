//! Stills of several inputs in rows, each over its name.

use std::path::PathBuf;

use glam::UVec2;

use crate::app::Result;
use crate::app::job::{Job, STILL_SAMPLES};
use crate::app::widgets::{DIM, PLAIN, shortened, width_of};
use crate::engine::Screen;
use crate::grid::{CellColor, Grid, GridFormat};
use crate::level::keys::printable;
use crate::render::Renderer;
use crate::scene::Picture;

/// The pixels of a thumbnail with its caption, where nothing limits them; and of one of a caption's cells.
const THUMBNAIL: UVec2 = UVec2::new(256, 208);
const CAPTION_CELL: UVec2 = UVec2::new(8, 16);
/// In cells of a caption: the least that a tile may be, and the least that it is given where the sheet can grow.
const SMALLEST_TILE: UVec2 = UVec2::new(6, 3);
const ROOMY_TILE: UVec2 = UVec2::new(24, 9);

enum Contents {
    Cells(GridFormat, Grid),
    Pixels(UVec2, Vec<[u8; 4]>),
}

pub struct ContactSheet {
    /// Each with whether it has been drawn.
    names: Vec<(String, bool)>,
    across: u32,
    /// In cells or in pixels, with its caption.
    tile: UVec2,
    contents: Contents,
}

impl ContactSheet {
    /// In pixels, as large as it needs to be.
    pub fn of_thumbnails(inputs: &[PathBuf]) -> Result<Self> {
        let across = (1.2 * inputs.len() as f32).sqrt().ceil().min(inputs.len() as f32) as u32;
        let size = (UVec2::new(across, (inputs.len() as u32).div_ceil(across)) * THUMBNAIL)
            .min(UVec2::splat(Renderer::MAX_PIXELS));
        Self::on(Screen::of_pixels(size.x, size.y), inputs, false)
    }

    /// It fills a screen. If it `may_grow`, it is longer where the tiles would be too small to make out.
    pub fn on(screen: Screen, inputs: &[PathBuf], may_grow: bool) -> Result<Self> {
        let (count, unit) = (inputs.len() as u32, if screen.grid.is_some() { UVec2::ONE } else { CAPTION_CELL });
        let mut size = screen.grid.map_or(screen.pixels, |_| screen.cells);
        // A tile is best about 8 cells wide for each 3 high.
        let tile_for = |size: UVec2, across: u32| size / UVec2::new(across, count.div_ceil(across));
        let room = |across: &u32| (tile_for(size, *across) * UVec2::new(3, 8) * 16 / unit).min_element();
        let mut across = (1..=count).max_by_key(room).unwrap_or(1);
        if may_grow && (tile_for(size, across) / unit).cmplt(ROOMY_TILE).any() {
            across = (size.x / unit.x / ROOMY_TILE.x).clamp(1, count);
            let most = if screen.grid.is_some() { GridFormat::MAX_ROWS } else { Renderer::MAX_PIXELS };
            size.y = (count.div_ceil(across) * ROOMY_TILE.y * unit.y).min(most);
        }
        let tile = tile_for(size, across);
        if (tile / unit).cmplt(SMALLEST_TILE).any() {
            return Err(format!("{count} inputs do not fit on one sheet of this size: make it larger, or put {{model}} in the output's name").into());
        }
        let name = |path: &PathBuf| (printable(path.file_name().unwrap_or_default().display()), false);
        let contents = match screen.grid {
            Some(format) => Contents::Cells(format, Grid::new(size.x, size.y)),
            None => Contents::Pixels(size, vec![[0; 4]; size.element_product() as usize]),
        };
        Ok(Self { names: inputs.iter().map(name).collect(), across, tile, contents })
    }

    /// What each input is rendered for.
    pub fn tile(&self) -> Screen {
        match self.contents {
            Contents::Cells(format, _) => {
                Screen::of_cells(GridFormat { columns: self.tile.x - 1, rows: self.tile.y - 1, ..format })
            }
            Contents::Pixels(..) => Screen::of_pixels(self.tile.x, self.tile.y - CAPTION_CELL.y),
        }
    }

    fn corner(&self, index: usize) -> UVec2 {
        UVec2::new(index as u32 % self.across, index as u32 / self.across) * self.tile
    }

    pub fn add(&mut self, index: usize, job: &mut Job<'_>) -> Result {
        let corner = self.corner(index);
        match &mut self.contents {
            Contents::Cells(_, sheet) => job.animate(1, STILL_SAMPLES, |_, _, grid| {
                for (at, &cell) in (0..).zip(grid.cells()) {
                    sheet[(corner.x + at % grid.columns(), corner.y + at / grid.columns())] = cell;
                }
                Ok(())
            })?,
            Contents::Pixels(size, pixels) => copy(&job.still()?, pixels, size.x, corner),
        }
        self.names[index].1 = true;
        Ok(())
    }

    /// Writes the names. A sheet of pixels is then filled in wherever there is no tile.
    pub fn caption(&mut self, renderer: &mut Renderer) -> Result {
        let slots = self.names.len().next_multiple_of(self.across as usize);
        for (index, corner) in (0..slots).map(|index| (index, self.corner(index))).collect::<Vec<_>>() {
            let (name, is_drawn) = self.names.get(index).cloned().unwrap_or_default();
            let name = if is_drawn || name.is_empty() { name } else { format!("error: {name}") };
            let centred = |columns: u32| {
                let name = shortened(&name, columns as usize - 1);
                ((columns - width_of(&name) as u32) / 2, name)
            };
            match &mut self.contents {
                Contents::Cells(_, sheet) => {
                    let (left, name) = centred(self.tile.x);
                    sheet.write_wide(
                        corner.x + left,
                        corner.y + self.tile.y - 1,
                        &name,
                        CellColor::Default,
                        CellColor::Default,
                    );
                }
                Contents::Pixels(size, pixels) => {
                    let (mut line, (left, name)) =
                        (Grid::new(self.tile.x / CAPTION_CELL.x, 1), centred(self.tile.x / CAPTION_CELL.x));
                    let [fg, bg] = if is_drawn { PLAIN } else { DIM };
                    line.write(0, 0, &" ".repeat(line.columns() as usize), fg, bg);
                    line.write_wide(left, 0, &name, fg, bg);
                    let painted = renderer.paint(&line, CAPTION_CELL.x, CAPTION_CELL.y)?;
                    let rows = if is_drawn { CAPTION_CELL.y } else { self.tile.y };
                    copy(
                        &Picture::from_fn(self.tile.x, rows, |_, _| painted.pixel(0, 0)),
                        pixels,
                        size.x,
                        corner + UVec2::Y * (self.tile.y - rows),
                    );
                    copy(&painted, pixels, size.x, corner + UVec2::Y * (self.tile.y - CAPTION_CELL.y));
                }
            }
        }
        Ok(())
    }

    /// None for a sheet of pixels.
    pub fn grid(&self) -> Option<&Grid> {
        if let Contents::Cells(_, grid) = &self.contents { Some(grid) } else { None }
    }

    /// Its pixels, or its cells painted.
    pub fn picture(&self, renderer: &mut Renderer) -> Result<Picture> {
        match &self.contents {
            Contents::Cells(_, grid) => Ok(renderer.paint(grid, CAPTION_CELL.x, CAPTION_CELL.y)?),
            Contents::Pixels(size, pixels) => Ok(Picture::new(size.x, size.y, pixels.clone())),
        }
    }
}

fn copy(picture: &Picture, pixels: &mut [[u8; 4]], width: u32, corner: UVec2) {
    for (y, row) in (corner.y..).zip(picture.pixels().chunks(picture.width() as usize)) {
        pixels[(y * width + corner.x) as usize..][..row.len()].copy_from_slice(row);
    }
}

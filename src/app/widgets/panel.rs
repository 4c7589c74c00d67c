//! Blocks of text over the picture.

use glam::UVec2;

use super::{Area, Style, width_of, wrap};
use crate::grid::Grid;

/// Writes a block of wrapped lines. `place` picks its corner, given the columns and rows that are left over.
pub fn panel(grid: &mut Grid, lines: &[impl AsRef<str>], style: Style, place: impl Fn(u32, u32) -> (u32, u32)) {
    let longest = lines.iter().map(|line| width_of(line.as_ref())).max().unwrap_or(0);
    let width = longest.min((grid.columns() as usize).saturating_sub(2)).max(1);
    let wrapped: Vec<_> = lines.iter().flat_map(|line| wrap(line.as_ref(), width)).collect();
    let size = UVec2::new(width as u32 + 2, wrapped.len() as u32);
    let corner = place(grid.columns().saturating_sub(size.x), grid.rows().saturating_sub(size.y)).into();
    Area { corner, size }.fill(grid, &wrapped, style);
}

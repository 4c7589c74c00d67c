//! Blocks of text over the picture.

use glyphray::{CellColor, Grid};

/// The colours of the text, and of what is behind it.
pub type Style = [CellColor; 2];

pub const PLAIN: Style = [CellColor::Indexed(253), CellColor::Indexed(234)];
pub const ALARM: Style = [CellColor::Indexed(231), CellColor::Indexed(124)];

/// Writes a block of wrapped lines. `place` picks its corner, given the columns and rows that are left over.
pub fn panel(grid: &mut Grid, lines: &[impl AsRef<str>], [fg, bg]: Style, place: impl Fn(u32, u32) -> (u32, u32)) {
    let longest = lines.iter().map(|line| line.as_ref().chars().count()).max().unwrap_or(0);
    let width = longest.min((grid.columns() as usize).saturating_sub(2)).max(1);
    let wrapped: Vec<_> = lines.iter().flat_map(|line| wrap(line.as_ref(), width)).collect();
    let (left, top) =
        place(grid.columns().saturating_sub(width as u32 + 2), grid.rows().saturating_sub(wrapped.len() as u32));
    for (row, line) in (top..).zip(wrapped) {
        grid.write(left, row, &format!(" {line:width$} "), fg, bg);
    }
}

/// Breaks at spaces, or inside a word that is too long by itself.
fn wrap(line: &str, width: usize) -> Vec<String> {
    let (characters, mut lines) = (line.chars().collect::<Vec<_>>(), Vec::new());
    let mut rest = &characters[..];
    while rest.len() > width {
        let space = rest[..=width].iter().rposition(|&character| character == ' ').filter(|&at| at > 0);
        lines.push(String::from_iter(&rest[..space.unwrap_or(width)]));
        rest = &rest[space.map_or(width, |at| at + 1)..];
    }
    lines.push(String::from_iter(rest));
    lines
}

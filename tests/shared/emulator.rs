//! What an independent terminal emulator shows, held against a grid.

use glyphray::{Cell, CellColor, Grid};

#[track_caller]
pub fn assert_shows(screen: &vt100::Screen, grid: &Grid) {
    let color = |color| match color {
        vt100::Color::Default => CellColor::Default,
        vt100::Color::Idx(index) => CellColor::Indexed(index),
        vt100::Color::Rgb(red, green, blue) => CellColor::Rgb(red, green, blue),
    };
    for (column, row) in (0..grid.rows()).flat_map(|row| (0..grid.columns()).map(move |column| (column, row))) {
        let (seen, wanted) = (screen.cell(row as u16, column as u16).unwrap(), grid[(column, row)]);
        let fg = if wanted.glyph == ' ' { wanted.fg } else { color(seen.fgcolor()) };
        assert_eq!(Cell::new(seen.contents().parse().unwrap(), fg, color(seen.bgcolor())), wanted);
    }
    assert_eq!((screen.fgcolor(), screen.bgcolor()), (vt100::Color::Default, vt100::Color::Default));
}

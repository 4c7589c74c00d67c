//! The text over the picture: the help, a passing note, and a broken file's error.

use glyphray::{CellColor, Colors, Grid, GridFormat};

const HELP: &[&str] = &[
    "drag, arrows         orbit",
    "right-drag, w a s d  pan",
    "wheel, + -           zoom",
    "r                    reset",
    "o                    turn by itself",
    "space                pause",
    "g c                  glyphs, colours",
    "v                    depth, normals...",
    "? q                  help, quit",
];

/// What the overlay shows. A frame is drawn whenever this changes.
#[derive(Clone, Default, PartialEq)]
pub struct Overlay {
    /// The help's last lines, if it is open.
    pub help: Option<Vec<String>>,
    pub note: Option<String>,
    pub error: Option<String>,
}

impl Overlay {
    pub fn to_grid(&self, format: GridFormat) -> Grid {
        let colors = |sixteen: [u8; 2], more: [u8; 2]| match format.colors {
            Colors::None => [CellColor::Default; 2],
            Colors::Ansi16 => sixteen.map(CellColor::Indexed),
            _ => more.map(CellColor::Indexed),
        };
        let (plain, alarm) = (colors([15, 0], [253, 235]), colors([15, 1], [231, 52]));
        let mut grid = Grid::new(format.columns, format.rows);
        if let Some(note) = &self.note {
            panel(&mut grid, &[note], plain, |room| (0, room.1));
        }
        if let Some(status) = &self.help {
            let lines = HELP.iter().copied().chain([""]).chain(status.iter().map(String::as_str));
            panel(&mut grid, &lines.collect::<Vec<_>>(), plain, |room| (room.0 / 2, room.1 / 2));
        }
        if let Some(error) = &self.error {
            let lines: Vec<_> = error.lines().chain(["This is the last version that loaded."]).collect();
            panel(&mut grid, &lines, alarm, |_| (0, 0));
        }
        grid
    }
}

/// A block of wrapped lines. `place` picks its corner, given the columns and rows that are left over.
fn panel(grid: &mut Grid, lines: &[&str], [fg, bg]: [CellColor; 2], place: fn((u32, u32)) -> (u32, u32)) {
    let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
    let width = longest.min((grid.columns() as usize).saturating_sub(2)).max(1);
    let wrapped: Vec<_> = lines.iter().flat_map(|line| wrap(line, width)).collect();
    let (left, top) =
        place((grid.columns().saturating_sub(width as u32 + 2), grid.rows().saturating_sub(wrapped.len() as u32)));
    for (row, line) in (top..).zip(wrapped) {
        // A space in the terminal's own colours would let the picture through; this red draws nothing.
        for (column, glyph) in (left..).zip(format!(" {line:width$} ").chars()) {
            let fg = if glyph == ' ' && fg == CellColor::Default { CellColor::Indexed(1) } else { fg };
            grid.write(column, row, glyph.encode_utf8(&mut [0; 4]), fg, bg);
        }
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

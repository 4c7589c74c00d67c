//! The text over the picture: the help, a passing note, and a broken file's error.

use glyphray::Grid;

use crate::panel::{ALARM, PLAIN, panel};

const IN_THE_WORLD: &[&str] = &[
    "drag, arrows         orbit",
    "right-drag, w a s d  pan",
    "o                    turn by itself",
    "v                    depth, normals...",
];
const ON_A_CANVAS: &[&str] = &["drag, arrows         scroll"];
const ANYWHERE: &[&str] = &[
    "wheel, + -           zoom",
    "r                    reset",
    "space                pause",
    "g c                  glyphs, colours",
    "? q                  help, quit",
    "",
];

pub fn note(grid: &mut Grid, note: &str) {
    panel(grid, &[note], PLAIN, |_, rows| (0, rows));
}

pub fn help(grid: &mut Grid, is_flat: bool, status: &[&str]) {
    let lines = [if is_flat { ON_A_CANVAS } else { IN_THE_WORLD }, ANYWHERE, status].concat();
    panel(grid, &lines, PLAIN, |columns, rows| (columns / 2, rows / 2));
}

pub fn error(grid: &mut Grid, error: &str) {
    let lines: Vec<_> = error.lines().chain(["This is the last version that loaded."]).collect();
    panel(grid, &lines, ALARM, |_, _| (0, 0));
}

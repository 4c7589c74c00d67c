//! The text over the picture: the help, a passing note, and the error of a broken file or script.

use crate::app::viewed_level::ViewedLevel;
use crate::app::widgets::{ALARM, PLAIN, panel};
use crate::grid::Grid;

const IN_THE_WORLD: &[&str] = &[
    "drag, arrows         orbit",
    "right-drag, w a s d  pan",
    "o                    turn by itself",
    "v                    depth, normals...",
    "l                    lighting",
];
const ON_A_CANVAS: &[&str] = &["drag, arrows         scroll"];
const IF_IT_MOVES: &[&str] = &["space , .            pause, step back, on", "[ ]                  slower, faster"];
const IF_IT_IS_SIMULATED: &[&str] = &[
    "drag a thing         carry, throw, stir",
    "click a thing        shove",
    "space .              pause, step on",
    "[ ]                  slower, faster",
    "R                    start again",
];
const IF_IT_HAS_ANIMATIONS: &[&str] = &["n N                  next, last animation"];
const IF_IT_HAS_CAMERAS: &[&str] = &["k                    next camera"];
const ANYWHERE: &[&str] = &[
    "wheel, + -           zoom",
    "r                    reset",
    "g c                  glyphs, colours",
    "? q                  help, quit",
    "",
];

pub fn note(grid: &mut Grid, note: &str) {
    panel(grid, &[note], PLAIN, |_, rows| (0, rows));
}

pub fn help(grid: &mut Grid, viewed: &ViewedLevel, status: &[&str]) {
    let only_if = |applies: bool, lines| if applies { lines } else { &[][..] };
    let lines = [
        if viewed.is_flat() { ON_A_CANVAS } else { IN_THE_WORLD },
        match viewed.simulation {
            Some(_) => IF_IT_IS_SIMULATED,
            None => only_if(viewed.is_animated() || viewed.orbit != 0.0, IF_IT_MOVES),
        },
        only_if(!viewed.level.animations().is_empty(), IF_IT_HAS_ANIMATIONS),
        only_if(viewed.level.cameras().len() > 0, IF_IT_HAS_CAMERAS),
        ANYWHERE,
        status,
    ]
    .concat();
    panel(grid, &lines, PLAIN, |columns, rows| (columns / 2, rows / 2));
}

pub fn error(grid: &mut Grid, error: &str) {
    panel(grid, &error.lines().collect::<Vec<_>>(), ALARM, |_, _| (0, 0));
}

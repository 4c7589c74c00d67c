//! The text over the picture: the help, a passing note, and the error of a broken file or script.

use crate::app::viewed_level::ViewedLevel;
use crate::app::widgets::{ALARM, PLAIN, panel};
use crate::grid::Grid;

/// Keys, and what they do.
type Keys = &'static [(&'static str, &'static str)];

const IN_THE_WORLD: Keys = &[
    ("drag, arrows", "orbit"),
    ("right-drag, wasd", "pan"),
    ("1 2 3 4", "front, back, sides"),
    ("7 8 9", "top, bottom, iso"),
    ("5", "orthographic"),
    ("f", "fit, or set pivot"),
    ("o", "turn by itself"),
];
const ON_A_CANVAS: Keys = &[("drag, arrows", "scroll")];
const FOR_ANY_CAMERA: Keys = &[("wheel, + -", "zoom"), ("r", "reset")];
const IF_IT_MOVES: Keys = &[("space , .", "pause, step back, on"), ("[ ]", "slower, faster")];
const IF_IT_IS_SIMULATED: Keys = &[
    ("drag a thing", "carry, throw, stir"),
    ("click a thing", "shove"),
    ("space .", "pause, step on"),
    ("[ ]", "slower, faster"),
    ("R", "start again"),
];
const IF_IT_HAS_ANIMATIONS: Keys = &[("n N", "change animation")];
const IF_IT_HAS_CAMERAS: Keys = &[("k", "next camera")];
const TO_INSPECT: Keys = &[
    ("v V", "back faces, uv, depth..."),
    ("e G x", "edges, grid, axes"),
    ("X < > F", "cut open, move, flip"),
    ("l", "lighting"),
];
const TO_PICK: Keys = &[("click", "node and point"), ("click again", "distance")];
const IF_IT_HAS_NODES: Keys = &[("Tab", "next node"), ("H I u", "hide, isolate, show all")];
const IF_THERE_IS_A_LIST: Keys = &[("PgDn PgUp", "next, previous file")];
const IF_THERE_MAY_BE_PIXELS: Keys = &[("F10", "pixels or cells")];
const ANYWHERE: Keys =
    &[("g c", "glyphs, colours"), ("i", "status line"), ("p P", "print flags, save PNG"), ("? q", "help, quit")];

/// What the help has to know besides the level.
pub struct Extras {
    pub has_list: bool,
    pub may_have_pixels: bool,
}

/// It goes above so many rows.
pub fn note(grid: &mut Grid, note: &str, rows_below: u32) {
    panel(grid, &[note], PLAIN, |_, rows| (0, rows.saturating_sub(rows_below)));
}

pub fn help(grid: &mut Grid, viewed: &ViewedLevel, extras: Extras, status: &[&str]) {
    let (only_if, is_solid) = (|applies: bool, keys: Keys| if applies { keys } else { &[] }, !viewed.is_flat());
    let for_moving = [
        if is_solid { IN_THE_WORLD } else { ON_A_CANVAS },
        FOR_ANY_CAMERA,
        only_if(viewed.level.cameras().len() > 0, IF_IT_HAS_CAMERAS),
        match viewed.simulation {
            Some(_) => IF_IT_IS_SIMULATED,
            None => only_if(viewed.is_animated() || viewed.orbit != 0.0, IF_IT_MOVES),
        },
        only_if(!viewed.level.animations().is_empty(), IF_IT_HAS_ANIMATIONS),
    ];
    let for_the_rest = [
        only_if(is_solid, TO_INSPECT),
        only_if(is_solid && viewed.simulation.is_none(), TO_PICK),
        only_if(!viewed.level.nodes.is_empty(), IF_IT_HAS_NODES),
        only_if(extras.has_list, IF_THERE_IS_A_LIST),
        only_if(extras.may_have_pixels, IF_THERE_MAY_BE_PIXELS),
        ANYWHERE,
    ];
    let column = |groups: &[Keys], width: usize| {
        Vec::from_iter(groups.concat().into_iter().map(|(keys, does)| format!("{keys:width$}{does}")))
    };
    let (left, right) = (column(&for_moving, 18), column(&for_the_rest, 13));
    let beside = |row: usize| {
        format!("{:40}{}", left.get(row).map_or("", String::as_str), right.get(row).map_or("", String::as_str))
    };
    let mut lines: Vec<_> = match grid.columns() >= 79 {
        true => (0..left.len().max(right.len())).map(beside).collect(),
        false => [left.clone(), column(&for_the_rest, 18)].concat(),
    };
    lines.extend([""].iter().chain(status).map(|&line| line.to_owned()));
    panel(grid, &lines, PLAIN, |columns, rows| (columns / 2, rows / 2));
}

pub fn error(grid: &mut Grid, error: &str) {
    panel(grid, &error.lines().collect::<Vec<_>>(), ALARM, |_, _| (0, 0));
}

//! The pattern by which a wall's measurements are matched to the real tabs, and the keys that nudge them.

use glam::{UVec2, Vec2, ivec2};

use crate::grid::{CellColor, Grid};
use crate::input::Key;
use crate::output::{Measurement, Wall, WallLayout};
use crate::scene::{Color, Scene, Sprite};

const HUES: [u32; 3] = [0xe04848, 0x40b858, 0x4878f0];

const HELP: [&str; 7] = [
    "left right  first: until the first bars point at their icons",
    "[ ]         pitch: until the last bar does",
    "up down     chrome: until the V's lines point at their icons",
    "- +         step: until only the tabs of the windows behind show",
    ", .         detail: the pixels along an icon's side",
    "F2          back to the game",
    "",
];

/// What a key changes, and by how much.
pub(super) fn nudge_for(key: Key) -> Option<(Measurement, f32)> {
    Some(match key {
        Key::Left => (Measurement::First, -1.0),
        Key::Right => (Measurement::First, 1.0),
        Key::Char('[') => (Measurement::Pitch, -0.1),
        Key::Char(']') => (Measurement::Pitch, 0.1),
        Key::Up => (Measurement::Chrome, -1.0),
        Key::Down => (Measurement::Chrome, 1.0),
        Key::Char('-') => (Measurement::Step, -1.0),
        Key::Char('+' | '=') => (Measurement::Step, 1.0),
        Key::Char(',') => (Measurement::Detail, -1.0),
        Key::Char('.') => (Measurement::Detail, 1.0),
        _ => return None,
    })
}

/// A bar under each column of icons, and a V whose lines go through two of the lowest row.
pub(super) fn pattern(layout: &WallLayout) -> Scene {
    let (tiling, mut scene) = (layout.tiling, Scene::flat(Color::hex(0x101018)));
    let middle_of = |tab: u32| {
        tiling.first + UVec2::new(tab, tiling.count.y.saturating_sub(1)).as_vec2() * tiling.pitch + tiling.side / 2.0
    };
    let bar = UVec2::new(tiling.side.round().max(1.0) as u32, tiling.picture_size.y);
    for (tab, &hue) in (0..tiling.count.x).zip(HUES.iter().cycle()) {
        let left = (middle_of(tab).x - bar.x as f32 / 2.0).round() as i32;
        scene.add_sprite(Sprite::rectangle(bar, Color::hex(hue)).at(ivec2(left, 0)));
    }
    let ends = [tiling.count.x / 4, (3 * tiling.count.x).saturating_sub(1) / 4].map(middle_of);
    let foot = ends[0].midpoint(ends[1]) + Vec2::Y * (ends[1].x - ends[0].x) / 2.0;
    for end in ends {
        scene.add_sprite(Sprite::line(foot.as_ivec2(), (2.0 * end - foot).as_ivec2(), bar.x.div_ceil(3), Color::WHITE));
    }
    scene
}

pub(super) fn help(wall: &Wall, cells: UVec2) -> Grid {
    let (mut grid, measurements) = (Grid::new(cells.x, cells.y), wall.to_string());
    let lines: Vec<_> = HELP.into_iter().chain([measurements.as_str()]).collect();
    let width = lines.iter().map(|line| line.len()).max().unwrap_or(0);
    let corner = cells.saturating_sub(UVec2::new(width as u32 + 2, lines.len() as u32 + 1)) / UVec2::new(2, 1);
    for (row, line) in (corner.y..).zip(lines) {
        grid.write(corner.x, row, &format!(" {line:width$} "), CellColor::Indexed(253), CellColor::Indexed(234));
    }
    grid
}

//! Levels that are simulated and have no player.

use glyphray::Picture;
use serde_json::{Value, json};

use super::{failure, folder, picture, write};

/// A red cube of side 1 that falls from a height of 3 onto a floor. The picture is 8 high, with the floor at its foot.
pub const DROP: &str = r##"format = 1
camera = { eye = [0, 4, 20], look_at = [0, 4, 0], orthographic = 8 }
sky.color = "#000"
box = [
    { at = [0, -0.5, 0], size = [40, 1, 40], material = { color = "#000", unlit = true } },
    { at = [0, 3.5, 0], body = true, material = { color = "#f00", unlit = true } },
]
"##;

/// The middle of what is red, in the level's X and Y.
fn red_spot(picture: &Picture) -> [f32; 2] {
    let pixels = (0..80).flat_map(|y| (0..80).map(move |x| [x, y]));
    let red: Vec<_> = pixels.filter(|&[x, y]| picture.pixel(x, y)[0] > 128).collect();
    let [x, y] = [0, 1].map(|axis| red.iter().map(|at| at[axis] as f32 + 0.5).sum::<f32>() / red.len() as f32 / 10.0);
    [x - 4.0, 8.0 - y]
}

/// Each action of the left button comes with its step and its pixel.
fn recording(actions: &[(u32, &str, [u32; 2])]) -> String {
    let heading = json!({ "glyphray_recording": 1, "label": "", "steps": 600, "entries": actions.len() + 1 });
    let screen = json!({ "step": 0, "screen": { "pixels": [80, 80], "grid": null, "cells": [0, 0] } });
    let entry = |&(step, action, pixel): &(u32, &str, [u32; 2])| {
        let modifiers = json!({ "shift": false, "control": false, "alt": false });
        let mouse =
            json!({ "action": { action: "Left" }, "column": 0, "row": 0, "pixel": pixel, "modifiers": modifiers });
        json!({ "step": step, "events": [{ "Mouse": mouse }] })
    };
    [heading, screen].into_iter().chain(actions.iter().map(entry)).map(|line: Value| format!("{line}\n")).collect()
}

#[test]
fn a_frame_shows_the_simulation_at_its_time_whatever_came_before() {
    let folder = folder();
    write(&folder, "drop.toml", DROP);
    let still = picture(&folder, "drop.toml --pixels 80x80 --time 0.5");
    assert!((red_spot(&still)[1] - (3.5 - 9.81 / 8.0)).abs() < 0.08, "{:?}", red_spot(&still));
    super::quietly(&mut super::command(&folder, "render drop.toml --pixels 80x80 --fps 4 --frames 3 -o f%d.png"));
    assert!(glyphray::load_picture(folder.path().join("f2.png")).unwrap().pixels() == still.pixels());
    assert!(failure(&folder, "render drop.toml --time 3601").contains("from 0 to 3600 seconds"));
}

#[test]
fn its_scripts_run_and_can_start_it_again() {
    let folder = folder();
    write(&folder, "again.luau", "return { init = function(self) self:after(2, 'over') end, over = game.restart }");
    write(&folder, "drop.toml", format!("{DROP}game.script = 'again.luau'"));
    let [_, height] = red_spot(&picture(&folder, "drop.toml --pixels 80x80 --time 2.2"));
    assert!(height > 3.2, "{height}");
}

#[test]
fn a_replay_drags_throws_and_shoves_a_body() {
    let folder = folder();
    write(&folder, "drop.toml", DROP);
    let after = |actions: &[_], time: f32| {
        write(&folder, "poke.rec", recording(actions));
        red_spot(&picture(&folder, &format!("drop.toml --pixels 80x80 --replay poke.rec --time {time}")))
    };
    let [x, y] = after(&[(120, "Press", [40, 75]), (125, "Drag", [60, 30])], 4.0);
    assert!((x - 2.0).abs() < 0.5 && (y - 5.0).abs() < 0.7, "{x} {y}");
    let [x, y] = after(&[(120, "Press", [40, 75]), (125, "Drag", [36, 65]), (130, "Release", [36, 65])], 2.45);
    assert!(x < -0.6 && y > 1.5, "{x} {y}");
    let [x, y] = after(&[(120, "Press", [40, 75]), (124, "Release", [40, 75])], 2.28);
    assert!(x.abs() < 0.1 && y > 0.65, "{x} {y}");
}

//! The binary, as scripts and people run it.

#[cfg(target_os = "linux")]
mod browser;
#[path = "../../benches/shared/brushes.rs"]
mod brushes;
mod check;
#[cfg(target_os = "linux")]
#[path = "../../benches/shared/desktop.rs"]
mod desktop;
#[cfg(target_os = "linux")]
mod editor;
mod exports;
#[cfg(all(target_os = "linux", feature = "ssh"))]
mod hosting;
mod inputs;
#[cfg(target_os = "linux")]
#[path = "../../benches/shared/inspector.rs"]
mod inspector;
#[cfg(unix)]
mod keys;
mod lighting;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod live;
mod offscreen;
mod outputs;
mod packs;
#[cfg(target_os = "linux")]
mod pages;
mod released;
#[expect(dead_code, reason = "its reader is for the kernels' tests")]
#[path = "../../benches/shared/rigged.rs"]
mod rigged;
#[cfg(unix)]
mod session;
#[cfg(target_os = "linux")]
mod signals;
mod sound;
#[cfg(target_os = "linux")]
mod tabs;
#[cfg(unix)]
mod terminals;
mod viewing;
#[path = "../shared/wav.rs"]
mod wav;
#[cfg(target_os = "linux")]
mod window;

const GLYPHRAY: &str = env!("CARGO_BIN_EXE_glyphray");

const BALL: &str =
    "format = 1\n[[sphere]]\nmaterial = { color = \"#ff0000\", unlit = true }\n[sky]\ncolor = \"#000\"\n";

/// The player faces a red wall, with a blue one to the right, and is told so on getting near the red.
const ROOM: &str = r##"format = 1
box = [
    { at = [0, -1, 0], size = [40, 2, 40], material = { color = "#000", unlit = true } },
    { at = [0, 0, -6], size = [11, 40, 1], material = { color = "#f00", unlit = true } },
    { at = [6, 0, 0], size = [1, 40, 13], material = { color = "#00f", unlit = true } },
]
entity = [
    { class = "player", at = [0, 1.6, 0] },
    { class = "trigger", at = [0, 1.6, -5], size = 2, actions = [{ do = "say", text = "Warmer." }] },
]
"##;

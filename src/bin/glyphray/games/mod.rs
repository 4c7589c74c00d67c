//! The built-in games.

mod meadow;

use std::path::Path;

use crate::Result;
use crate::input::Opened;
use crate::walker::{Setting, Walker};

pub const NAMES: [&str; 2] = ["meadow", "lighthouse"];

macro_rules! scenes {
    ($($path:literal)*) => { &[$(($path, include_bytes!(concat!("../../../../scenes/", $path)))),*] };
}

/// The first is where it starts.
pub const LIGHTHOUSE: &[(&str, &[u8])] =
    scenes!("lighthouse/harbour.toml" "lighthouse/tower.toml" "lighthouse/boat.obj");

/// Whether an INPUT is a game. A file of the same name comes first.
pub fn is_named_by(input: &Path) -> bool {
    NAMES.iter().any(|name| input == Path::new(name)) && !input.is_file()
}

/// The game with one of the `NAMES`.
pub fn open(name: &Path, setting: Setting) -> Result<Opened> {
    if name == Path::new("meadow") {
        return Ok(Opened::Game(Box::new(meadow::Meadow::new(setting.options.seed)), Some(meadow::CELLS)));
    }
    Ok(Opened::Game(Box::new(lighthouse(setting)?), None))
}

pub fn lighthouse(setting: Setting) -> Result<Walker> {
    let first = Path::new(LIGHTHOUSE[0].0);
    Walker::new(first, glyphray::load_embedded(first, LIGHTHOUSE)?, Setting { embedded: LIGHTHOUSE, ..setting })
}

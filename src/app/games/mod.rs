//! The built-in games.

mod arcade;
pub mod meadow;
mod pong;
mod snake;

use std::path::Path;

use glam::UVec2;

use self::arcade::Arcade;
use crate::app::Result;
use crate::app::walker::{GameSettings, WalkerGame};
use crate::engine::Game;
use crate::render::Renderer;

pub const NAMES: [&str; 4] = ["meadow", "lighthouse", "pong", "snake"];

macro_rules! scenes {
    ($($path:literal)*) => { &[$(($path, include_bytes!(concat!("../../../scenes/", $path)))),*] };
}

/// The first is where it starts.
pub const LIGHTHOUSE: &[(&str, &[u8])] =
    scenes!("lighthouse/harbour.toml" "lighthouse/tower.toml" "lighthouse/boat.obj");

/// Whether an INPUT is a game. A file of the same name comes first.
pub fn is_named_by(input: &Path) -> bool {
    NAMES.iter().any(|name| input == Path::new(name)) && !input.is_file()
}

/// The game with one of the `NAMES`; and the cells that show all of it, if it is flat.
pub fn open(name: &Path, settings: GameSettings, renderer: &mut Renderer) -> Result<(Box<dyn Game>, Option<UVec2>)> {
    let seed = settings.options.seed;
    Ok(match name.to_str() {
        Some("meadow") => (Box::new(meadow::Meadow::new(seed)), Some(meadow::CELLS)),
        Some("pong") => (Box::new(Arcade::new(pong::Pong::new(seed))), None),
        Some("snake") => (Box::new(Arcade::new(snake::Snake::new(seed))), None),
        _ => {
            let mut walker = lighthouse(settings)?;
            walker.lightmap.bake_now(renderer)?;
            (Box::new(walker), None)
        }
    })
}

pub fn lighthouse(settings: GameSettings) -> Result<WalkerGame> {
    let first = Path::new(LIGHTHOUSE[0].0);
    WalkerGame::new(
        first,
        crate::formats::load_embedded(first, LIGHTHOUSE)?,
        GameSettings { embedded: LIGHTHOUSE, ..settings },
    )
}

//! The built-in games.

mod arcade;
pub mod meadow;
mod pong;
mod snake;

use std::path::Path;

use glam::UVec2;

pub use self::pong::HostedPong;

use self::arcade::Arcade;
use crate::app::Result;
use crate::app::multiplayer::Link;
use crate::app::walker::{GameSettings, WalkerGame};
use crate::engine::Game;
use crate::render::Renderer;

pub const NAMES: [&str; 5] = ["meadow", "lighthouse", "arena", "pong", "snake"];

type Files = &'static [(&'static str, &'static [u8])];

macro_rules! files {
    ($folder:literal: $($path:literal)*) => { &[$(($path, include_bytes!(concat!("../../../", $folder, "/", $path)))),*] };
}

/// The first of each is where it starts.
pub const LIGHTHOUSE: Files = files!("scenes": "lighthouse/harbour.toml" "lighthouse/tower.toml" "lighthouse/boat.obj");
pub const ARENA: Files = files!("templates": "arena/game.toml" "arena/rules.toml" "arena/art.toml" "arena/sounds.toml" "arena/match.luau" "arena/fighter.luau" "arena/bot.luau");

/// Those of a built-in game of levels.
pub fn files_of(name: &Path) -> Option<Files> {
    [("lighthouse", LIGHTHOUSE), ("arena", ARENA)]
        .into_iter()
        .find(|(known, _)| name == Path::new(known))
        .map(|it| it.1)
}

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
            let mut walker = of_files(files_of(name).unwrap_or(LIGHTHOUSE), settings)?;
            walker.lightmap.bake_now(renderer)?;
            (Box::new(walker), None)
        }
    })
}

pub fn lighthouse(settings: GameSettings) -> Result<WalkerGame> {
    of_files(LIGHTHOUSE, settings)
}

pub fn of_files(embedded: Files, settings: GameSettings) -> Result<WalkerGame> {
    let first = Path::new(embedded[0].0);
    WalkerGame::new(first, crate::formats::load_embedded(first, embedded)?, GameSettings { embedded, ..settings })
}

/// `invitation` shows until there is a second player.
pub fn pong_guest(link: Link, invitation: String) -> Box<dyn Game> {
    Box::new(Arcade::new(pong::PongGuest::new(link, invitation)))
}

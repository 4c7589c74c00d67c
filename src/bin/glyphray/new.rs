//! `glyphray new`.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use glyphray::app::messages::printable;
use glyphray::app::{Result, new_game};

#[derive(Clone, Copy, ValueEnum)]
pub enum Template {
    /// In first person: keys, gates and ghosts
    Dungeon,
    /// From the side, in pixel art: jumps, coins and beetles
    Platformer,
    /// Flat, from above: a village, a bow and a boss
    TopDown,
    /// For up to eight players: blasters, bots, scores and chat
    Arena,
}

macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../templates/", $folder, "/", $name)))),*]
    };
}

pub fn run(template: Template, folder: &Path) -> Result {
    let files: &[_] = match template {
        Template::Dungeon => {
            files!("dungeon": "game.toml" "vault.toml" "cistern.toml" "rules.toml" "art.toml" "sounds.toml")
        }
        Template::Platformer => {
            files!("platformer": "game.toml" "night.toml" "rules.toml" "art.toml" "backdrop.toml" "sounds.toml")
        }
        Template::TopDown => {
            files!("top-down": "game.toml" "cave.toml" "rules.toml" "art.toml" "sounds.toml" "toad.luau")
        }
        Template::Arena => {
            files!("arena": "game.toml" "rules.toml" "art.toml" "sounds.toml" "match.luau" "fighter.luau" "bot.luau")
        }
    };
    new_game::write(folder, files)?;
    let (shown, first) = (folder.display(), folder.join("game.toml"));
    let advice = format!("Play it with `glyphray {shown}`, and edit {} while it runs.", first.display());
    Ok(writeln!(io::stdout(), "{}", printable(&advice))?)
}

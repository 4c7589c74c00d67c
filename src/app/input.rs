//! An INPUT that is a whole game.

use std::path::{Path, PathBuf};

use crate::app::{Result, games, loading};

/// The level that a game starts in.
pub const FIRST_LEVEL: &str = "game.toml";

/// The file that an INPUT stands for: a game's first level, or else itself.
pub fn resolve(input: &Path) -> Result<PathBuf> {
    let is_built_in = || games::is_named_by(input) || loading::SCENES.iter().any(|(name, _)| input == Path::new(name));
    if !input.is_dir() {
        return Ok(input.to_owned());
    }
    first_level(input).or_else(|error| if is_built_in() { Ok(input.to_owned()) } else { Err(error) })
}

pub fn first_level(folder: &Path) -> Result<PathBuf> {
    let level = folder.join(FIRST_LEVEL);
    if level.exists() {
        return Ok(level);
    }
    Err(format!("{}: this folder has no {FIRST_LEVEL}, so it is not a game: name a file in it", folder.display()).into())
}

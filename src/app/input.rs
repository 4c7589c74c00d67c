//! An INPUT that is a whole game: a folder or a pack.

use std::path::{Path, PathBuf};

use crate::app::{Result, games, loading, pack};

/// The file that an INPUT stands for: a game's first level, or else itself. A pack is mounted.
pub fn resolve(input: &Path) -> Result<PathBuf> {
    if pack::is_pack(input) {
        return Ok(pack::open(input)?);
    }
    if !input.is_dir() {
        return Ok(input.to_owned());
    }
    let is_built_in = games::is_named_by(input) || loading::SCENES.iter().any(|(name, _)| input == Path::new(name));
    pack::first_level(input).or_else(|error| if is_built_in { Ok(input.to_owned()) } else { Err(error.into()) })
}

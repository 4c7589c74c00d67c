//! Converts between console maps and TOML levels, and from Quake maps.

use std::path::{Path, PathBuf};

use super::io::error::LoadError;
use super::io::files::Files;
use super::io::folders::extension;
use super::toml::document::check_size;
use super::{console, quake};

/// A level as the text of another format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// What to write.
    pub text: String,
    /// What was left out or changed. They hold no control characters.
    pub warnings: Vec<String>,
    /// Every file that was read or looked for.
    pub files: Vec<PathBuf>,
}

/// Reads a console map, a Quake map or a TOML level, and gives the text for a file at `to`. The extensions say which is which:
/// `.bsp`, `.map` or `.toml`. A Quake map converts only to a level. From a console map to another brings it to the current
/// layout, and to a level beside it, a level to plain UTF-8.
pub fn convert(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<Converted, LoadError> {
    let (from, to, mut files) = (from.as_ref(), to.as_ref(), Files::default());
    let text = match [from, to].map(extension).each_ref().map(String::as_str) {
        ["bsp", "toml"] => console::map_to_level(from, to, &mut files)?,
        ["toml", "bsp"] => console::level_to_map(from, to, &mut files)?,
        ["bsp", "bsp"] => console::rewrite(from, &mut files)?,
        ["toml", "toml"] if from.parent() == to.parent() => {
            let text = files.read_input_text(from)?;
            check_size(&text, from)?;
            text
        }
        ["map", "toml"] => {
            let text = quake::convert(from, to, &mut files)?;
            check_size(&text, from)?;
            text
        }
        ["map", _] => return Err(LoadError::new(to, "a Quake map converts to a .toml level")),
        ["bsp", _] => return Err(LoadError::new(to, "a console map converts to a .toml level or to a .bsp map")),
        ["toml", _] => return Err(LoadError::new(to, "a level converts to a .bsp console map")),
        _ => return Err(LoadError::new(from, "only .bsp console maps, Quake .map files and .toml levels convert")),
    };
    Ok(Converted { text, warnings: files.take_warnings().brief(), files: files.take_touched() })
}

/// Turns the text of a level into the console map for `path`. `map` is what that file holds, or nothing if it is new.
///
/// Of a map that the level was [converted](convert()) from, the records that have not changed keep their text and their
/// order, unless it is in an older layout.
pub fn revise_map(map: &[u8], level: &str, path: impl AsRef<Path>) -> Result<Converted, LoadError> {
    let (text, warnings) = console::revise(map, level, path.as_ref())?;
    Ok(Converted { text, warnings, files: Vec::new() })
}

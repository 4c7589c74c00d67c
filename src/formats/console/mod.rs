//! The text maps of JohnMega's console ray caster. `docs/console-maps.md` describes them.
//!
//! A map is loaded by way of the TOML that `convert` would write, so the two cannot come to differ.

mod cursor;
mod from_level;
mod parse;
mod record;
mod revise;
mod to_level;
mod write;

use std::path::{Component, Path, PathBuf};

use self::record::Record;
pub(super) use self::revise::revise;
use self::to_level::level_text;
use super::io::error::LoadError;
use super::io::files::Files;
use super::io::text::decode;
use super::kind::Kind;
use super::toml;
use super::toml::document::{check_size, with_top};
use crate::level::Level;

const LARGEST_MAP: usize = 64 << 20;

fn parse_records(bytes: &[u8], path: &Path, files: &mut Files) -> Result<Vec<Record>, LoadError> {
    if bytes.len() > LARGEST_MAP {
        return Err(LoadError::new(path, "the map is over the limit of 64 MiB"));
    }
    parse::records(&decode(bytes), path, files).map(|(records, _)| records)
}

fn read_records(path: &Path, files: &mut Files) -> Result<Vec<Record>, LoadError> {
    // A compiled map is named for what it is.
    let (_, bytes) = Kind::of(files.read_input(path)?, path)?;
    parse_records(&bytes, path, files)
}

pub(super) fn read(bytes: &[u8], path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let text = level_text(&parse_records(bytes, path, files)?, path, Path::new(""), files);
    let level = with_top(&text, path, |top| toml::read_level(top, files));
    let mut level = level.map_err(|error| if error.path() == path { error.without_place() } else { error })?;
    for entity in &mut level.entities {
        entity.line = None;
    }
    Ok(level)
}

pub(super) fn map_to_level(from: &Path, to: &Path, files: &mut Files) -> Result<String, LoadError> {
    Ok(level_text(&read_records(from, files)?, from, &relative_path(&folder_of(to), &folder_of(from)), files))
}

pub(super) fn rewrite(from: &Path, files: &mut Files) -> Result<String, LoadError> {
    read_records(from, files).map(|records| write::text(&records))
}

pub(super) fn level_to_map(from: &Path, to: &Path, files: &mut Files) -> Result<String, LoadError> {
    let text = files.read_input_text(from)?;
    check_size(&text, from)?;
    with_top(&text, from, |top| {
        // Only a level that loads is converted. What loading warns of is not the conversion's doing.
        toml::read_level(top, files)?;
        files.take_warnings();
        let (records, loss) = from_level::records(top, true)?;
        if let Some(loss) = loss {
            files.warn(format_args!("{}: {loss}", from.display()));
        }
        let assets = folder_of(&folder_of(from).join(top.get::<&str>("folder")?.unwrap_or_default()).join("_"));
        let lacks = |name: &&str| assets.join(name).is_dir() && !folder_of(to).join(name).is_dir();
        if let Some(name) = ["Textures", "Models"].into_iter().find(lacks) {
            let source = assets.join(name);
            files.warn(format_args!(
                "{}: a map's files lie beside it, so copy {} there",
                to.display(),
                source.display()
            ));
        }
        Ok(write::text(&records))
    })
}

/// The folder that holds a file, with no links in its path if it exists.
fn folder_of(file: &Path) -> PathBuf {
    let folder = file.parent().unwrap_or(Path::new("")).join(".");
    folder.canonicalize().unwrap_or(folder)
}

/// A relative path, unless the two share no more than the root.
fn relative_path(from: &Path, to: &Path) -> PathBuf {
    let shared: Vec<_> = from.components().zip(to.components()).take_while(|(a, b)| a == b).collect();
    if from != to && !shared.iter().any(|(part, _)| matches!(part, Component::Normal(_))) {
        return to.to_owned();
    }
    from.components()
        .skip(shared.len())
        .map(|_| Component::ParentDir)
        .chain(to.components().skip(shared.len()))
        .collect()
}

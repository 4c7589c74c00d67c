//! glyphray's own levels. `docs/levels.md` describes them, and `level::schema` has their keys.

mod art;
mod assets;
mod axes;
pub(super) mod document;
mod entities;
mod environment;
mod game;
mod lights;
mod materials;
mod names;
mod objects;
mod placement;
#[cfg(test)]
mod tests;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "some of it is only for the editor"))]
pub(crate) mod writer;

use std::path::Path;

pub(super) use self::placement::read_turns;

use self::assets::Assets;
use self::document::{Result, Table, check_size, with_top};
use self::names::Names;
use super::io::files::Files;
use crate::level::schema::UPS;
use crate::level::{Level, Studio};

pub(super) fn read(text: &str, path: &Path, files: &mut Files) -> Result<Level> {
    check_size(text, path)?;
    with_top(text, path, |top| read_level(top, files))
}

pub(super) fn read_level(top: Table<'_>, files: &mut Files) -> Result<Level> {
    let (mut level, mut assets, mut names) = (Level::new(), Assets::new(top, files)?, Names::default());
    level.set_up(top.choice("up", &UPS)?);
    level.environment = environment::read(top, level.up(), &mut assets)?;
    environment::read_first_view(top, &mut level)?;
    objects::add(top, &mut level, &mut assets)?;
    lights::add(top, &mut level, &mut assets, &mut names)?;
    art::add(top, &mut level, &mut assets, &mut names)?;
    level.entities = entities::read_all(top)?;
    game::add(&[top], &mut level, &mut assets)?;
    assets.finish();
    top.whole.node.report_mistakes(files);
    if !top.has("ambient") {
        level.studio = Studio::Lights;
    }
    Ok(level)
}

//! The keys of a game, read into a level's [`Rules`](crate::level::rules::Rules).

#![allow(dead_code)] // TEMPORARY: goes when the parts are joined.

mod context;
mod interface;
mod notes;
mod player;
mod settings;
mod sounds;
mod values;

use std::sync::Arc;

use self::context::Context;
use super::assets::Assets;
use super::document::{Result, Table};
use crate::level::Level;
use crate::level::schema::game::GAME_KEYS;

/// `tops` are those of the level's files, the included ones first.
pub(super) fn add(tops: &[Table<'_>], level: &mut Level, assets: &mut Assets<'_>) -> Result<()> {
    if !tops.iter().any(|top| GAME_KEYS.key_names().any(|key| top.has(key))) {
        return Ok(());
    }
    let mut context = Context::new(level, assets);
    for &top in tops {
        settings::read(top, &mut context)?;
        player::read(top, &mut context)?;
        sounds::read(top, &mut context)?;
        interface::read(top, &mut context)?;
    }
    sounds::read_files(&mut context)?;
    let rules = context.rules;
    level.rules = Some(Arc::new(rules));
    Ok(())
}

//! The keys of a game, read into a level's [`Rules`](crate::level::rules::Rules).

mod context;
mod entities;
mod interface;
mod kinds;
mod looks;
mod maps;
mod notes;
mod player;
mod references;
mod scripts;
mod settings;
mod setup;
mod sounds;
mod triggers;
mod values;

use std::sync::Arc;

use self::context::Context;
use self::entities::Placer;
use self::looks::Looks;
use super::assets::Assets;
use super::definitions::Definitions;
use super::document::Result;
use super::tops::Tops;
use crate::level::schema::game::GAME_KEYS;
use crate::level::{Level, Up};

/// Gives the level rules, if it has any of a game's keys.
pub(super) fn add<'a>(
    tops: &Tops<'a>,
    level: &mut Level,
    definitions: &mut Definitions<'a>,
    assets: &mut Assets<'_>,
) -> Result<()> {
    if !GAME_KEYS.key_names().any(|key| tops.has(key)) {
        return Ok(());
    }
    if level.background.is_some() {
        level.set_up(Up::Y);
    }
    let known = scripts::read_all(tops, assets)?;
    let (mut looks, plain_entities) = (Looks::new(definitions, level), std::mem::take(&mut level.entities));
    let mut context = Context::new(level, assets);
    for &top in tops.all() {
        settings::read(top, &mut context)?;
        player::read(top, &mut context)?;
        sounds::read(top, &mut context)?;
        interface::read(top, &mut context)?;
    }
    settings::read_behaviours(tops, &known, &mut context)?;

    let kinds = kinds::read(tops, &known, &mut looks, &mut context)?;
    let mut placer = Placer::new(kinds, &known, context.level);
    placer.add_entities(&tops.each_of(&["entity"])?, plain_entities, &mut context)?;
    maps::add_all(&tops.each("map")?, &mut placer, &mut looks, &mut context)?;
    triggers::add_all(&tops.each("trigger")?, &mut placer, &mut context)?;

    kinds::check_complete(&placer.kinds, &context)?;
    placer.warn_of_classes(&mut context);
    references::check(tops, &mut context)?;
    sounds::read_files(&mut context)?;
    let rules = context.rules;
    level.rules = Some(Arc::new(rules));
    level.placed_looks = Some(Arc::new(placer.looks_at_start(level))).filter(|looks| !looks.is_empty());
    Ok(())
}

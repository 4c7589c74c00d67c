//! glyphray's own levels. `docs/levels.md` describes them, and `level::schema` has their keys.

mod art;
mod assets;
mod axes;
mod curves;
mod definitions;
pub(super) mod document;
mod entities;
mod environment;
mod game;
mod include;
mod lights;
mod materials;
mod names;
mod objects;
mod placement;
mod rigid;
mod shaders;
mod sheet;
#[cfg(test)]
mod tests;
mod tops;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "some of it is only for the editor"))]
use std::path::Path;

pub(super) use self::placement::read_turns;

use self::assets::Assets;
use self::definitions::Definitions;
use self::document::{Result, Table, check_size, with_top};
use self::names::Names;
use self::tops::Tops;
use super::io::files::Files;
use crate::level::schema::{ART_KINDS, OBJECT_KINDS, UPS};
use crate::level::triggers::is_brush_map;
use crate::level::{Level, Studio};

pub(super) fn read(text: &str, path: &Path, files: &mut Files) -> Result<Level> {
    check_size(text, path)?;
    with_top(text, path, |top| read_level(top, files))
}

pub(super) fn read_level(top: Table<'_>, files: &mut Files) -> Result<Level> {
    let included = include::read(top, files)?;
    let documents = include::parse(&included, top.whole.node.source())?;
    let tops = Tops::new(&documents, top)?;

    let (mut level, mut assets, mut names) = (Level::new(), Assets::new(&tops, files)?, Names::default());
    level.set_up(tops.with("up").choice("up", &UPS)?);
    level.environment = environment::read(&tops, level.up(), &mut assets)?;
    curves::add(&tops, &mut level)?;
    environment::read_first_view(tops.with("camera"), &mut level)?;
    level.wind = environment::read_wind(tops.with("wind"))?;
    let mut definitions = Definitions::read(&tops, &mut assets)?;
    level.sheet = definitions.sheet.clone();
    level.shaders = definitions.materials.shaders.clone();
    level.materials = definitions.materials.named.clone();
    objects::add(&tops.each_of(&OBJECT_KINDS)?, &mut level, &mut definitions, &mut assets)?;
    lights::add(&tops, &mut level, &mut assets, &mut names)?;
    art::read_canvas(tops.with("canvas"), &mut level)?;
    art::add(&tops.each_of(&ART_KINDS)?, &mut level, &mut definitions, &mut assets, &mut names)?;
    art::add_smoke(&tops.each("smoke")?, &mut level, &mut assets, &mut names)?;
    level.entities = entities::read_all(&tops)?;
    game::add(&tops, &mut level, &mut definitions, &mut assets)?;
    objects::check_followed(&tops.each_of(&["cloth", "fluid"])?, &level)?;
    level.gravity = tops.with("gravity").get("gravity")?;
    rigid::add_joints(&tops, &mut level)?;
    level.join_liquids();
    assets.finish();
    for top in tops.all() {
        top.whole.node.report_mistakes(files);
    }
    // A map that has no lights is lit as a model is, and so is its conversion.
    if !tops.has("ambient") || tops.has("brush") && is_brush_map(&level) {
        level.studio = Studio::Lights;
    }
    Ok(level)
}

/// Reads texts that each have only tables of objects, as if they were in `whole`. One that is at fault, or places nothing, gives None.
#[cfg(feature = "cli")]
pub(super) fn read_parts(texts: &[String], whole: &Level, path: &Path, files: &mut Files) -> Vec<Option<Level>> {
    let parse = |text| document::Document::parse(super::io::source::Source { path, text }, 0).ok();
    let documents: Vec<_> = texts.iter().map(|text| parse(text.as_str())).collect();
    let mut definitions = Definitions::of(whole);
    let mut levels = Vec::new();
    for document in &documents {
        let mut read = |top| {
            let (tops, mut level) = (Tops::new(&[], top)?, Level::new());
            level.set_up(whole.up());
            objects::add(&tops.each_of(&OBJECT_KINDS)?, &mut level, &mut definitions, &mut Assets::new(&tops, files)?)?;
            Result::Ok(level)
        };
        let level = document.as_ref().and_then(|document| read(document.top().ok()?).ok());
        levels.push(level.filter(|level| level.objects().len() > 0));
    }
    levels
}

//! glyphray's own levels. `docs/levels.md` describes them.

mod artworks;
mod entities;
mod environment;
mod fields;
mod figures;
mod lights;
mod materials;
mod objects;
mod oversights;
mod placing;
mod sheet;

use std::path::Path;

use toml::de::{DeTable, DeValue};

use self::fields::{Field, Result, Source, Table};
use self::materials::Materials;
use super::files::Files;
use crate::level::{Level, Studio, Up};
use crate::scene::Camera;

const FORMAT: i64 = 1;
const LARGEST_LEVEL: usize = 64 << 20;

const SETTINGS: [&str; 4] = ["format", "up", "exposure", "fog"];
const TABLES: [&str; 8] = ["camera", "canvas", "sky", "ambient", "materials", "light", "sun", "entity"];

pub(super) fn read(text: &str, path: &Path, files: &mut Files) -> Result<Level> {
    if text.len() > LARGEST_LEVEL {
        return Err(super::LoadError::new(path, "the level is over the limit of 64 MiB"));
    }
    let source = Source { path, text };
    let parsed =
        DeTable::parse(text).map_err(|error| source.error(error.span().unwrap_or_default(), error.message()))?;
    let whole = Field { source, key: "level", value: &DeValue::Table(parsed.into_inner()), span: 0..0 };
    // A later format has keys that this one lacks, so the version is the first thing to check.
    whole.open_table()?.get("format", check_format)?;
    let top = whole.table(&[&SETTINGS[..], &TABLES, &objects::KINDS, &sheet::TABLES, &artworks::KINDS].concat())?;
    if top.field("format").is_none() {
        return Err(whole.error(format_args!("a level starts with `format = {FORMAT}`")));
    }

    let mut level = Level::new();
    level.set_up(top.get("up", |field| field.choice(&[("y", Up::Y), ("z", Up::Z)]))?.unwrap_or_default());
    level.environment = environment::read(&top, files)?;
    read_camera(&top, &mut level)?;
    let materials = Materials::read(&top, files)?;
    objects::add(&top, &materials, &mut level, files)?;
    lights::add(&top, &mut level)?;
    level.sheet = sheet::read(&top)?;
    read_canvas(&top, &mut level)?;
    artworks::add(&top, &mut level, files)?;
    level.entities = top.each("entity")?.iter().map(entities::read).collect::<Result<_>>()?;
    if top.field("ambient").is_none() {
        level.studio = Studio::Lights;
    }
    Ok(level)
}

fn check_format(field: Field<'_>) -> Result<()> {
    match field.integer()? {
        FORMAT => Ok(()),
        other => Err(field.error(format_args!("this glyphray reads format {FORMAT}, not {other}"))),
    }
}

fn read_canvas(top: &Table<'_>, level: &mut Level) -> Result<()> {
    let Some(table) = top.get("canvas", |field| field.table(&["size", "background"]))? else { return Ok(()) };
    level.canvas = table.get("size", |field| field.pixels(1, 8192))?.map(|size| size.as_uvec2());
    level.background = table.get("background", Field::color)?;
    match table.field("background") {
        Some(field) if level.objects().len() > 0 => {
            Err(field.error("a `background` makes the level flat, and would hide its objects"))
        }
        _ => Ok(()),
    }
}

fn read_camera(top: &Table<'_>, level: &mut Level) -> Result<()> {
    let Some(table) = top.get("camera", |field| field.table(&["eye", "look_at", "fov", "orbit"]))? else {
        return Ok(());
    };
    level.orbit = table.get("orbit", Field::number)?.unwrap_or(0.0);
    if table.fields().all(|field| field.key == "orbit") {
        return Ok(());
    }
    let (eye, look_at) =
        (table.require("eye", Field::vector)?, table.get("look_at", Field::vector)?.unwrap_or_default());
    if eye == look_at {
        return Err(table.whole.error("the camera's `eye` and `look_at` are the same point"));
    }
    let fov =
        table.get("fov", |field| field.number_that("between 0 and 180 degrees", |fov| fov > 0.0 && fov < 180.0))?;
    level.camera = Some(Camera::new(eye, look_at).with_fov(fov.unwrap_or(Camera::DEFAULT_FOV)));
    Ok(())
}

//! glyphray's own levels. `docs/levels.md` describes them.

mod artworks;
mod assets;
mod axes;
mod entities;
mod environment;
pub(super) mod fields;
mod figures;
mod lights;
mod materials;
mod models;
mod objects;
mod oversights;
mod pictures;
mod placing;
mod sheet;
mod smoke;
mod vistas;

use std::cell::RefCell;
use std::path::Path;

use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

pub(super) use self::objects::read_turns;

use self::assets::Assets;
use self::fields::{Field, Result, Table};
use super::LoadError;
use super::files::Files;
use super::source::Source;
use crate::level::{Level, Studio, Up};
use crate::scene::Camera;

const FORMAT: i64 = 1;
const LARGEST_LEVEL: usize = 64 << 20;
/// Each takes about 80 bytes while it is parsed. A box with a place, a size and a colour has 32.
const MOST_TOKENS: usize = 16_000_000;

const SETTINGS: [&str; 6] = ["format", "up", "exposure", "fog", "ramp", "folder"];
const TABLES: [&str; 11] =
    ["camera", "canvas", "sky", "sky_camera", "ambient", "missing", "materials", "light", "sun", "smoke", "entity"];

pub(super) fn read(text: &str, path: &Path, files: &mut Files) -> Result<Level> {
    check_size(text, path)?;
    with_top(text, path, |top| read_level(top, files))
}

pub(super) fn check_size(text: &str, path: &Path) -> Result<()> {
    if text.len() > LARGEST_LEVEL {
        return Err(LoadError::new(path, "the level is over the limit of 64 MiB"));
    }
    let mut tokens = toml_parser::Source::new(text).lex().filter(|token| token.kind() != TokenKind::Whitespace);
    if text.len() > MOST_TOKENS && tokens.nth(MOST_TOKENS).is_some() {
        let cause = "the level is over the limit of 16 million TOML tokens: put large meshes in model files";
        return Err(LoadError::new(path, cause));
    }
    Ok(())
}

/// Parses a level, checks its format and the keys at its top, and hands over that table.
pub(super) fn with_top<T>(text: &str, path: &Path, take: impl FnOnce(&Table<'_>) -> Result<T>) -> Result<T> {
    let source = Source { path, text };
    let parsed =
        DeTable::parse(text).map_err(|error| source.error_at(error.span().unwrap_or_default(), error.message()))?;
    let (value, idle_alphas) = (&DeValue::Table(parsed.into_inner()), &RefCell::default());
    let whole = Field { source, key: "level", value, span: 0..0, idle_alphas };
    // A later format has keys that this one lacks, so the version is the first thing to check.
    whole.open_table()?.get("format", check_format)?;
    let top = whole.table(&[&SETTINGS[..], &TABLES, &objects::KINDS, &sheet::TABLES, &artworks::KINDS].concat())?;
    if top.field("format").is_none() {
        return Err(whole.error(format_args!("a level starts with `format = {FORMAT}`")));
    }
    take(&top)
}

pub(super) fn read_up(top: &Table<'_>) -> Result<Up> {
    let ups = [("y", Up::Y), ("z", Up::Z), ("left-handed z", Up::LeftHandedZ)];
    Ok(top.get("up", |field| field.choice(&ups))?.unwrap_or_default())
}

pub(super) fn read_level(top: &Table<'_>, files: &mut Files) -> Result<Level> {
    let (mut level, mut assets) = (Level::new(), Assets::new(top, files)?);
    level.set_up(read_up(top)?);
    level.environment = environment::read(top, level.up(), &mut assets)?;
    read_first_view(top, &mut level)?;
    objects::add(top, &mut level, &mut assets)?;
    lights::add(top, &mut level, &mut assets)?;
    level.sheet = sheet::read(top)?;
    read_canvas(top, &mut level)?;
    artworks::add(top, &mut level, &mut assets)?;
    smoke::add(top, &mut level, &mut assets)?;
    level.entities = entities::read_all(top)?;
    assets.finish();
    top.whole.idle_alphas.borrow().report(top.whole.source, files);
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

fn read_first_view(top: &Table<'_>, level: &mut Level) -> Result<()> {
    let Some(table) = top.get("camera", |field| field.table(&["eye", "look_at", "fov", "orbit"]))? else {
        return Ok(());
    };
    level.orbit = table.get("orbit", Field::number)?.unwrap_or(0.0);
    if table.fields().any(|field| field.key != "orbit") {
        level.camera = Some(read_camera(&table)?);
    }
    Ok(())
}

fn read_camera(table: &Table<'_>) -> Result<Camera> {
    let (eye, look_at) =
        (table.require("eye", Field::vector)?, table.get("look_at", Field::vector)?.unwrap_or_default());
    if eye == look_at {
        return Err(table.whole.error("the camera's `eye` and `look_at` are the same point"));
    }
    let fov =
        table.get("fov", |field| field.number_that("between 0 and 180 degrees", |fov| fov > 0.0 && fov < 180.0))?;
    Ok(Camera::new(eye, look_at).with_fov(fov.unwrap_or(Camera::DEFAULT_FOV)))
}

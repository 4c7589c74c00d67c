//! Pixel art. A sprite, a flame or a storm is on the canvas where `at` has two numbers, and in the world with three.

mod figures;
mod lints;
mod pictures;
mod sheet;
mod smoke;
mod sprites;
mod stencils;
mod storms;

pub(super) use self::sheet::palette as read_palette;
pub(super) use self::stencils::read as read_stencil;

use super::assets::Assets;
use super::document::{Field, Result, Table};
use super::names::Names;
use super::placement::{is_on_canvas, place, placements};
use crate::level::schema::{ART_KINDS, ONLY_IN_WORLD};
use crate::level::{Artwork, Level};
use crate::scene::{Art, Billboard};

/// Each takes a pass through the file to find its line.
const MOST_WARNINGS: usize = 10;
const MOST_PARTS: usize = 1_000_000;

/// Reads the sheet and the canvas, then adds the artworks in the order of the file, and the smoke after them.
pub(super) fn add<'a>(top: Table<'a>, level: &mut Level, assets: &mut Assets<'_>, names: &mut Names<'a>) -> Result<()> {
    level.sheet = sheet::read(top)?;
    read_canvas(top, level)?;
    let mut totals = Totals::default();
    for field in top.each_of(&ART_KINDS)? {
        let table = art_table(field)?;
        names.record(table, level, Some(place(table, level)?), |level| add_table(table, level, assets, &mut totals))?;
    }
    smoke::add(top, level, assets, names)
}

fn read_canvas(top: Table<'_>, level: &mut Level) -> Result<()> {
    let Some(table) = top.table("canvas")? else { return Ok(()) };
    level.canvas = table.get("size")?;
    level.background = table.get("background")?;
    match table.field("background") {
        Some(field) if level.objects().len() > 0 => {
            Err(field.error("a `background` makes the level flat, and would hide its objects"))
        }
        _ => Ok(()),
    }
}

/// Checks a table's keys, and that it is on the canvas or in the world.
fn art_table(field: Field<'_>) -> Result<Table<'_>> {
    if let Some(turn) = field.unchecked_table()?.any_of(&["rotate", "spin"]) {
        return Err(turn.error("pixel art does not turn; it can `flip`, and go round by `orbit`"));
    }
    let table = field.table()?;
    let at = table.require("at")?;
    match at.item_count() {
        Some(2 | 3) => Ok(table),
        _ => Err(at.expected("[across, down] on the canvas, or [x, y, z] in the world")),
    }
}

/// What counts toward the limits.
#[derive(Default)]
struct Totals {
    parts: usize,
    warnings: usize,
}

fn add_table(table: Table<'_>, level: &mut Level, assets: &mut Assets<'_>, totals: &mut Totals) -> Result<()> {
    let pixel_size = read_pixel_size(table, level)?;
    let gives_light = table.kind() == "flame" && pixel_size.is_some() && table.get("intensity")? != Some(0.0_f32);
    let copies = placements(table, level, 1, usize::from(gives_light))?;
    let artworks = match table.kind() {
        "storm" => storms::read(table, &copies, pixel_size)?,
        _ => sprites::read(table, &level.sheet, &copies, pixel_size, assets)?,
    };
    if let Some(Artwork::Sprite(sprite) | Artwork::Billboard(Billboard { sprite, .. })) = artworks.first()
        && totals.warnings < MOST_WARNINGS
    {
        for warning in lints::check(table, sprite, &level.sheet) {
            assets.files.warn(warning.headline());
            totals.warnings += 1;
        }
    }
    totals.parts += artworks.first().map_or(0, part_count) * copies.len();
    if totals.parts > MOST_PARTS {
        return Err(table.whole.error(format_args!("the level's pixel art is over the limit of {MOST_PARTS} parts")));
    }
    for (artwork, copy) in artworks.into_iter().zip(&copies) {
        level.add_artwork(artwork, &copy.motions);
    }
    Ok(())
}

/// The size of an art pixel in the world, or `None` on the canvas.
fn read_pixel_size(table: Table<'_>, level: &Level) -> Result<Option<f32>> {
    if is_on_canvas(table) {
        return match table.any_of(&ONLY_IN_WORLD) {
            Some(field) => Err(field.error(format_args!("`{}` needs an `at` of three numbers", field.key))),
            None => Ok(None),
        };
    }
    if level.background.is_some() {
        return Err(table.require("at")?.expected("two numbers: the canvas has a `background`, so the level is flat"));
    }
    table.value("pixel").map(Some)
}

/// What an artwork counts as toward the limit. A storm's flash covers everything.
fn part_count(artwork: &Artwork) -> usize {
    match artwork {
        Artwork::Sprite(sprite) | Artwork::Billboard(Billboard { sprite, .. }) => match &sprite.art {
            Art::Pose(pose) => (0..pose.frame_count()).map(|frame| pose.parts(frame).len()).max().unwrap_or(0),
            _ => 1,
        },
        _ => 1000,
    }
}

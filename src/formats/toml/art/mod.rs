//! Pixel art. A sprite, a flame or a storm is on the canvas where `at` has two numbers, and in the world with three.

mod lints;
mod pictures;
mod smoke;
mod sprites;
mod storms;

pub(super) use self::smoke::add as add_smoke;
use super::assets::Assets;
use super::definitions::Definitions;
use super::document::{Field, Result, Table};
use super::names::Names;
use super::placement::{check_has_place, is_on_canvas, place, placements};
use crate::level::schema::ONLY_IN_WORLD;
use crate::level::{Artwork, Level};
use crate::scene::{Art, Billboard};

/// Each takes a pass through the file to find its line.
const MOST_WARNINGS: usize = 10;
pub(super) const MOST_PARTS: usize = 1_000_000;

/// Adds sprites, flames and storms.
pub(super) fn add<'a>(
    fields: &[Field<'a>],
    level: &mut Level,
    definitions: &mut Definitions<'_>,
    assets: &mut Assets<'_>,
    names: &mut Names<'a>,
) -> Result<()> {
    let mut totals = Totals::default();
    for &field in fields {
        let table = art_table(field)?;
        let add = |level: &mut Level| add_table(table, level, definitions, assets, &mut totals);
        names.record(table, level, Some(place(table, level)?), add)?;
    }
    Ok(())
}

pub(super) fn read_canvas(top: Table<'_>, level: &mut Level) -> Result<()> {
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
    check_has_place(table)?;
    match table.field("at").filter(|at| !matches!(at.item_count(), Some(2 | 3))) {
        Some(at) => Err(at.expected("[across, down] on the canvas, or [x, y, z] in the world")),
        None => Ok(table),
    }
}

/// What counts toward the limits.
#[derive(Default)]
struct Totals {
    parts: usize,
    warnings: usize,
}

fn add_table(
    table: Table<'_>,
    level: &mut Level,
    definitions: &mut Definitions<'_>,
    assets: &mut Assets<'_>,
    totals: &mut Totals,
) -> Result<()> {
    let pixel_size = read_pixel_size(table, level)?;
    let gives_light = table.kind() == "flame" && pixel_size.is_some() && table.get("intensity")? != Some(0.0_f32);
    let copies = placements(table, level, 1, usize::from(gives_light))?;
    let artworks = match table.kind() {
        "storm" => storms::read(table, &copies, pixel_size)?,
        _ => sprites::read(table, definitions, &copies, pixel_size, assets)?,
    };
    if let Some(Artwork::Sprite(sprite) | Artwork::Billboard(Billboard { sprite, .. })) = artworks.first()
        && totals.warnings < MOST_WARNINGS
    {
        for warning in lints::check(table, sprite, &definitions.sheet) {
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
    if is_on_canvas(table, level) {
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
pub(super) fn part_count(artwork: &Artwork) -> usize {
    match artwork {
        Artwork::Sprite(sprite) | Artwork::Billboard(Billboard { sprite, .. }) => match &sprite.art {
            Art::Pose(pose) => (0..pose.frame_count()).map(|frame| pose.parts(frame).len()).max().unwrap_or(0),
            _ => 1,
        },
        _ => 1000,
    }
}

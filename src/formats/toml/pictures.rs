//! The pictures of a sprite, a flame or smoke.

use super::assets::{Assets, Clear, read_frames};
use super::fields::{Field, Result, Table};
use super::materials::{read_drawn, read_filter};
use crate::formats::picture::keyed;
use crate::scene::{Filter, Sprite};

pub(super) const KEYS: [&str; 5] = ["picture", "frames", "frame_time", "filter", "clear"];

const USUAL_FRAME_TIME: f32 = 0.1;

/// The sprite that `picture` makes, unless the table has none, or a file is missing and that is allowed.
///
/// It is a file; a pattern of files, with `frames`; a table of `rows`; or a list of files and such tables.
pub(super) fn read(table: &Table<'_>, assets: &mut Assets<'_>) -> Result<Option<Sprite>> {
    let Some(field) = table.field("picture") else { return Ok(None) };
    let (frames, items) = if field.value.is_array() {
        (None, field.list()?)
    } else {
        (table.get("frames", read_frames)?, vec![field.clone()])
    };
    let clears = [("alpha", Clear::Alpha), ("black", Clear::Black), ("dark", Clear::Dark)];
    let clear = table.get("clear", |field| field.choice(&clears))?.unwrap_or(Clear::Alpha);
    let usual_filter = match items.first() {
        Some(first) if first.value.is_table() => Filter::Nearest,
        Some(_) => Filter::Linear,
        None => return Err(field.expected("at least one picture")),
    };
    let mut pictures = Vec::new();
    for item in items {
        if item.value.is_table() {
            let drawn = read_drawn(&item.table(&["rows", "palette"])?)?;
            pictures.push(keyed(drawn, clear.steepness()));
        } else {
            let Some(run) = assets.pictures(&item, frames, clear)? else { return Ok(None) };
            pictures.extend(run);
        }
    }
    let frame_time = table.get("frame_time", Field::positive)?.unwrap_or(USUAL_FRAME_TIME);
    Ok(Some(Sprite::pictures(&pictures, frame_time, table.get("filter", read_filter)?.unwrap_or(usual_filter))))
}

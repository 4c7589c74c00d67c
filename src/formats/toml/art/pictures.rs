//! The pictures of a sprite, a flame or smoke.

use crate::formats::io::picture::keyed;
use crate::formats::toml::assets::{Assets, key_steepness};
use crate::formats::toml::document::{Result, Table};
use crate::formats::toml::materials::{read_drawn, read_filter};
use crate::level::schema::{PICTURE_FRAME_TIME, TRANSPARENCIES};
use crate::scene::{Filter, Sprite};

/// The sprite that `picture` makes, unless the table has none, or a file is missing and that is allowed.
///
/// It is a file; a pattern of files, with `frames`; a table of `rows`; or a list of files and such tables.
pub(super) fn read(table: Table<'_>, assets: &mut Assets<'_>) -> Result<Option<Sprite>> {
    let Some(field) = table.field("picture") else { return Ok(None) };
    let (frames, items) = if field.is_list() { (None, field.list()?) } else { (table.get("frames")?, vec![field]) };
    let clear = table.choice("clear", &TRANSPARENCIES)?;
    let default_filter = match items.first() {
        Some(first) if first.is_table() => Filter::Nearest,
        Some(_) => Filter::Linear,
        None => return Err(field.expected("at least one picture")),
    };
    let mut pictures = Vec::new();
    for item in items {
        if item.is_table() {
            let drawn = read_drawn(item.table()?)?;
            pictures.push(keyed(drawn, key_steepness(clear)));
        } else {
            let Some(sequence) = assets.pictures(item, frames, clear)? else { return Ok(None) };
            pictures.extend(sequence);
        }
    }
    let frame_time = table.get("frame_time")?.unwrap_or(PICTURE_FRAME_TIME as f32);
    Ok(Some(Sprite::pictures(&pictures, frame_time, read_filter(table, default_filter)?)))
}

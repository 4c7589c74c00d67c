//! `[stencils]`, `[palettes]`, `[states]` and `[glyphs]`: pixel art that has a name but no place.

use std::collections::BTreeMap;

use super::fields::{Field, Result, Table};
use super::figures;
use crate::formats::error::quoted;
use crate::level::Sheet;
use crate::scene::{Color, Palette, State, Stencil};

pub(super) const TABLES: [&str; 5] = ["stencils", "figures", "palettes", "states", "glyphs"];

pub(super) fn read(top: &Table<'_>) -> Result<Sheet> {
    let mut sheet = Sheet::default();
    for field in top.named("stencils")? {
        sheet.stencils.insert(field.key.to_owned(), read_rows(&field)?);
    }
    for field in top.named("palettes")? {
        let palette = read_palette(&field, &sheet.palettes)?;
        sheet.palettes.insert(field.key.to_owned(), palette);
    }
    for field in top.named("states")? {
        sheet.states.insert(field.key.to_owned(), read_state(&field)?);
    }
    for field in top.named("figures")? {
        sheet.figures.insert(field.key.to_owned(), figures::read(&field, &sheet.stencils)?);
    }
    for field in top.named("glyphs")? {
        let not_one = |_| field.error(format_args!("a glyph's key is one character, and {} is not", quoted(field.key)));
        sheet.font = sheet.font.with_glyph(field.key.parse().map_err(not_one)?, stencil(&field, &sheet.stencils)?);
    }
    Ok(sheet)
}

fn read_rows(field: &Field<'_>) -> Result<Stencil> {
    let rows = field.list().map_err(|_| field.expected("a list of rows, such as [\".a.\", \"aaa\"]"))?;
    let texts = rows.iter().map(Field::text).collect::<Result<Vec<_>>>()?;
    Stencil::new(texts).map_err(|error| rows.get(error.row()).unwrap_or(field).error(error))
}

/// A name from `[stencils]`, or rows in place.
pub(super) fn stencil(field: &Field<'_>, named: &BTreeMap<String, Stencil>) -> Result<Stencil> {
    let is_name = field.value.as_str().is_some_and(|text| !text.contains('\n'));
    if is_name { field.lookup("stencil", named).cloned() } else { read_rows(field) }
}

/// A name from `[palettes]`, or a table in place.
pub(super) fn palette(field: &Field<'_>, named: &BTreeMap<String, Palette>) -> Result<Palette> {
    if field.value.is_str() { field.lookup("palette", named).cloned() } else { read_palette(field, named) }
}

/// A name from `[states]`, or a table in place.
pub(super) fn state(field: &Field<'_>, named: &BTreeMap<String, State>) -> Result<State> {
    if field.value.is_str() { field.lookup("state", named).copied() } else { read_state(field) }
}

fn role(text: &str, field: &Field<'_>) -> Result<char> {
    let role = text.parse().ok().filter(|role: &char| role.is_ascii_graphic() && *role != '.');
    role.ok_or_else(|| {
        field.error(format_args!("a role is one ASCII character other than `.`, and {} is not", quoted(text)))
    })
}

fn read_palette(field: &Field<'_>, earlier: &BTreeMap<String, Palette>) -> Result<Palette> {
    let table = field.open_table()?;
    let like = table.get("like", |field| {
        field.lookup("palette", earlier).cloned().map_err(|_| field.expected("the name of a palette above this one"))
    })?;
    let mut palette = like.unwrap_or_default();
    for field in table.fields().filter(|field| !["like", "patterns"].contains(&field.key)) {
        palette = with_paint(palette, role(field.key, &field)?, field)?;
    }
    let mut patterned = Vec::new();
    for field in table.each("patterns")? {
        let rule = field.table(&["role", "becomes", "step", "every"])?;
        let [from, to] = ["role", "becomes"].map(|key| rule.require(key, |field| role(field.text()?, &field)));
        let (from, to) = (from?, to?);
        if patterned.contains(&from) {
            return Err(field.error(format_args!("`{from}` has a pattern already, and a role may have only one")));
        }
        if palette.paint(to).opacity == 0 && table.field(&to.to_string()).is_none() {
            return Err(field.error(format_args!("`{to}` has no colour; for holes, give it \"#00000000\"")));
        }
        patterned.push(from);
        let step = rule.get("step", |field| field.pixels(-255, 255))?.unwrap_or(glam::IVec2::ONE);
        palette = palette.with_pattern(from, to, step, rule.require("every", |field| field.count(1, 255))? as u8);
    }
    Ok(palette)
}

fn with_paint(palette: Palette, role: char, field: Field<'_>) -> Result<Palette> {
    if !field.value.is_table() {
        let (color, opacity) = field.color_and_alpha()?;
        return Ok(palette.with_color(role, color).with_opacity(role, opacity));
    }
    let rule = field.table(&["hue", "saturation", "lightness", "opacity"])?;
    let offset = rule.get("hue", |field| field.number_that("from -1 to 1, in turns", |turns| turns.abs() <= 1.0))?;
    let (saturation, lightness) = (rule.require("saturation", Field::share)?, rule.require("lightness", Field::share)?);
    let opacity = rule.get("opacity", Field::share)?.unwrap_or(1.0);
    Ok(palette.with_hsl(role, offset.unwrap_or(0.0), saturation, lightness).with_opacity(role, opacity))
}

fn read_state(field: &Field<'_>) -> Result<State> {
    let table = field.table(&["fade", "tint", "blink"])?;
    let mut state = State::new().faded(table.get("fade", Field::share)?.unwrap_or(0.0));
    if let Some((color, amount)) = table.get("tint", read_tint)? {
        state = state.tinted(color, amount);
    }
    if let Some(blink) = table.get("blink", |field| field.table(&["color", "amount", "period"]))? {
        let (color, amount) = color_and_amount(&blink)?;
        state = state.blinking(color, amount, blink.get("period", Field::positive)?.unwrap_or(0.4));
    }
    Ok(state)
}

pub(super) fn read_tint(field: Field<'_>) -> Result<(Color, f32)> {
    color_and_amount(&field.table(&["color", "amount"])?)
}

fn color_and_amount(table: &Table<'_>) -> Result<(Color, f32)> {
    Ok((table.require("color", Field::color)?, table.get("amount", Field::share)?.unwrap_or(0.5)))
}

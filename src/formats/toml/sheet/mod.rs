//! `[stencils]`, `[palettes]`, `[states]`, `font` and `[glyphs]`: pixel art that has a name but no place.

mod figures;
pub(super) mod stencils;

use std::collections::BTreeMap;

use super::assets::Assets;
use super::document::{Field, Result};
use super::tops::Tops;
use crate::formats::io::{font, text};
use crate::level::Sheet;
use crate::level::keys::quoted;
use crate::scene::{Palette, State};

pub(super) fn read(tops: &Tops<'_>, assets: &mut Assets<'_>) -> Result<Sheet> {
    let mut sheet = Sheet::default();
    for field in tops.named("stencils")? {
        sheet.stencils.insert(field.key.to_owned(), stencils::read_rows(field)?);
    }
    for field in tops.named("palettes")? {
        let palette = read_palette(field, &sheet.palettes)?;
        sheet.palettes.insert(field.key.to_owned(), palette);
    }
    for field in tops.named("states")? {
        sheet.states.insert(field.key.to_owned(), read_state(field)?);
    }
    for field in tops.named("figures")? {
        sheet.figures.insert(field.key.to_owned(), figures::read(field, &sheet.stencils)?);
    }
    if let Some(field) = tops.with("font").field("font") {
        let path = assets.locate(field, field.text()?);
        let bytes = assets.files.read(&path).map_err(|error| field.error(error.headline()))?;
        for (character, stencil) in font::parse(&text::decode(&bytes), &path)? {
            sheet.font = sheet.font.with_glyph(character, stencil);
        }
    }
    for field in tops.named("glyphs")? {
        let not_one = |_| field.error(format_args!("a glyph's key is one character, and {} is not", quoted(field.key)));
        sheet.font =
            sheet.font.with_glyph(field.key.parse().map_err(not_one)?, stencils::read(field, &sheet.stencils)?);
    }
    Ok(sheet)
}

/// A name from `[palettes]`, or a table in place.
pub(super) fn palette(field: Field<'_>, named: &BTreeMap<String, Palette>) -> Result<Palette> {
    if field.is_text() { field.lookup("palette", named).cloned() } else { read_palette(field, named) }
}

/// A name from `[states]`, or a table in place.
pub(super) fn state(field: Field<'_>, named: &BTreeMap<String, State>) -> Result<State> {
    if field.is_text() { field.lookup("state", named).copied() } else { read_state(field) }
}

fn role(text: &str, field: Field<'_>) -> Result<char> {
    let role = text.parse().ok().filter(|role: &char| role.is_ascii_graphic() && *role != '.');
    role.ok_or_else(|| {
        field.error(format_args!("a role is one ASCII character other than `.`, and {} is not", quoted(text)))
    })
}

fn read_palette(field: Field<'_>, earlier: &BTreeMap<String, Palette>) -> Result<Palette> {
    let table = field.table()?;
    let like = table.get_with("like", |field| {
        field.lookup("palette", earlier).cloned().map_err(|_| field.expected("the name of a palette above this one"))
    })?;
    let mut palette = like.unwrap_or_default();
    for field in table.fields().filter(|field| !["like", "patterns"].contains(&field.key)) {
        palette = with_paint(palette, role(field.key, field)?, field)?;
    }
    let mut patterned = Vec::new();
    for field in table.each("patterns")? {
        let pattern = field.table()?;
        let read_role = |key| pattern.require(key).and_then(|field| role(field.text()?, field));
        let (from, to) = (read_role("role")?, read_role("becomes")?);
        if patterned.contains(&from) {
            return Err(field.error(format_args!("`{from}` has a pattern already, and a role may have only one")));
        }
        if palette.paint(to).opacity == 0 && !table.has(&to.to_string()) {
            return Err(field.error(format_args!("`{to}` has no colour; for holes, give it \"#00000000\"")));
        }
        patterned.push(from);
        palette = palette.with_pattern(from, to, pattern.value("step")?, pattern.value("every")?);
    }
    Ok(palette)
}

fn with_paint(palette: Palette, role: char, field: Field<'_>) -> Result<Palette> {
    if !field.is_table() {
        let (color, opacity) = field.color_and_alpha()?;
        return Ok(palette.with_color(role, color).with_opacity(role, opacity));
    }
    let rule = field.table()?;
    let palette = palette.with_hsl(role, rule.value("hue")?, rule.value("saturation")?, rule.value("lightness")?);
    Ok(palette.with_opacity(role, rule.value("opacity")?))
}

fn read_state(field: Field<'_>) -> Result<State> {
    let table = field.table()?;
    let mut state = State::new().faded(table.value("fade")?);
    if let Some(tint) = table.table("tint")? {
        state = state.tinted(tint.value("color")?, tint.value("amount")?);
    }
    if let Some(blink) = table.table("blink")? {
        state = state.blinking(blink.value("color")?, blink.value("amount")?, blink.value("period")?);
    }
    Ok(state)
}

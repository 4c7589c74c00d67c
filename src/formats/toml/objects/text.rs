//! `[[text3d]]`: extruded text.

use std::panic::AssertUnwindSafe;

use crate::formats::io::panics::catch_quietly;
use crate::formats::mesh::lettering::{MOST_CHARACTERS, extrude};
use crate::formats::toml::assets::Assets;
use crate::formats::toml::document::{Result, Table};
use crate::scene::Object;

pub(super) fn read(table: Table<'_>, assets: &mut Assets<'_>) -> Result<Object> {
    let field = table.require("text")?;
    let (text, depth) = (field.text()?, table.value("depth")?);
    if text.chars().count() > MOST_CHARACTERS {
        return Err(field.error(format_args!("this is over the limit of {MOST_CHARACTERS} characters")));
    }
    let font = table.get_with("font", |font| {
        let path = assets.locate(font, font.text()?);
        assets.files.read(&path).map_err(|error| font.error(error.headline()))
    })?;
    let mesh = catch_quietly(AssertUnwindSafe(|| extrude(text, font.as_deref(), depth)));
    let mesh = mesh
        .unwrap_or(Err("the font is damaged".to_owned()))
        .map_err(|cause| table.field("font").unwrap_or(field).error(cause))?;
    Ok(Object::new(mesh))
}

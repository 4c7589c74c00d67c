//! `name`, which an object and any number of lights and artworks may share.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;

use super::document::{Result, Table};
use crate::level::keys::quoted;
use crate::level::{Level, Named};

/// Names the objects with these indices. All objects are named before anything else is.
pub(super) fn name_objects(table: Table<'_>, level: &mut Level, objects: Range<usize>, at: Vec3) -> Result<()> {
    let Some(field) = table.field("name") else { return Ok(()) };
    let name = field.text()?;
    match level.names.insert(name.to_owned(), Named::new(objects, at)) {
        Some(_) => Err(field.error(format_args!("another object is called {} already", quoted(name)))),
        None => Ok(()),
    }
}

/// Gathers lights and pixel art under their names.
#[derive(Default)]
pub(super) struct Names<'a> {
    /// For each name that no object has, the offset of the table that gave it its place. The earliest wins.
    placed_by: HashMap<&'a str, u32>,
}

impl<'a> Names<'a> {
    /// Runs `add`, and gives the table's name to all that it adds to the level. A sun has no place `at`.
    pub fn record(
        &mut self,
        table: Table<'a>,
        level: &mut Level,
        at: Option<Vec3>,
        add: impl FnOnce(&mut Level) -> Result<()>,
    ) -> Result<()> {
        let counts = |level: &Level| [level.lights().len(), level.artworks().len(), level.objects().len()];
        let before = counts(level);
        add(level)?;
        table.get::<&str>("group")?;
        let Some(name) = table.get::<&str>("name")? else { return Ok(()) };
        let after = counts(level);
        let [lights, artworks, bulbs] = [0, 1, 2].map(|kind| before[kind]..after[kind]);

        let named = level.names.entry(name.to_owned()).or_insert_with(|| {
            self.placed_by.insert(name, u32::MAX);
            Named::new(0..0, Vec3::ZERO)
        });
        named.lights.extend(lights);
        named.artworks.extend(artworks);
        named.bulbs.extend(bulbs);
        if let (Some(at), Some(earliest)) = (at, self.placed_by.get_mut(name))
            && table.id() < *earliest
        {
            (named.at, *earliest) = (at, table.id());
        }
        Ok(())
    }
}

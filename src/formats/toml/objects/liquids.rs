//! `liquid`.

use std::sync::Arc;

use glam::Vec3;

use crate::formats::toml::document::{Result, Table};
use crate::scene::{Haze, Liquid, Object, Shape, water};

/// The liquid that a table names, and its `visibility`.
pub(super) fn of(table: Table<'_>) -> Result<Option<(Liquid, Option<f32>)>> {
    let Some(field) = table.field("liquid") else { return Ok(None) };
    let (mut liquid, mut visibility) = (Liquid::default(), None);
    if field.is_table() {
        let keys = field.table()?;
        (liquid.density, liquid.drag) = (keys.value("density")?, keys.value("drag")?);
        (liquid.current, visibility) = (keys.value::<Vec3>("current")?, keys.get("visibility")?);
        if let Some(current) = keys.field("current").filter(|_| liquid.current.length() > Liquid::FASTEST_CURRENT) {
            return Err(current.expected(format_args!("a speed of up to {}", Liquid::FASTEST_CURRENT)));
        }
    } else if !field.read::<bool>()? {
        return Ok(None);
    }
    if let Some(other) = table.any_of(&["body", "shows"]) {
        return Err(other.error(format_args!("a liquid cannot have `{}`", other.key)));
    }
    if table.get("solid")? == Some(true) {
        return Err(field.error("a liquid cannot be `solid`"));
    }
    Ok(Some((liquid, visibility)))
}

/// Fills an object with that. A `color` tints water, in place of making it matt.
pub(super) fn read(table: Table<'_>, object: &mut Object) -> Result<()> {
    let Some((liquid, visibility)) = of(table)? else { return Ok(()) };
    if let Some(color) = table.get("color")? {
        object.material = Some(water(color));
    }
    *object = object.clone().filled_with(liquid);
    if matches!(object.shape, Shape::Disc) || object.volumes().all(|it| it.bounds.size().min_element() <= 0.0) {
        return Err(table.require("liquid")?.error("this is flat, so it can hold no liquid"));
    }
    let haze = object.whole_material().zip(visibility).map(|(material, distance)| Haze::of(material, distance));
    object.filling.iter_mut().flat_map(Arc::make_mut).for_each(|volume| volume.haze = haze);
    Ok(())
}

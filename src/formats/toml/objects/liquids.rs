//! `liquid`.

use glam::Vec3;

use crate::formats::toml::document::{Result, Table};
use crate::scene::{Liquid, Object, Shape, water};

/// Fills an object with the liquid that its table names. A `color` tints water, in place of making it matt.
pub(super) fn read(table: Table<'_>, object: &mut Object) -> Result<()> {
    let Some(field) = table.field("liquid") else { return Ok(()) };
    let mut liquid = Liquid::default();
    if field.is_table() {
        let keys = field.table()?;
        (liquid.density, liquid.drag) = (keys.value("density")?, keys.value("drag")?);
        liquid.current = keys.value::<Vec3>("current")?;
        if let Some(current) = keys.field("current").filter(|_| liquid.current.length() > Liquid::FASTEST_CURRENT) {
            return Err(current.expected(format_args!("a speed of up to {}", Liquid::FASTEST_CURRENT)));
        }
    } else if !field.read::<bool>()? {
        return Ok(());
    }
    if let Some(other) = table.any_of(&["body", "shows"]) {
        return Err(other.error(format_args!("a liquid cannot have `{}`", other.key)));
    }
    if table.get("solid")? == Some(true) {
        return Err(field.error("a liquid cannot be `solid`"));
    }
    if let Some(color) = table.get("color")? {
        object.material = Some(water(color));
    }
    *object = object.clone().filled_with(liquid);
    if matches!(object.shape, Shape::Disc) || object.volumes().all(|it| it.bounds.size().min_element() <= 0.0) {
        return Err(field.error("this is flat, so it can hold no liquid"));
    }
    Ok(())
}

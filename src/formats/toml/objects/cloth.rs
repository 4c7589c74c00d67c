//! `[[cloth]]`.

use glam::{UVec2, Vec2};

use crate::formats::toml::document::{Field, Result, Table};
use crate::level::schema::PIN_PLACES;
use crate::scene::{Cloth, Object, Pin, points_along};

pub(super) fn read(table: Table<'_>) -> Result<Object> {
    let size: Vec2 = table.value("size")?;
    let points: UVec2 = match table.field("points").filter(|points| points.is_list()) {
        Some(pair) => pair.read()?,
        None => points_along(size, table.value("points")?),
    };
    let mut cloth = Cloth::builder(size)
        .with_points(points.x, points.y)
        .with_gather(table.value("gather")?)
        .with_weight(table.value("weight")?)
        .with_stretch(table.value("stretch")?)
        .with_bend(table.value("bend")?)
        .with_friction(table.value("friction")?)
        .with_self_collision(table.value("self_collision")?)
        .with_range(table.value("range")?);
    for pin in pins_of(table)? {
        cloth = cloth.with_pin(read_pin(pin)?);
    }
    Ok(cloth.build().map_err(|error| table.whole.error(error))?.into())
}

fn pins_of(table: Table<'_>) -> Result<Vec<Field<'_>>> {
    Ok(table.get_with("pins", Field::list)?.unwrap_or_default())
}

fn read_pin(field: Field<'_>) -> Result<Pin> {
    if field.is_text() {
        let [one, other] = Field { key: "pin", ..field }.choice(&PIN_PLACES)?;
        return Ok(Pin::between(one, other));
    }
    if !field.is_table() {
        return Err(field.error("a pin is the name of a place, such as \"top\", or a table, such as { at = [0, 0] }"));
    }
    let table = field.table()?;
    let at = table.require("at")?;
    let [one, other] = if at.is_text() { at.choice(&PIN_PLACES)? } else { [read_place(at)?; 2] };
    let pin = Pin::between(one, table.get_with("to", read_place)?.unwrap_or(other));
    Ok(table.get("follows")?.into_iter().fold(pin, Pin::following))
}

fn read_place(field: Field<'_>) -> Result<Vec2> {
    field.list().ok().filter(|items| items.len() == 2).ok_or_else(|| field.expected("two numbers from 0 to 1"))?;
    field.read()
}

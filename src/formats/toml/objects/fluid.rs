//! `[[fluid]]`.

use glam::Vec3;

use crate::formats::toml::document::{Field, Result, Table};
use crate::level::Up;
use crate::scene::{Fluid, FluidDrain, FluidSource, Object};

/// In the world's axes, where Y is up.
pub(super) fn read(table: Table<'_>, up: Up) -> Result<Object> {
    let vector = |table: Table<'_>, key: &str| -> Result<Vec3> { Ok(up.to_world(table.value(key)?)) };
    let size = vector(table, "size")?.abs();
    let mut fluid =
        Fluid::builder(size).with_viscosity(table.value("viscosity")?).with_capacity(table.value("capacity")?);
    if let Some(cell) = table.get("cell")? {
        fluid = fluid.with_cell(cell);
    }
    let sources = tables_in(table, "sources")?;
    fluid = match table.field("fill") {
        Some(block) if block.is_table() => {
            fluid.with_fill(vector(block.table()?, "at")?, vector(block.table()?, "size")?.abs())
        }
        Some(share) => fluid.with_depth(size.y * share.read::<f32>()?),
        None if sources.is_empty() => fluid.with_depth(size.y / 2.0),
        None => fluid,
    };
    for table in sources {
        let velocity = vector(table, "velocity")?;
        if velocity == Vec3::ZERO {
            return Err(table.require("velocity")?.error("a source with no speed pours nothing"));
        }
        let source = FluidSource::new(vector(table, "at")?, table.value("radius")?, velocity);
        fluid = fluid.with_source(table.get("follows")?.into_iter().fold(source, FluidSource::following));
    }
    for table in tables_in(table, "drains")? {
        let drain = FluidDrain::new(vector(table, "at")?, vector(table, "size")?.abs());
        fluid = fluid.with_drain(table.get("follows")?.into_iter().fold(drain, FluidDrain::following));
    }
    Ok(fluid.build().map_err(|error| table.whole.error(error))?.into())
}

fn tables_in<'a>(table: Table<'a>, key: &str) -> Result<Vec<Table<'a>>> {
    table.each(key)?.into_iter().map(Field::table).collect()
}

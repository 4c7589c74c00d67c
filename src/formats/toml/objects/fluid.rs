//! `[[fluid]]`.

use glam::Vec3;

use crate::formats::toml::document::{Field, Result, Table};
use crate::level::Up;
use crate::level::keys::Node;
use crate::scene::{Fluid, FluidData, FluidDrain, FluidSource, Object};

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
    let fluid = fluid.build().map_err(|error| table.whole.error(error))?;
    warn_of_idle_parts(table, &fluid.0)?;
    Ok(fluid.into())
}

/// Each of these would only show as water that is missing.
fn warn_of_idle_parts(table: Table<'_>, fluid: &FluidData) -> Result<()> {
    const OUTSIDE: &str = "this is outside the fluid's box, from whose centre its `at` counts";
    let warn_if_outside = |part: Table<'_>, at: Vec3, size: Vec3| {
        if !part.has("follows") && (2.0 * at.abs() - size).cmpgt(fluid.size).any() {
            part.whole.node.warn(format_args!("{OUTSIDE}"));
        }
    };
    if let Some(block) = table.field("fill").filter(|block| block.is_table() && fluid.fill.is_none()) {
        block.node.warn(format_args!("{OUTSIDE}"));
    }
    for (part, drain) in tables_in(table, "drains")?.into_iter().zip(&fluid.drains) {
        warn_if_outside(part, drain.at, drain.size);
    }
    let cell = (fluid.size / fluid.cells.as_vec3()).max_element();
    for (part, source) in tables_in(table, "sources")?.into_iter().zip(&fluid.sources) {
        warn_if_outside(part, source.at, Vec3::ZERO);
        if source.radius < cell / 2.0 {
            let advice = "give it a larger `radius`, or the fluid a smaller `cell`";
            part.whole
                .node
                .warn(format_args!("this source is thinner than a cell of {cell:.3}, so it drips: {advice}"));
        }
    }
    Ok(())
}

fn tables_in<'a>(table: Table<'a>, key: &str) -> Result<Vec<Table<'a>>> {
    table.each(key)?.into_iter().map(Field::table).collect()
}

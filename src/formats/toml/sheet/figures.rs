//! `[figures.NAME]`: parts, and the poses that arrange them.

use std::collections::BTreeMap;

use glam::IVec2;
use toml::de::DeValue;

use super::stencils;
use crate::formats::toml::document::{Field, Result, Table};
use crate::scene::{Pose, Stencil};

const MOST_PARTS: usize = 64;

struct Part<'a> {
    name: &'a str,
    at: IVec2,
    /// The first of its rows.
    default: Stencil,
    is_hidden: bool,
    choices: BTreeMap<&'a str, Stencil>,
}

/// A figure's poses. If it lists none, it has one called `rest`.
pub(super) fn read(field: Field<'_>, stencils: &BTreeMap<String, Stencil>) -> Result<BTreeMap<String, Pose>> {
    let table = field.table()?;
    let parts = table.named("parts")?;
    if !(1..=MOST_PARTS).contains(&parts.len()) {
        return Err(field.error(format_args!("a figure needs from 1 to {MOST_PARTS} `parts`")));
    }
    let parts = parts.into_iter().map(|part| read_part(part, stencils)).collect::<Result<Vec<_>>>()?;
    let corners = parts.iter().filter(|part| !part.is_hidden).map(|part| part.at + part.default.size().as_ivec2());
    let size = table.get("size")?.unwrap_or(corners.fold(IVec2::ONE, IVec2::max));

    let mut poses = BTreeMap::new();
    for field in table.named("poses")? {
        let table = field.table()?;
        let mut pose = Pose::new(size.as_uvec2(), table.value("frame_time")?);
        for frame in table.require("frames")?.list()? {
            pose = pose.with_frame(arrange(&parts, Some(frame))?);
        }
        if pose.frame_count() == 0 {
            return Err(field.error("a pose needs at least one frame; `{}` is the figure at rest"));
        }
        poses.insert(field.key.to_owned(), pose);
    }
    if poses.is_empty() {
        poses.insert("rest".to_owned(), Pose::new(size.as_uvec2(), 1.0).with_frame(arrange(&parts, None)?));
    }
    Ok(poses)
}

fn read_part<'a>(field: Field<'a>, stencils: &BTreeMap<String, Stencil>) -> Result<Part<'a>> {
    let table = field.table()?;
    let rows = table.require("rows")?;
    let named = if rows.is_table() { table.named("rows")? } else { Vec::new() };
    let choices: BTreeMap<_, _> =
        named.iter().map(|field| Ok((field.key, stencils::read(*field, stencils)?))).collect::<Result<_>>()?;
    Ok(Part {
        name: field.key,
        at: table.value("at")?,
        default: named
            .first()
            .map_or_else(|| stencils::read(rows, stencils), |first| Ok(choices[first.key].clone()))?,
        is_hidden: table.value("hidden")?,
        choices,
    })
}

/// The stencils that a frame shows, from back to front, and where.
fn arrange<'p>(parts: &'p [Part<'_>], frame: Option<Field<'_>>) -> Result<Vec<(&'p Stencil, IVec2)>> {
    let names = parts.iter().map(|part| part.name);
    let frame: Option<Table<'_>> = frame.map(|frame| frame.table_with("part", names)).transpose()?;
    let place = |part: &'p Part<'_>| match frame.and_then(|frame| frame.field(part.name)) {
        Some(change) => changed(part, change),
        None => Ok((!part.is_hidden).then_some((&part.default, part.at))),
    };
    parts.iter().filter_map(|part| place(part).transpose()).collect()
}

fn changed<'p>(part: &'p Part<'_>, change: Field<'_>) -> Result<Option<(&'p Stencil, IVec2)>> {
    let choose = |name: Field<'_>| name.lookup("rows", &part.choices);
    let items = if change.is_list() { change.list()? } else { Vec::new() };
    let (stencil, by) = match (change.node.value(), &items[..]) {
        (DeValue::Boolean(false), _) => return Ok(None),
        (DeValue::Boolean(true), _) => (&part.default, [0, 0]),
        (DeValue::String(_), _) => (choose(change)?, [0, 0]),
        (_, [across, down]) => (&part.default, [across.read()?, down.read()?]),
        (_, [name, across, down]) => (choose(*name)?, [across.read()?, down.read()?]),
        _ => return Err(change.expected("\"rows\", [across, down], [\"rows\", across, down], true or false")),
    };
    Ok(Some((stencil, part.at + IVec2::from(by))))
}

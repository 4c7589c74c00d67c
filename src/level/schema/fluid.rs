//! Fluid, its sources and its drains.

use super::types::{Interval, Key, TableType, Type, either, key, list_of, per_axis, vector};
use crate::scene::Fluid;

pub(super) fn fluid() -> TableType {
    let share = Interval::closed(0.0, 1.0);
    let block = TableType::new("fluid's fill", [at(), key("size", size(), "Of the block").required().example("1")]);
    TableType::new(
        "fluid",
        [
            key("size", size(), "Of the box that it stays in").default(1),
            key("cell", Interval::closed(1e-5, 1e6), "The side of a cell, which is its finest detail")
                .computed("for about 4,096 cells")
                .example("0.1"),
            key("fill", either([share.into(), block.into()]), "How it starts: a share of the box's height, or a block")
                .computed("`0.5`; with a source, `0`")
                .example("0.5"),
            key("viscosity", share, "In square metres a second. 0 is water, and 0.2 pours like honey").default(0),
            key("sources", list_of(0, Fluid::MAX_OUTLETS, source()), "Nozzles that pour it")
                .example("[{ velocity = [0, -1, 0] }]"),
            key("drains", list_of(0, Fluid::MAX_OUTLETS, drain()), "Boxes that remove it")
                .example("[{ at = [0, -0.5, 0], size = 0.2 }]"),
            key("capacity", share, "The share of the box that sources can fill before they stop").default(1),
        ],
    )
}

fn size() -> Type {
    per_axis(3, Interval::closed(1e-3, 1e6))
}

fn at() -> Key {
    key("at", vector(), "Its centre, measured from that of the fluid's box").default([0, 0, 0])
}

fn follows() -> Key {
    let help = "The name of an entity or an object that it is measured from instead. It is off while that is hidden";
    key("follows", Type::Text, help).example(r#""tap""#)
}

fn source() -> TableType {
    TableType::new(
        "fluid's source",
        [
            at(),
            key("velocity", vector(), "In units a second").required().example("[0, -1, 0]"),
            key("radius", Interval::closed(1e-5, 1e6), "Of its nozzle").default(0.1),
            follows(),
        ],
    )
}

fn drain() -> TableType {
    TableType::new("fluid's drain", [at(), key("size", size(), "Of its box").required().example("0.2"), follows()])
}

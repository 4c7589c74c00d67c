//! Cloth, its pins and the wind.

use glam::Vec2;

use super::types::{Interval, TableType, Type, choice, either, integer, key, list_of, pair, per_axis, vector};
use crate::scene::Cloth;

/// The two places that each name stands for.
pub(crate) const PIN_PLACES: [(&str, [Vec2; 2]); 9] = [
    ("top", [Vec2::ZERO, Vec2::X]),
    ("bottom", [Vec2::Y, Vec2::ONE]),
    ("left", [Vec2::ZERO, Vec2::Y]),
    ("right", [Vec2::X, Vec2::ONE]),
    ("top left", [Vec2::ZERO; 2]),
    ("top right", [Vec2::X; 2]),
    ("bottom left", [Vec2::Y; 2]),
    ("bottom right", [Vec2::ONE; 2]),
    ("middle", [Vec2::splat(0.5); 2]),
];

pub(super) fn cloth() -> TableType {
    let (side, pin) = (integer(2, Cloth::MAX_POINTS), either([choice(&PIN_PLACES), pin().into()]));
    TableType::new(
        "cloth",
        [
            key("size", per_axis(2, Interval::closed(1e-3, 1e6)), "Its width and its height").default(1),
            key("points", either([side.clone(), pair(side)]), "Along its longer side; or across and down").default(32),
            key("pins", list_of(0, Cloth::MAX_PINS, pin), "What holds it: each the name of a place, or a table")
                .example(r#"["top"]"#),
            key("gather", Interval::closed(0.2, 1.0), "Starts it in pleats, at this share of its width").default(1),
            key("weight", Interval::closed(0.01, 100.0), "Kilograms in a square metre. The air moves a light one more")
                .default(0.2),
            key("stretch", Interval::closed(0.0, 1.0), "The share by which a metre that hangs below stretches it")
                .default(0),
            key(
                "bend",
                Interval::closed(0.0, 1.0),
                "Its stiffness, as a bending length in metres. It counts as from one cell to about five",
            )
            .default(0.05),
            key("friction", Interval::closed(0.0, 10.0), "Against solids").default(0.5),
            key("self_collision", Type::Flag, "`false` lets it pass through itself, and saves time").default(true),
            key("range", Interval::closed(0.0, 100.0), "The metres that it can fall or be blown once no pin holds it")
                .default(8),
        ],
    )
}

fn pin() -> TableType {
    let place = pair(Interval::closed(0.0, 1.0));
    let help = "A place by name, or from `[0, 0]` at the top left to `[1, 1]` at the bottom right";
    TableType::new(
        "pin",
        [
            key("at", either([choice(&PIN_PLACES), place.clone()]), help).required().example("[0, 0]"),
            key("to", place, "Holds all the points from `at` to here").example("[1, 0]"),
            key("follows", Type::Text, "The name of an entity or an object that it moves with")
                .computed("the cloth's own")
                .example(r#""pole""#),
        ],
    )
}

pub(super) fn wind() -> TableType {
    TableType::new(
        "wind",
        [
            key("velocity", vector(), "Its mean, in units a second").default([0, 0, 0]),
            key("gusts", Interval::closed(0.0, 1.0), "How far it strays from that, as a share of its speed")
                .default(0.5),
        ],
    )
}

//! Brushes, rooms, patches, curves, and the shapes that are made from curves.

use super::placement::{self, AXES};
use super::types::{Interval, TableType, Type, choice, either, integer, key, list, list_of, pair, per_axis, vector};
use crate::level::geometry::{LARGEST, Spline};

pub(crate) const SPLINES: [(&str, Spline); 3] =
    [("bezier", Spline::Bezier), ("smooth", Spline::Smooth), ("straight", Spline::Straight)];
/// The objects that are built by the tables here. They came after scripts, so a script of the same name keeps its key.
pub(crate) const BUILT_KINDS: [&str; 5] = ["brush", "room", "patch", "sweep", "lathe"];

const LENGTH: Interval = Interval::closed(1e-3, LARGEST);

/// `material` is the type of a material's name or table.
pub(super) fn brush(material: &Type) -> TableType {
    let face = TableType::new(
        "face",
        [
            key(
                "plane",
                list_of(4, 4, Interval::ANY),
                "An outward normal and a distance. With `[a, b, c, d]`, ax + by + cz is at most d inside",
            )
            .required()
            .example("[0, 1, 0, 1]"),
            key("material", material.clone(), "In place of the brush's").example(r##"{ color = "#c8c8c8" }"##),
            key("visible", Type::Flag, "`false` leaves it solid, but neither drawn nor casting a shadow").default(true),
            key(
                "offset",
                pair(Interval::ANY),
                "The texture coordinates at the brush's origin. With them, the texture moves with the brush",
            )
            .computed("lined up with the level's origin")
            .example("[0, 0]"),
            key("scale", per_axis(2, Interval::ANY), "Multiplies the material's `tile`. Below 0, it mirrors")
                .default(1),
            key("rotate", Interval::ANY, "Degrees by which the texture is turned, clockwise").default(0),
            key("axes", pair(vector()), "The directions in which the texture runs rightward and downward")
                .computed("as on a box")
                .example("[[1, 0, 0], [0, -1, 0]]"),
        ],
    );
    let wedge =
        "[{ plane = [1, 1, 1, 1] }, { plane = [-1, 0, 0, 0] }, { plane = [0, -1, 0, 0] }, { plane = [0, 0, -1, 0] }]";
    TableType::new("brush", [key("faces", list(face), "The planes that it lies behind").required().example(wedge)])
}

pub(super) fn room(material: &Type) -> TableType {
    let doorway = TableType::new(
        "doorway",
        [
            key("wall", choice(&AXES), "The level axis from the middle of the room toward its wall").required(),
            key("at", pair(Interval::ANY), "The middle of its sill: along the wall's other level axis, and up")
                .default([0, 0]),
            key("size", pair(LENGTH), "Its width and its height").default([2, 3]),
            key("arched", Type::Flag, "Whether its top is round").default(false),
        ],
    );
    let slab = |name, help| key(name, either([&[Type::Flag], material.alternatives()].concat()), help).default(true);
    TableType::new(
        "room",
        [
            key("size", per_axis(3, LENGTH), "Of the space inside. The middle of its floor is at `at`").default(4),
            key("thickness", LENGTH, "Of the walls, the floor and the ceiling").default(0.5),
            slab("floor", "`false` leaves it out. A material takes the place of the room's"),
            slab("ceiling", "Likewise"),
            key("doorways", list(doorway), "Holes in its walls. One above the floor is a window")
                .example(r#"[{ wall = "+x" }]"#),
        ],
    )
}

pub(super) fn patch() -> TableType {
    let flat = "[[[-1, 0, -1], [0, 0, -1], [1, 0, -1]], [[-1, 0, 0], [0, 1, 0], [1, 0, 0]], [[-1, 0, 1], [0, 0, 1], [1, 0, 1]]]";
    TableType::new(
        "patch",
        [
            key(
                "points",
                list(list(vector())),
                "Rows of control points. There is an odd number of rows, and of points in each",
            )
            .required()
            .example(flat),
            key("uvs", list(list(pair(Interval::ANY))), "Texture coordinates, a pair for each point")
                .computed("along the rows, by the material's `tile`")
                .example("[[[0, 0], [1, 0], [2, 0]], [[0, 1], [1, 1], [2, 1]], [[0, 2], [1, 2], [2, 2]]]"),
        ],
    )
}

/// What all curves have but their points.
fn spline() -> TableType {
    let help = "`\"bezier\"` takes an anchor, two handles, an anchor and so on. The others go through every point";
    TableType::new(
        "spline",
        [
            key("type", choice(&SPLINES), help).default("bezier"),
            key("closed", Type::Flag, "Whether it comes back to its first point").default(false),
        ],
    )
}

fn in_space() -> TableType {
    let points = key("points", list(vector()), "Its control points").required();
    TableType::new("curve, sweep", [points.example("[[0, 0, 0], [1, 0, 0], [2, 0, 1], [2, 0, 2]]")])
        .including(&spline())
}

pub(super) fn curve() -> TableType {
    let keys = [
        key("name", Type::Text, "For the camera and behaviours to refer to").required().example(r#""path""#),
        key("at", vector(), "What its points count from").default([0, 0, 0]),
        key("rotate", placement::rotation(), "As an object's").default([0, 0, 0]),
    ];
    TableType::new("curve", keys).including(&in_space()).including(&placement::group())
}

pub(super) fn sweep() -> TableType {
    let keys = [
        key("radius", Interval::POSITIVE, "Of a round tube").default(0.25),
        key(
            "profile",
            list_of(3, usize::MAX, pair(Interval::ANY)),
            "In place of `radius`, the corners of its cross-section: rightward and up",
        )
        .example("[[-1, 0], [1, 0], [1, -0.25], [-1, -0.25]]"),
        key("steps", integer(1, 1000), "Makes it a stair of so many level steps").example("8"),
    ];
    TableType::new("sweep", keys).including(&in_space()).with_only_one_of(&["radius", "profile"])
}

pub(super) fn lathe() -> TableType {
    let points =
        key("points", list(pair(Interval::ANY)), "Its outline's control points, each a radius and a height").required();
    TableType::new("lathe", [points.example("[[0, 0], [1, 0], [1, 1], [0, 1]]")]).including(&spline())
}

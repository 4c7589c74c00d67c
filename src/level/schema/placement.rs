//! What objects, lights and pixel art share: a name, motion and copies.

use glam::Vec3;

use super::types::{Interval, TableType, Type, either, integer, key, list_of, vector};

pub(crate) const AXES: [(&str, Vec3); 6] =
    [("+x", Vec3::X), ("-x", Vec3::NEG_X), ("+y", Vec3::Y), ("-y", Vec3::NEG_Y), ("+z", Vec3::Z), ("-z", Vec3::NEG_Z)];
/// The tables that may share a name with each other, and with one object.
pub(crate) const NAME_SHARERS: [&str; 6] = ["light", "sun", "sprite", "flame", "storm", "smoke"];

pub(super) fn name() -> TableType {
    let help = "For portals, triggers and games to refer to. Things with one name move and hide together";
    TableType::new("name", [key("name", Type::Text, help).example(r#""door""#)]).including(&group())
}

pub(super) fn group() -> TableType {
    let help = "The editor picks the things of one group together. It changes nothing else";
    TableType::new("name", [key("group", Type::Text, help).example(r#""altar""#)])
}

/// What only a conversion to a console map reads.
pub(super) fn console() -> TableType {
    let hints = TableType::new(
        "console hints",
        [
            key("probe", vector(), "Where a lit object's marker is"),
            key("color", integer(1, 15), "The colour under a texture"),
            key("reference", Interval::ANY, "A model's reference number"),
            key("normal", vector(), "The normal of a sprite that faces the eye"),
            key("watch_offset", vector(), "From what a trigger watches to the point that the map gives"),
            key("rotate", rotation(), "The turn of a volume skybox"),
        ],
    );
    let hints = hints.with_other_keys(key("KEY", Type::Any, "Ignored"));
    TableType::new("console", [key("console", hints, "What a console map holds that changes no picture")])
}

/// Degrees about X, Y and Z; or a list of turns, each about one axis.
pub(super) fn rotation() -> Type {
    let about = |axis| key(axis, Interval::ANY, "Degrees about this axis").example("90");
    let turn = TableType::new("turn", ["x", "y", "z"].map(about)).with_only_one_of(&["x", "y", "z"]);
    either([vector(), list_of(1, usize::MAX, turn)])
}

/// Three numbers in the world, or two on the canvas.
pub(super) fn art_point() -> Type {
    list_of(2, 3, Interval::ANY)
}

pub(super) fn spin() -> TableType {
    let spin = key("spin", Interval::ANY, "Degrees a second about its own upright axis").example("40");
    TableType::new("motion", [spin])
}

/// The keys of whatever is placed in the world.
pub(super) fn in_world() -> TableType {
    let scatter = [
        key(
            "scatter",
            list_of(3, 3, Interval::NOT_NEGATIVE),
            "The size of a box round `at`, in which each copy gets a place and a heading at random",
        )
        .example("[20, 0, 20]"),
        key("seed", integer(0, u32::MAX), "Another number gives `scatter` another layout").default(0).example("2"),
    ];
    spin().including(&motion(&vector(), repeat(&vector()).including(&TableType::new("repeat", scatter))))
}

/// `point` is the type of a place.
pub(super) fn motion(point: &Type, repeat: TableType) -> TableType {
    let keys = [
        key("swing", swing(point), "To and fro, as a sine wave").example("{ by = [0, 0.5, 0], period = 3 }"),
        key("orbit", orbit(point), "Round a line").example("{ speed = 30 }"),
        key("repeat", repeat, "Makes copies").example("{ count = 3, step = [2, 0, 0] }"),
    ];
    TableType::new("motion", keys).including(&console())
}

fn swing(point: &Type) -> TableType {
    TableType::new(
        "swing",
        [
            key("by", point.clone(), "How far each way").required().example("[0, 0.5, 0]"),
            key("period", Interval::POSITIVE, "Seconds for a whole swing").required().example("3"),
            key("phase", Interval::ANY, "The share of a swing that is done at time 0").default(0).example("0.25"),
        ],
    )
}

fn orbit(point: &Type) -> TableType {
    TableType::new(
        "orbit",
        [
            key("speed", Interval::ANY, "Degrees a second").required().example("30"),
            key("center", point.clone(), "A point on the line").computed("the origin").example("[0, 0, 0]"),
            key("axis", Type::Direction, "The line's direction").computed("up").example("[0, 1, 0]"),
        ],
    )
}

pub(super) fn repeat(point: &Type) -> TableType {
    TableType::new(
        "repeat",
        [
            key("count", integer(0, i64::MAX), "How many in all").required().example("3"),
            key("step", point.clone(), "From one to the next").example("[2, 0, 0]"),
            key("turn", Interval::ANY, "Degrees from one to the next, round the upright axis").default(0).example("45"),
            key("center", point.clone(), "A point on that axis").computed("the origin").example("[0, 0, 0]"),
            key("phase", Interval::ANY, "Added from one to the next to the phase of a swing, a pose or a storm")
                .default(0)
                .example("0.1"),
        ],
    )
}

//! Rigid bodies and joints.

use std::sync::LazyLock;

use super::types::{Interval, Key, TableType, Type, choice, either, integer, key, list, list_of, pair, vector};
use crate::level::{Collider, JointKind};

pub(crate) const COLLIDERS: [(&str, Collider); 2] = [("hull", Collider::Hull), ("parts", Collider::Parts)];
pub(crate) const JOINT_KINDS: [(&str, JointKind); 6] = [
    ("hinge", JointKind::Hinge),
    ("slider", JointKind::Slider),
    ("ball", JointKind::Ball),
    ("spring", JointKind::Spring),
    ("rope", JointKind::Rope),
    ("fixed", JointKind::Fixed),
];

// Rust's values are held to the same ranges as a level's.
pub(crate) const MASS: Interval = Interval::closed(0.0, 1e9).without_min();
pub(crate) const DENSITY: Interval = Interval::closed(0.0, 100.0).without_min().with_unit(" times water's");
pub(crate) const FRICTION: Interval = Interval::closed(0.0, 100.0);
pub(crate) const DAMPING: Interval = Interval::closed(0.0, 1000.0);
pub(crate) const GRAVITY_SCALE: Interval = Interval::closed(-100.0, 100.0);
pub(crate) const GRAVITY: Interval = Interval::closed(0.0, 1e6);
pub(crate) const SPEED: Interval = Interval::closed(-1e6, 1e6);
pub(crate) const TRAVEL: Interval = Interval::closed(-1e6, 1e6);
pub(crate) const LENGTH: Interval = Interval::closed(0.0, 1e6);
pub(crate) const TURN: Interval = Interval::closed(-180.0, 180.0).with_unit(" degrees");
pub(crate) const SWING: Interval = Interval::closed(0.0, 180.0).with_unit(" degrees");
pub(crate) const FREQUENCY: Interval = Interval::closed(0.0, 30.0).without_min();

pub(crate) static RIGID_BODY: LazyLock<Type> = LazyLock::new(|| {
    let layers = || either([integer(1, 32), list(integer(1, 32))]);
    let speeds = || list_of(3, 3, SPEED);
    let keys = [
        key("mass", MASS, "In kilograms").computed("by its `density`").example("10"),
        key("density", DENSITY, "What is under 1 floats").default(0.5),
        key("friction", FRICTION, "0 is ice, and 1 rubber. Scenery has 0.6").default(0.6),
        key("bounce", Interval::FRACTION, "The share of its speed that it keeps in a hit").default(0).example("0.6"),
        key("collider", choice(&COLLIDERS), "What a mesh collides as: its convex hull, or convex parts")
            .default("hull"),
        key("kinematic", Type::Flag, "It pushes other bodies, and nothing pushes it").default(false),
        key("velocity", speeds(), "How far it goes in a second, at first").default([0, 0, 0]),
        key("angular_velocity", speeds(), "Degrees a second about each axis, at first").default([0, 0, 0]),
        key("asleep", Type::Flag, "It stays as it is placed until something disturbs it").default(false),
        key("damping", DAMPING, "The rate at which it slows by itself").default(0).example("0.5"),
        key("angular_damping", DAMPING, "The rate at which its turning slows").default(0.3),
        key("gravity_scale", GRAVITY_SCALE, "Multiplies the level's `gravity`").default(1),
        key("layer", layers(), "The layers that it is in. All that is no body is in 1").default(1),
        key("collides_with", layers(), "The layers that it meets. Both sides have to agree")
            .computed("all")
            .example("[1]"),
    ];
    either([Type::Flag, TableType::new("rigid body", keys).with_only_one_of(&["mass", "density"]).into()])
});

pub(super) fn body() -> Key {
    let help = "Makes it a [rigid body](physics.md), which falls and can be pushed";
    key("body", RIGID_BODY.clone(), help).example("true").example("{ mass = 10, bounce = 0.3 }")
}

pub(super) fn ragdoll() -> Key {
    let help = "Makes its skinned model a [ragdoll](ragdolls.md): at once, or after so many seconds";
    key("ragdoll", either([Type::Flag, Interval::closed(0.0, 1e6).into()]), help).default(false)
}

pub(super) fn gravity() -> Key {
    key("gravity", GRAVITY, "How much faster [bodies](physics.md), cloth and fluid fall in each second")
        .computed("9.81 metres")
        .example("1.62")
}

pub(crate) static JOINT: LazyLock<TableType> = LazyLock::new(|| {
    let motor = [
        key("speed", SPEED, "Degrees a second, or for a slider a distance").required().example("90"),
        key("force", Interval::NOT_NEGATIVE, "The greatest torque or force").computed("no limit").example("100"),
    ];
    let repeat = [
        key("count", integer(0, i64::MAX), "How many in all").required().example("1"),
        key("step", vector(), "From one to the next").default([0, 0, 0]),
    ];
    let keys = [
        key("type", choice(&JOINT_KINDS), "What it lets the body do").required(),
        key("body", Type::Text, "The name of the rigid body that it holds").required().example(r#""crate""#),
        key("to", Type::Text, "The name of what it holds that to").computed("the world").example(r#""there""#),
        key("at", vector(), "Where it holds the body").required().example("[0, 0, 0]"),
        key("name", Type::Text, "For scripts and actions to refer to").example(r#""axle""#),
        key("axis", Type::Direction, "What a hinge turns about, a slider moves along and a ball twists about")
            .computed("up")
            .example("[1, 0, 0]"),
        key("limits", pair(TRAVEL), "How far each way along or about the axis, from how it is placed")
            .computed("none")
            .example("[-90, 90]"),
        key("motor", TableType::new("motor", motor), "Drives a hinge or a slider").example("{ speed = 90 }"),
        key("swing", SWING, "How far a ball leans from its axis").computed("no limit").example("45"),
        key("anchor", vector(), "The other end of a rope or a spring")
            .computed("the place of `to`, or 1 above `at`")
            .example("[0, 2, 0]"),
        key("length", LENGTH, "A rope's length, or a spring's at rest").computed("as it is placed").example("2"),
        key("frequency", FREQUENCY, "A spring's stiffness, as swings in a second").default(1),
        key("damping", DAMPING, "A spring's. At 1 it no longer swings").default(0.1),
        key("thickness", LENGTH, "Of a rope, or a spring's wire. 0 hides it").computed("0.04 metres").example("0.1"),
        key("color", Type::Color, "Of a rope or a spring").default("#b09a70"),
        key(
            "repeat",
            TableType::new("joint's repeat", repeat),
            "Makes copies. The second joins the second copies of `body` and `to`, and so on",
        )
        .example("{ count = 1, step = [1, 0, 0] }"),
    ];
    TableType::new("joint", keys)
});

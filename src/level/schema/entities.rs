//! Entities, and the classes and actions of the stock triggers.

use std::sync::LazyLock;

use super::placement;
use super::types::{Interval, Key, TableType, Type, either, key, list, list_of, per_axis, vector};

/// A trigger's box is only compared with points, so it may be larger than what is traced.
const FINITE: Interval = Interval::closed(f32::MIN as f64, f32::MAX as f64);

pub(crate) static ENTITY: LazyLock<TableType> = LazyLock::new(|| {
    let keys = [
        key("class", Type::Text, "What a game takes it for").required().example(r#""thing""#),
        key("at", Type::Any, "Where it is, by convention. The editor shows it there").example("[0, 0, 0]"),
    ];
    let entity = TableType::new("entity", keys).including(&placement::console());
    let entity = entity.with_variants("class", [player(), trigger(), shake(), fade()]);
    entity.with_other_keys(key("KEY", Type::Any, "For the game to read"))
});

fn player() -> TableType {
    TableType::new(
        "player",
        [
            key("at", vector(), "Where the eye starts").required().example("[0, 0, 0]"),
            key("toward", vector(), "The way that it faces").computed("the sky's `front`").example("[0, 0, -1]"),
            key("height", Interval::closed(0.01, 1000.0), "Of the eye. Gravity and the body's size follow it")
                .default(1.6),
            key("speed", Interval::NOT_NEGATIVE, "How far it walks in a second, up to 100 heights")
                .computed("2.5 heights")
                .example("4"),
            key("jump", Interval::NOT_NEGATIVE, "How high it jumps, up to 100 heights")
                .computed("0.65 of the height")
                .example("1"),
            key("fov", Interval::closed(1.0, 170.0), "The field of view, from top to bottom").default(60),
        ],
    )
}

fn name() -> Key {
    key("name", Type::Text, "For triggers to refer to").example(r#""it""#)
}

fn trigger() -> TableType {
    let watched = either([Type::Text, list_of(3, 3, FINITE)]);
    TableType::new(
        "trigger",
        [
            key("at", vector(), "The centre of its box").required().example("[0, 0, 0]"),
            key("size", per_axis(3, FINITE), "One number, or one for each axis").default(1),
            key("once", Type::Flag, "Whether it fires only the first time").default(false),
            key("actions", list(action()), "What it does")
                .example(r#"[{ do = "say", text = "Hello." }]"#)
                .example(r#"[{ do = "exit" }]"#),
            key("watch", watched, "A name or a point, to watch in place of the player's eye").example("[0, 0, 0]"),
            name(),
        ],
    )
}

fn shake() -> TableType {
    let amplitude = key("amplitude", Interval::ANY, "How far the eye shakes").computed("a 32nd of the player's height");
    TableType::new("shake", [amplitude.example("0.05"), name()])
}

fn fade() -> TableType {
    TableType::new(
        "fade",
        [
            key("seconds", Interval::closed(0.01, 1e6), "How long it takes").default(2.55),
            key("hold", Interval::closed(0.0, 1e6), "The seconds of black before a fade in").default(1),
            name(),
        ],
    )
}

/// A trigger runs its actions in the order of these variants.
fn action() -> TableType {
    let target = || key("target", Type::Text, "The name of what it acts on").required().example(r#""door""#);
    let to = || key("to", vector(), "Where the target goes").required().example("[0, 0, 0]");
    let speed = key("speed", Interval::ANY, "It takes about 1.7 / `speed` seconds").default(1);
    let next_level =
        key("to", Type::Text, "A level beside this one. With none, the game ends").example(r#""next.toml""#);
    let variants = [
        TableType::new("move", [target(), to(), speed]),
        TableType::new("teleport", [target(), to()]),
        TableType::new("hide", [target()]),
        TableType::new("start_shake", [target()]),
        TableType::new("stop_shake", [target()]),
        TableType::new("fade_in", [target()]),
        TableType::new("fade_out", [target()]),
        TableType::new("say", [key("text", Type::Text, "The line that is shown").required().example(r#""Hello.""#)]),
        TableType::new("exit", [next_level]),
    ];
    let verbs = Type::Choice(variants.iter().map(|variant| variant.name.clone()).collect());
    let action = TableType::new("action", [key("do", verbs, "The action").required()]);
    action.including(&placement::console()).with_variants("do", variants)
}

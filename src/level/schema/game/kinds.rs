//! Kinds, and the tables that place them. Each function takes the keys of the behaviours that are known.

use std::sync::LazyLock;

use super::player::PLAYER_KEYS;
use super::values;
use crate::level::schema::entities::ENTITY;
use crate::level::schema::types::{Interval, Key, TableType, Type, either, key, list, list_of, map, tables};
use crate::level::schema::{art, lights, objects, rigid};

/// The tables that a kind's look is made of.
pub(crate) const LOOK_KINDS: [&str; 21] = [
    "box", "pyramid", "frustum", "dome", "sphere", "disc", "mesh", "model", "text3d", "brush", "room", "patch",
    "sweep", "lathe", "cloth", "fluid", "light", "sprite", "flame", "storm", "smoke",
];

/// What a kind and an entity can both say.
pub(crate) static BODY: LazyLock<TableType> = LazyLock::new(|| {
    let keys = [
        key("size", size(), "The box that it touches, walks and is used by").computed("that of its look").example("1"),
        key("solid", Type::Flag, "Whether it blocks things")
            .computed("by its behaviours")
            .example("true")
            .example("false"),
        key("one_way", Type::Flag, "On the canvas, it blocks only what lands on it").default(false),
        key("toward", Type::Point, "The way that it faces").computed("-Z; on the canvas, right").example("[1, 0, 0]"),
        rigid::body(),
        rigid::ragdoll(),
        script(),
    ];
    TableType::new("body", keys)
});

fn size() -> Type {
    either([Interval::NOT_NEGATIVE.into(), list_of(2, 3, Interval::NOT_NEGATIVE)])
}

pub(super) fn script() -> Key {
    let help = "A Luau file, or a list. Each becomes a behaviour of that name, here and for the whole level";
    key("script", either([Type::Text, list(Type::Text)]), help).example(r#""ghost.luau""#)
}

/// Users' scripts have names that no schema knows.
pub(super) fn with_behaviours(table: TableType, behaviours: &TableType) -> TableType {
    let help = "Gives it that behaviour: a table of its keys, `true`, or a list of tables. `false` takes it away";
    table.including(behaviours).with_other_keys(key("BEHAVIOUR", Type::Any, help))
}

pub(super) fn kinds(behaviours: &TableType) -> Type {
    let like = key("like", values::kind(), "An earlier kind to start from").example(r#""wall""#);
    let kind = with_behaviours(TableType::new("kind", [like]).including(&BODY).including(&look()), behaviours);
    let mut player = TableType { name: "player kind".to_owned(), ..kind.clone().including(&PLAYER_KEYS) };
    player.keys.retain(|key| key.name != "body" && key.name != "ragdoll");
    let player = key("player", player, "The player's look, behaviours and way of moving").example("{}");
    TableType::new("kinds", [player]).with_other_keys(key("NAME", kind, "A kind").example("{ box = {} }")).into()
}

/// As at the top of a level, but with no names and no need of an `at`.
fn look() -> TableType {
    let others = [
        (lights::light(), "Point and spot lights", "{ intensity = 2 }"),
        (art::sprite(), "Pixel art, text and pictures", "{ ellipse = [8, 8] }"),
        (art::flame(), "Flames", "{}"),
        (art::storm(), "Storms", "{}"),
        (art::smoke(), "Emitters of smoke", "{}"),
    ];
    let objects = objects::all().map(|(table, help)| (table.example(), table, help));
    let others = others.map(|(table, help, example)| (example.to_owned(), table, help));
    let keys = objects.into_iter().chain(others).map(|(example, mut table, help)| {
        table.keys.retain(|key| !["name", "group", "body", "ragdoll"].contains(&key.name.as_str()));
        let at = table.keys.iter_mut().find(|key| key.name == "at").expect("each has a place");
        *at = key("at", at.ty.clone(), "Where it is, from the kind's origin").computed("standing on that");
        (at.declared_in, at.examples) = ("part of a look".to_owned(), vec!["[0, 0, 0]".to_owned()]);
        key(&table.name.clone(), tables(table), help).example(&example)
    });
    TableType::new("look", keys)
}

/// A level with no rules leaves all of an entity's keys to a program, so each may also be anything else.
pub(crate) fn entity(behaviours: &TableType) -> TableType {
    if behaviours.keys.is_empty() {
        return ENTITY.clone();
    }
    let mut more = BODY.clone().including(behaviours);
    for key in &mut more.keys {
        key.ty = either([key.ty.clone(), Type::Any]);
    }
    let mut entity = ENTITY.clone().including(&more);
    let player = entity.variants.iter_mut().find(|variant| variant.name == "player").expect("it is a class");
    *player = player.clone().including(&more);
    entity
}

pub(super) fn text_map(behaviours: &TableType) -> TableType {
    let keys = [
        key("class", values::kind(), "The kind, or any other class").required().example(r#""wall""#),
        key("name", Type::Text, "For actions and scripts to refer to").example(r#""door""#),
        key("at", Type::Point, "From the middle of the cell's floor").example("[0, 0, 0]"),
    ];
    let entity = TableType::new("legend entry", keys).including(&BODY).including(behaviours);
    let one = either([values::kind(), entity.with_other_keys(key("KEY", Type::Any, "For scripts to read")).into()]);
    let meaning = key("CHARACTER", either([one.clone(), list(one)]), "A kind, the table of an entity, or a list");
    TableType::new(
        "map",
        [
            key("rows", list(Type::Text), "A character for each cell. A space is nothing, and `.` is only floor")
                .required()
                .example(r#"["...", "..."]"#),
            key("legend", map("legend", meaning.example(r#""wall""#)), "What each character places").example("{}"),
            key("cell", Interval::closed(1e-3, 1e6), "The side of a cell")
                .computed("2; on the canvas, 8 pixels")
                .example("2"),
            key("floor", values::kind(), "A kind for every cell that is not a space or [a pool](liquids.md)")
                .example(r#""floor""#),
            key("at", Type::Point, "The outer corner of the first cell").computed("the origin").example("[0, 0, 0]"),
        ],
    )
}

/// It also has the keys of the behaviour `trigger`.
pub(super) fn trigger(behaviours: &TableType) -> TableType {
    let name = "Its name. If things or entities have that already, it goes with them";
    let own = TableType {
        name: "trigger table".to_owned(),
        ..TableType::new(
            "trigger's place",
            [
                key("at", Type::Point, "The centre of its box").example("[0, 0, 0]"),
                key("size", size(), "Of its box").computed("a map's cell; or 1, and on the canvas 8").example("2"),
                key("name", Type::Text, name).example(r#""door""#),
            ],
        )
    };
    match behaviours.declared("trigger").and_then(|key| key.ty.table()) {
        Some(keys) => own.including(keys),
        None => own.with_other_keys(key("KEY", Type::Any, "A key of the behaviour `trigger`")),
    }
}

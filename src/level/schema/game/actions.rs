//! What a trigger, a screen or a behaviour can be told to do.

use std::sync::LazyLock;

use super::values::{expression, kind, screen, sound, template, variable};
use crate::level::schema::types::{Interval, Key, TableType, Type, either, key, tables};

/// A list of actions, or a lone one.
pub(crate) fn actions() -> Type {
    static ACTIONS: LazyLock<Type> = LazyLock::new(|| tables(action()));
    ACTIONS.clone()
}

/// The manual calls each `do VERB`, apart from the walker's action of that name.
fn verb(name: &str, keys: impl IntoIterator<Item = Key>) -> TableType {
    TableType { name: name.to_owned(), ..TableType::new(&format!("do {name}"), keys) }
}

fn action() -> TableType {
    let target = |help| key("target", Type::Target, help).default("self");
    let var = || key("var", variable(), "The variable").required().example(r#""score""#);
    let point = |name, help| key(name, Type::Point, help).example("[0, 0, 0]");
    let seconds = |help| key("seconds", Interval::closed(0.0, 1e6), help);
    let variants = [
        verb("set", [var(), key("to", expression(), "Its new value").required().example("1")]),
        verb("add", [var(), key("amount", expression(), "What is added. It may be negative").default(1)]),
        verb("show", [target("What comes back into sight")]),
        verb("hide", [target("What goes out of sight, and out of the way")]),
        verb(
            "spawn",
            [
                key("kind", kind(), "What to make").required().example(r#""coin""#),
                point("at", "Where").computed("the target's place"),
                target("What it appears at"),
            ],
        ),
        verb("remove", [target("What goes for good")]),
        verb("wait", [seconds("The time until the next action").required().example("1")]),
        verb(
            "sound",
            [
                key("name", sound(), "The sound to play").required().example(r#""coin""#),
                key("volume", Interval::closed(0.0, 10.0), "1 is as it was made").default(1),
            ],
        ),
        verb("music", [key("name", sound(), "The sound to loop. With none, the music stops").example(r#""tune""#)]),
        verb("say", [key("text", template(), "The line that is shown").required().example(r#""Hello.""#)]),
        verb(
            "move",
            [
                target("What moves"),
                point("to", "Where it goes"),
                point("by", "How far it goes, in place of `to`"),
                seconds("How long it takes").default(1),
            ],
        )
        .with_only_one_of(&["to", "by"]),
        verb(
            "teleport",
            [
                target("What is put somewhere else").default("other"),
                key("to", either([Type::Point, Type::Target]), "A point, or the name of what it goes to")
                    .required()
                    .example("[0, 0, 0]"),
            ],
        ),
        verb(
            "send",
            [
                target("What gets the message"),
                key("message", Type::Text, "A word that its behaviours know").required().example(r#""open""#),
            ],
        ),
        verb("screen", [key("name", screen(), "The screen to show").required().example(r#""won""#)]),
        verb(
            "shake",
            [
                seconds("How long the view shakes").default(0.3),
                key("strength", Interval::closed(0.0, 100.0), "How hard").default(1),
            ],
        ),
        verb("checkpoint", []),
        verb("restart", []),
        verb("exit", [key("to", Type::Exit, "The next level. With none, the game is won").example(r#""next.toml""#)]),
    ];
    let verbs = Type::Choice(variants.iter().map(|variant| variant.name.clone()).collect());
    let keys = [
        key("do", verbs, "The action").required(),
        key("when", expression(), "It is skipped unless this holds").example(r#""score > 0""#),
    ];
    TableType::new("any action", keys).with_variants("do", variants)
}

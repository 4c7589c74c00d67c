//! The keys of a game. A level that has any of them has [rules](crate::level::rules).

#![allow(unused)] // TEMPORARY: goes when the parts are joined.

mod actions;
mod interface;
mod player;
mod sounds;
mod values;

use std::sync::LazyLock;

pub(crate) use self::actions::actions;
pub(crate) use self::interface::{ANCHORS, MOST_CHOICES, MOST_KEYS, STOCK_CHOICES, StockChoice};
pub(crate) use self::player::{PLAYER_KEYS, VIEWS};
pub(crate) use self::sounds::{MOST_VOICES, WAVES};
pub(crate) use self::values::{expression, sound, template, variable};
use super::types::{Interval, TableType, Type, either, key, map};

/// Those at the top of a level.
pub(crate) static GAME_KEYS: LazyLock<TableType> = LazyLock::new(|| {
    let value = key("NAME", either([Interval::ANY.into(), Type::Flag, Type::Text]), "What it starts as").example("0");
    let keys = [
        key("game", game(), "The title, the music and the game's own scripts").example(r#"{ title = "My game" }"#),
        key("vars", map("vars", value), "Variables, which last from level to level and are saved")
            .example("{ score = 0 }"),
        sounds::sounds(),
    ];
    TableType::new("rules", keys.into_iter().chain(interface::keys()))
});

fn game() -> TableType {
    let title = "Makes it a finished game: it has a title screen, nobody flies, and quitting asks first";
    TableType::new(
        "game",
        [
            key("title", Type::Text, title).example(r#""My game""#),
            key("music", sound(), "A sound that plays in a loop").example(r#""tune""#),
        ],
    )
}

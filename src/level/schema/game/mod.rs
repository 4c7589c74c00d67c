//! The keys of a game. A level that has any of them has [rules](crate::level::rules).

mod actions;
mod declaration;
mod interface;
mod kinds;
mod player;
mod sounds;
mod values;

use std::sync::LazyLock;

pub(crate) use self::actions::actions;
pub(crate) use self::declaration::{
    DECLARATION, DECLARED_TYPES, DeclaredType, IDENTIFIER_RULE, behaviour, is_identifier,
};
pub(crate) use self::interface::{ANCHORS, MOST_CHOICES, MOST_KEYS, STOCK_CHOICES, StockChoice};
pub(crate) use self::kinds::{BODY, LOOK_KINDS, entity};
pub(crate) use self::player::{PLAYER_KEYS, PlayerView, VIEWS};
pub(crate) use self::sounds::{MOST_VOICES, WAVES};
pub(crate) use self::values::{expression, kind, sound, template, variable};
use super::types::{Interval, TableType, Type, either, key, map, tables};

/// Those at the top of a level.
pub(crate) static GAME_KEYS: LazyLock<TableType> = LazyLock::new(|| keys(&TableType::new("behaviours", [])));

pub(super) fn keys(behaviours: &TableType) -> TableType {
    let value = key("NAME", either([Interval::ANY.into(), Type::Flag, Type::Text]), "What it starts as").example("0");
    let keys = [
        key("game", kinds::with_behaviours(game(), behaviours), "The title, the music and the game's own scripts")
            .example(r#"{ title = "My game" }"#),
        key("vars", map("vars", value), "Variables, which last from level to level and are saved")
            .example("{ score = 0 }"),
        key("kinds", kinds::kinds(behaviours), "Looks and behaviours, by name").example("{ wall = { box = {} } }"),
        key("map", tables(kinds::text_map(behaviours)), "Places kinds by rows of characters"),
        key("trigger", tables(kinds::trigger(behaviours)), "Runs actions when something happens"),
        sounds::sounds(),
    ];
    TableType::new("rules", keys.into_iter().chain(interface::keys()))
}

fn game() -> TableType {
    let title = "Makes it a finished game: it has a title screen, nobody flies, and quitting asks first";
    TableType::new(
        "game",
        [
            key("title", Type::Text, title).example(r#""My game""#),
            key("music", sound(), "A sound that plays in a loop").example(r#""tune""#),
            kinds::script(),
        ],
    )
}

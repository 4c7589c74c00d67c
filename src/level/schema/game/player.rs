//! The keys that only `[kinds.player]` has.

use std::sync::LazyLock;

use crate::level::schema::types::{Interval, TableType, choice, key};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayerView {
    FirstPerson,
    ThirdPerson,
    TopDown,
    Platformer,
}

pub(crate) const VIEWS: [(&str, PlayerView); 4] = [
    ("first person", PlayerView::FirstPerson),
    ("third person", PlayerView::ThirdPerson),
    ("top-down", PlayerView::TopDown),
    ("platformer", PlayerView::Platformer),
];

pub(crate) static PLAYER_KEYS: LazyLock<TableType> = LazyLock::new(|| {
    let amount = Interval::closed(0.0, 1e6);
    let keys = [
        key("view", choice(&VIEWS), "How the player moves and is seen")
            .computed("first person, or in a flat level platformer")
            .example(r#""top-down""#),
        key("height", Interval::closed(0.01, 1000.0), "Of the eye. In a flat level, of a player who has no look")
            .computed("to suit the look; 1.6 in first person")
            .example("1.6"),
        key("speed", amount, "How far it walks in a second, up to 100 heights")
            .computed("2.5 heights; flat, 7 cells, or 5 top-down")
            .example("4"),
        key("jump", amount, "How high it jumps, up to 100 heights")
            .computed("0.65 of the height; flat, 3.3 cells; top-down, 0")
            .example("1"),
        key("gravity", amount.without_min(), "The speed that a fall gains in a second")
            .computed("10 heights; flat, 46 cells")
            .example("16"),
        key("fov", Interval::closed(1.0, 170.0), "The field of view, from top to bottom")
            .computed("60, or 40 top-down")
            .example("70"),
        key("distance", amount.without_min(), "From the camera to the player, in third person and top-down")
            .computed("2.5 heights, or 10 top-down")
            .example("5"),
        key("mass", Interval::closed(0.001, 1e6), "In kilograms. It weighs on the rigid bodies that it stands on")
            .computed("80")
            .example("60"),
        key("strength", amount, "The kilograms of the heaviest body that it picks up. It pushes about six times that")
            .computed("120")
            .example("40"),
    ];
    TableType::new("player's kind", keys)
});

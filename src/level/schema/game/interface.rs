//! `[[hud]]`, `[screens]` and `[controls]`.

use glam::uvec2;

use super::actions::actions;
use super::values::{expression, sound, template};
use crate::level::schema::sheet;
use crate::level::schema::types::{Key, TableType, Type, choice, either, integer, key, list_of, map, tables};

/// In halves of the screen's width and height.
pub(crate) const ANCHORS: [(&str, glam::UVec2); 9] = [
    ("top left", uvec2(0, 0)),
    ("top", uvec2(1, 0)),
    ("top right", uvec2(2, 0)),
    ("left", uvec2(0, 1)),
    ("center", uvec2(1, 1)),
    ("right", uvec2(2, 1)),
    ("bottom left", uvec2(0, 2)),
    ("bottom", uvec2(1, 2)),
    ("bottom right", uvec2(2, 2)),
];

pub(crate) const STOCK_CHOICES: [(&str, StockChoice); 9] = [
    ("resume", StockChoice::Resume),
    ("play", StockChoice::Resume),
    ("continue", StockChoice::Continue),
    ("save", StockChoice::Save),
    ("load", StockChoice::Load),
    ("retry", StockChoice::Retry),
    ("restart", StockChoice::Restart),
    ("options", StockChoice::Options),
    ("quit", StockChoice::Quit),
];

pub(crate) const MOST_CHOICES: usize = 32;
pub(crate) const MOST_KEYS: usize = 8;

/// What a screen's choice can do besides its actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StockChoice {
    Resume,
    Continue,
    Save,
    Load,
    Retry,
    Restart,
    Options,
    Quit,
}

/// Those at the top of a level.
pub(super) fn keys() -> [Key; 3] {
    let named = key("NAME", screen(), "`title`, `pause`, `won`, `lost`, or a name of your own");
    let keys = either([Type::Text, list_of(1, MOST_KEYS, Type::Text)]);
    let action = key("ACTION", keys, "A key, or a list of them").example(r#"["x"]"#);
    [
        key("hud", tables(hud()), "Text, icons and bars over the picture").example(r#"[{ text = "Hello" }]"#),
        key("screens", map("screens", named), "Windows that stop the game, each with its choices")
            .example(r#"{ won = { text = "Well done." } }"#),
        key("controls", map("controls", action), "The keys of the game's actions").example(r#"{ fire = ["x"] }"#),
    ]
}

fn hud() -> TableType {
    let keys = [
        key("text", template(), "Text, with expressions in braces").example(r#""Score {score}""#),
        key("anchor", choice(&ANCHORS), "Where it is. Items at one anchor stack downward").default("top left"),
        key("color", Type::Color, "Of the text, the bar, and an icon that has no `palette`").default("#ffffff"),
        key("when", expression(), "It shows only while this holds").example(r#""score > 0""#),
        key("icon", sheet::stencil(), "One character, a stencil's name, or rows").example(r#""♥""#),
        key("palette", either([Type::Name("palettes"), sheet::palette().into()]), "The icon's colours, as pixels")
            .example(r##"{ r = "#ff4040" }"##),
        key("count", expression(), "How many times the icon shows, up to 40").example("3"),
        key("bar", expression(), "How full a bar is, from 0 to `max`").example("0.5"),
        key("max", expression(), "A full bar; or a full row of icons, of which those that are missing are grey")
            .computed("1 for a bar")
            .example("5"),
        key("width", integer(1, 200), "The bar's length, in characters").default(12),
    ];
    TableType::new("hud", keys)
}

fn screen() -> TableType {
    let choices = list_of(1, MOST_CHOICES, either([choice(&STOCK_CHOICES), screen_choice().into()]));
    TableType::new(
        "screen",
        [
            key("when", expression(), "It opens each time that this becomes true").example(r#""score >= 10""#),
            key("title", template(), "In large letters").example(r#""The end""#),
            key("text", template(), "Above the choices").example(r#""Well done.""#),
            key("color", Type::Color, "Of the title and the frame").example(r##""#ffd75f""##),
            key("sound", sound(), "It plays as the screen opens").example(r#""tune""#),
            key("choices", choices, "Each is a word that `does` takes, or a table").example(r#"["restart", "quit"]"#),
        ],
    )
}

fn screen_choice() -> TableType {
    TableType::new(
        "choice",
        [
            key("text", template(), "What it is called").computed("the stock words").example(r#""Go on""#),
            key("does", choice(&STOCK_CHOICES), "What follows its actions").default("resume"),
            key("actions", actions(), "They run when it is chosen").example(r#"[{ do = "checkpoint" }]"#),
            key("when", expression(), "It is offered only if this holds").example(r#""score > 0""#),
        ],
    )
}

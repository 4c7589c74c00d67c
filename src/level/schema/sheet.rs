//! Pixel art that has a name but no place: stencils, palettes, states and figures.

use super::types::{Interval, TableType, Type, either, integer, key, list, list_of, map, pair, tables};
use crate::scene::Stencil;

/// How large a figure may be, and how far a part may be from its corner.
const LARGEST_FIGURE: i32 = Stencil::MAX_SIDE as i32;

pub(super) fn rows() -> Type {
    list(Type::Text)
}

/// A name from `[stencils]`, or rows in place.
pub(super) fn stencil() -> Type {
    either([Type::Name("stencils"), rows()])
}

pub(super) fn palette() -> TableType {
    let keys = [
        key("like", Type::Name("palettes"), "An earlier palette to start from").example(r#""plain""#),
        key("patterns", tables(pattern()), "Stripes and spots. A role has one pattern")
            .example(r#"[{ role = "b", becomes = "d", every = 3 }]"#),
    ];
    let help = "A fixed colour, which may have an alpha; or a rule that follows each sprite's `hue`";
    let role = key("ROLE", either([Type::Color, hue_rule().into()]), help)
        .example(r##""#ffffff""##)
        .example("{ saturation = 0.7, lightness = 0.5 }");
    TableType::new("palette", keys).with_other_keys(role)
}

fn hue_rule() -> TableType {
    TableType::new(
        "rule",
        [
            key("saturation", Interval::FRACTION, "As in HSL").required().example("0.7"),
            key("lightness", Interval::FRACTION, "As in HSL").required().example("0.5"),
            key("hue", Interval::closed(-1.0, 1.0).with_unit(", in turns"), "Added to the sprite's").default(0),
            key("opacity", Interval::FRACTION, "0 is clear").default(1),
        ],
    )
}

fn pattern() -> TableType {
    TableType::new(
        "pattern",
        [
            key("role", Type::Text, "The role that is patterned").required().example(r#""b""#),
            key("becomes", Type::Text, "The role whose colour it takes").required().example(r#""d""#),
            key("step", pair(integer(-255, 255)), "The pattern's slope").default([1, 1]),
            key("every", integer(1, 255), "Its spacing").required().example("3"),
        ],
    )
}

pub(super) fn state() -> TableType {
    let period =
        key("period", Interval::POSITIVE, "In seconds. The tint shows for the first half of each").default(0.4);
    let blink = tint().including(&TableType::new("blink", [period]));
    TableType::new(
        "state",
        [
            key("fade", Interval::FRACTION, "Takes the colours toward grey").default(0).example("0.8"),
            key("tint", tint(), "Then takes them toward a colour").example(r##"{ color = "#80e030", amount = 0.5 }"##),
            key("blink", TableType { name: "blink".to_owned(), ..blink }, "Then a tint that comes and goes")
                .example(r##"{ color = "#ff5010", amount = 0.5 }"##),
        ],
    )
}

pub(super) fn tint() -> TableType {
    let keys = [
        key("color", Type::Color, "What the colours go toward").required().example(r##""#ff0000""##),
        key("amount", Interval::FRACTION, "How far they go").default(0.5),
    ];
    TableType { name: "tint".to_owned(), ..TableType::new("tint, blink", keys) }
}

pub(super) fn figure() -> TableType {
    TableType::new(
        "figure",
        [
            key("parts", map("parts", key("NAME", part(), "A part")), "Its parts by name, from back to front")
                .required()
                .example(r#"{ body = { rows = ["a"] } }"#),
            key("poses", map("poses", key("NAME", pose(), "A pose")), "Its poses by name")
                .computed("one called `rest`")
                .example("{ rest = { frames = [{}] } }"),
            key("size", pair(integer(1, LARGEST_FIGURE)), "The box that it is placed by and flipped in")
                .computed("that of its parts")
                .example("[16, 16]"),
        ],
    )
}

fn part() -> TableType {
    let drawings = map("drawings", key("NAME", stencil(), "A stencil's name, or rows"));
    let help = "Rows, a stencil's name, or a table of such drawings, whose first is the usual one";
    TableType::new(
        "part",
        [
            key("rows", either([stencil(), drawings]), help).required().example(r#"["a"]"#),
            key("at", pair(integer(-LARGEST_FIGURE, LARGEST_FIGURE)), "Where it is at rest").default([0, 0]),
            key("hidden", Type::Flag, "Shows it only in the frames that name it").default(false),
        ],
    )
}

fn pose() -> TableType {
    let moved = list_of(2, 3, either([Type::Text, integer(-LARGEST_FIGURE, LARGEST_FIGURE)]));
    let help = r#"`"drawing"`, an offset `[across, down]`, `["drawing", across, down]`, `true` or `false`"#;
    let frame = map("frame", key("PART", either([Type::Flag, Type::Text, moved]), help));
    TableType::new(
        "pose",
        [
            key("frames", list_of(1, usize::MAX, frame), "A loop of frames, each of which names the parts that differ")
                .required()
                .example("[{}]"),
            key("frame_time", Interval::POSITIVE, "The seconds for each frame; less is faster").default(0.15),
        ],
    )
}

//! Sprites, flames, storms and smoke.

use super::materials::{FILTERS, drawn_picture, frame_count};
use super::placement::{self, art_point};
use super::sheet;
use super::types::{Interval, Key, TableType, Type, choice, either, integer, key, list_of, pair, vector};
use crate::scene::{Facing, Sprite, Stencil};

/// What may be on the canvas as well as in the world.
pub(crate) const ART_KINDS: [&str; 3] = ["sprite", "flame", "storm"];
/// A sprite has exactly one of these keys.
pub(crate) const SPRITE_SOURCES: [&str; 7] = ["stencil", "figure", "text", "rectangle", "ellipse", "blur", "picture"];
/// The keys that need an `at` of three numbers.
pub(crate) const ONLY_IN_WORLD: [&str; 9] =
    ["pixel", "lit", "shadows", "lying", "facing", "radius", "blended", "intensity", "range"];
pub(crate) const MOST_STATES: usize = 8;
/// A flame's `frame_time` has this default only if it has pictures.
pub(crate) const PICTURE_FRAME_TIME: f64 = 0.1;

/// Across, and down.
pub(crate) const FLIPS: [(&str, (bool, bool)); 3] =
    [("across", (true, false)), ("down", (false, true)), ("both", (true, true))];
pub(crate) const FACINGS: [(&str, Facing); 2] = [("upright", Facing::Upright), ("eye", Facing::Eye)];
pub(crate) const TRANSPARENCIES: [(&str, Transparency); 3] =
    [("alpha", Transparency::Alpha), ("black", Transparency::Black), ("dark", Transparency::Dark)];

/// Which pixels of a picture are clear.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Transparency {
    Alpha,
    Black,
    /// The darker a pixel, the clearer, as for a flame filmed at night. Only black is wholly clear.
    Dark,
}

fn at(help: &str) -> Key {
    key("at", art_point(), help).required().example("[0, 0, 0]")
}

fn motion() -> TableType {
    placement::motion(&art_point(), placement::repeat(&art_point()))
}

pub(super) fn sprite() -> TableType {
    let size = || pair(integer(1, Sprite::MAX_SIDE));
    let keys = [
        at("Two numbers for its top left on the canvas, or three for the middle of its base in the world"),
        key("stencil", sheet::stencil(), "A stencil's name, or rows. It needs a `palette`").example(r#"["a"]"#),
        key("figure", Type::Name("figures"), "A figure's name. It needs a `palette`").example(r#""figure""#),
        key("pose", Type::Text, "Which of the figure's poses, unless it has only one").example(r#""rest""#),
        key("text", Type::Text, "Lines in a bitmap font, 8 pixels high. In a `palette`, `#` is their role")
            .example(r#""Hello""#),
        key("rectangle", size(), "A rectangle's width and height").example("[8, 8]"),
        key("ellipse", size(), "An ellipse's width and height").example("[8, 8]"),
        key("blur", integer(1, Sprite::MAX_SIDE), "A round spot of this diameter, which thins toward its edge")
            .example("8"),
        key("color", Type::Color, "The colour of text or a shape that has no `palette`").default("#ffffff"),
        key("phase", Interval::ANY, "The share of a pose's loop that is done at time 0").default(0).example("0.5"),
    ];
    let hue = key("hue", Interval::ANY, "Added to a sprite's `hue` from one to the next").default(0).example("0.1");
    let repeat = placement::repeat(&art_point()).including(&TableType::new("repeat", [hue]));
    TableType::new("sprite", keys)
        .including(&placement::name())
        .including(&appearance())
        .including(&billboard(true))
        .including(&pictures())
        .including(&placement::motion(&art_point(), repeat))
        .with_only_one_of(&SPRITE_SOURCES)
}

pub(super) fn flame() -> TableType {
    let keys = [
        at("The middle of its base. Its phase comes from its place"),
        key("strength", Interval::FRACTION, "It is 8 pixels wide, and by this from 3 to 12 high").default(1),
        key("size", pair(integer(1, Stencil::MAX_SIDE)), "In art pixels, in place of `strength`").example("[8, 12]"),
        key("frames", frame_count(), "It sways to and fro once in all its frames, of which there may be 1,000")
            .computed("3, with no `picture`")
            .example("3"),
        key("frame_time", Interval::POSITIVE, "The seconds for each")
            .computed(&format!("0.11, or with a `picture` {PICTURE_FRAME_TIME}"))
            .example("0.1"),
        key(
            "intensity",
            Interval::NOT_NEGATIVE,
            "Of its light in the world, which has the mean of its colours. 0 turns it off",
        )
        .computed("by its size")
        .example("5"),
        key("range", Interval::POSITIVE, "Of that light").computed("by its size").example("8"),
    ];
    TableType::new("flame", keys)
        .including(&placement::name())
        .including(&appearance())
        .including(&billboard(false))
        .including(&pictures())
        .including(&motion())
        .with_only_one_of(&["size", "strength"])
}

/// What sprites and flames share, on the canvas and in the world.
fn appearance() -> TableType {
    let state = either([Type::Name("states"), sheet::state().into()]);
    TableType::new(
        "appearance",
        [
            key("palette", either([Type::Name("palettes"), sheet::palette().into()]), "The colours of its roles")
                .example(r##"{ w = "#ffffff", y = "#a0f0ff", o = "#40a0ff", r = "#3040c0" }"##),
            key("hue", Interval::FRACTION.with_unit(", in turns"), "Turns the roles that follow it")
                .default(0)
                .example("0.6"),
            key(
                "state",
                either([state.clone(), list_of(0, MOST_STATES, state)]),
                "A colour effect, or a list of up to 8",
            )
            .example("{ fade = 0.8 }"),
            key("tint", sheet::tint(), "Takes its colours toward one, after the states")
                .example(r##"{ color = "#ff0000", amount = 0.5 }"##),
            key("opacity", Interval::FRACTION, "0 is clear. A figure's parts show through each other")
                .default(1)
                .example("0.5"),
            key("flip", choice(&FLIPS), "Mirrors it"),
            key("scale", integer(1, Sprite::MAX_SCALE), "Canvas pixels to an art pixel").default(1).example("2"),
            key(
                "layer",
                integer(i32::MIN, i32::MAX),
                "A higher one is in front; within one, so is what comes later in the file",
            )
            .default(0)
            .example("1"),
            key(
                "frame",
                integer(0, i32::MAX),
                "Holds a figure, a flame or a run of pictures at this frame, counted from 0",
            )
            .example("0"),
            key("additive", Type::Flag, "Adds its colours to what is behind it. With `blur`, it is a glow")
                .default(false),
        ],
    )
}

fn pixel_size() -> TableType {
    let pixel = key("pixel", Interval::closed(1e-6, 1e6), "The size of an art pixel in the world").default(0.1);
    TableType::new("billboard", [pixel])
}

/// What sprites and flames share in the world.
fn billboard(is_shaded: bool) -> TableType {
    let keys = [
        key(
            "facing",
            either([choice(&FACINGS), Type::Direction]),
            r#"`"eye"` faces it squarely; a direction is fixed"#,
        )
        .default("upright")
        .example("[0, 0, 1]"),
        key(
            "lying",
            Type::Flag,
            "Lays it on the ground, with its middle at `at`. Of two in one spot, the higher `layer` is on top",
        )
        .default(false),
        key("lit", Type::Flag, "Whether lights shade it. If not, it shows its colours exactly").default(is_shaded),
        key("shadows", Type::Flag, "Whether it blocks light").default(is_shaded),
        key(
            "blended",
            Type::Flag,
            "Lets what is behind show through smoothly. Like an additive one, it is then unlit and casts no shadow",
        )
        .default(false),
        key(
            "radius",
            Interval::NOT_NEGATIVE,
            "Puts its middle at `at`, and makes it twice this wide. A picture is stretched to a square and cut round",
        )
        .example("0.5"),
    ];
    pixel_size().including(&TableType::new("billboard", keys))
}

fn pictures() -> TableType {
    let one = either([Type::Text, drawn_picture().into()]);
    TableType::new(
        "pictures",
        [
            key(
                "picture",
                either([one.clone(), list_of(1, usize::MAX, one)]),
                "A picture file; a table of `rows` and a `palette`, as for a texture; or a list of these, which play in turn",
            )
            .example(r#""picture.png""#),
            key(
                "frames",
                frame_count(),
                r#"How many numbered files. The name's last run of `#` is the number: `"walk##.png"` starts at `walk00.png`"#,
            )
            .example("3"),
            key("frame_time", Interval::POSITIVE, "The seconds for each").default(PICTURE_FRAME_TIME),
            key("filter", choice(&FILTERS), "How it looks from close up, in the world. On the canvas, pixels are always crisp")
                .computed(r#"`"linear"`; for rows `"nearest"`"#),
            key("clear", choice(&TRANSPARENCIES), r#"What shows through. With `"dark"`, the darker is the clearer"#)
                .default("alpha"),
        ],
    )
}

pub(super) fn storm() -> TableType {
    let seconds = Interval::closed(0.5, 1e6);
    let keys = [
        at("Where the bolt lands"),
        key("gathering", seconds, "Seconds from the first haze to the strike").default(3),
        key("strike", Interval::ANY, "The time of a strike").computed("`gathering`").example("3"),
        key("every", seconds, "Seconds from one strike to the next. A `repeat`'s `phase` is a share of it").default(12),
        key("height", integer(12, Stencil::MAX_SIDE), "The bolt's length in art pixels. The cloud is 40 x 15")
            .default(60),
        key(
            "push",
            Interval::NOT_NEGATIVE,
            "The bolt's corners stray by up to this, or by 7% of its length if that is more; 70% less at the ground",
        )
        .default(10),
        key("seed", integer(0, i32::MAX), "Picks the bolts").default(0).example("1"),
        key("layers", pair(integer(i32::MIN, i32::MAX)), "Those of what is on the ground, and in the air")
            .default([0, 1]),
    ];
    TableType::new("storm", keys).including(&placement::name()).including(&pixel_size()).including(&motion())
}

pub(super) fn smoke() -> TableType {
    let keys = [
        key("at", vector(), "Where particles start").required().example("[0, 0, 0]"),
        key("rise", vector(), "From there to the middle of their goals").computed("3 up").example("[0, 3, 0]"),
        key("spread", Interval::NOT_NEGATIVE, "The radius of the level disc on which the goals lie").default(1),
        key("count", integer(1, 10_000), "How many particles").default(100),
        key("size", Interval::POSITIVE, "The width of one").default(1),
        key("color", Type::Color, "The colour of the soft puffs").default("#a4a4ac"),
        key("wait", Interval::NOT_NEGATIVE, "The longest that a particle waits to start").default(5),
        key("speed", Interval::POSITIVE, "A flight takes about 1.7 / `speed` seconds").default(0.5),
        key("center", vector(), "Paths curve round this point").default([0, 0, 0]),
        key("seed", integer(0, i32::MAX), "Picks the waits and the goals")
            .computed("its place in the file")
            .example("1"),
    ];
    TableType::new("smoke", keys).including(&placement::name()).including(&pictures()).including(&placement::in_world())
}

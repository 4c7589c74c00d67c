//! Materials and their textures.

use super::sheet;
use super::types::{Interval, TableType, Type, choice, either, integer, key, list_of, map, pair, per_axis};
use crate::scene::{Filter, Wrap};

pub(crate) const FILTERS: [(&str, Filter); 2] = [("linear", Filter::Linear), ("nearest", Filter::Nearest)];
pub(crate) const WRAPS: [(&str, Wrap); 3] =
    [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];

pub(super) fn material() -> TableType {
    let bricks =
        r##"{ rows = ["aaa_", "____", "b_bb", "____"], palette = { a = "#b5533c", b = "#9c4632", _ = "#d9cdb8" } }"##;
    TableType::new(
        "material",
        [
            key("color", Type::Color, "Multiplied by the texture and by vertex colours")
                .default("#ffffff")
                .example(r##""#c8c8c8""##),
            key(
                "texture",
                either([Type::Text, texture().into()]),
                "A PNG, JPEG, GIF, WebP, BMP or TGA file, or a table",
            )
            .example(bricks),
            key(
                "tile",
                Interval::POSITIVE,
                "On built-in shapes, the texture repeats every this many units. Without it, it covers each face once",
            )
            .example("1"),
            key("highlight", Interval::FRACTION, "The specular strength. Plastic has about 0.05")
                .default(0)
                .example("0.05"),
            key("roughness", Interval::FRACTION, "How wide and dim the highlight is").default(0.4),
            key("emission", Type::Color, "A colour that the surface gives off. It lights nothing else")
                .example(r##""#ffb060""##),
            key(
                "glow",
                Interval::NOT_NEGATIVE,
                "The strength of the emission. Alone, it uses the surface's own colours",
            )
            .computed("1 with an `emission`")
            .example("1"),
            key("unlit", Type::Flag, "Shows the colour exactly, whatever the light").default(false),
            key(
                "relief",
                Interval::FRACTION,
                "Facing-ratio shading: darkens an unlit surface by up to this share as it turns from the eye",
            )
            .default(0)
            .example("0.5"),
            key("cutout", Interval::FRACTION, "Alpha below this is a hole, to the eye and to light. 0 turns that off")
                .computed("0.5 if the texture has such pixels")
                .example("0.5"),
        ],
    )
}

fn texture() -> TableType {
    let palette = either([Type::Name("palettes"), sheet::palette().into()]);
    let sources = [
        key("file", Type::Text, "A picture").example(r#""texture.png""#),
        key("stencil", sheet::stencil(), "A stencil's name, or rows. It needs a `palette`").example(r#"["ab", "ba"]"#),
        key("palette", palette, "A name from `[palettes]`, or such a table in place")
            .example(r##"{ a = "#ffffff", b = "#808080" }"##),
        key("hue", Interval::FRACTION.with_unit(", in turns"), "Turns the roles that follow it")
            .default(0)
            .example("0.6"),
    ];
    let sampling = TableType::new(
        "texture",
        [
            key("filter", choice(&FILTERS), "How it looks from close up. From afar both are averaged")
                .computed(r#"`"linear"`; for rows and stencils `"nearest"`"#),
            key("wrap", choice(&WRAPS), "What is past its edge").default("repeat"),
            key("repeat", per_axis(2, Interval::ANY), "Multiplies the texture coordinates").default(1),
            key("offset", pair(Interval::ANY), "Then shifts them. (0, 0) is the picture's top left").default([0, 0]),
        ],
    );
    let texture = TableType::new("texture", sources).including(&drawn_picture()).including(&sampling);
    texture.with_only_one_of(&["file", "rows", "stencil"])
}

/// A picture as text.
pub(super) fn drawn_picture() -> TableType {
    let color = key("CHARACTER", Type::HexColor, "The colour of this character").example(r##""#ffffff""##);
    TableType::new(
        "drawn picture",
        [
            key("rows", list_of(1, usize::MAX, Type::Text), "A picture as text: each character is a pixel")
                .example(r#"["ab", "ba"]"#),
            key("palette", map("pixel colors", color), "The colour of each character. `.` and space are clear")
                .example(r##"{ a = "#ffffff", b = "#808080" }"##),
        ],
    )
}

/// How many numbered files a name may stand for.
pub(super) fn frame_count() -> Type {
    integer(1, 10_000)
}

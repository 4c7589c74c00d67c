//! Materials and their textures.

use super::sheet;
use super::types::{Interval, TableType, Type, choice, either, integer, key, list_of, map, pair, per_axis};
use crate::scene::{Filter, MaterialMap, Pbr, Wrap};

pub(crate) const FILTERS: [(&str, Filter); 2] = [("linear", Filter::Linear), ("nearest", Filter::Nearest)];
pub(crate) const WRAPS: [(&str, Wrap); 3] =
    [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];

/// The keys of a material's `maps`, but for `emission`, each with its help.
pub(crate) const MAPS: [(&str, MaterialMap, &str); 11] = [
    ("normal", MaterialMap::Normal, "Red is toward the picture's right, and green toward its top"),
    ("occlusion", MaterialMap::Occlusion, "In red, the share of the ambient light that arrives"),
    ("metallic_roughness", MaterialMap::MetallicRoughness, "`roughness` in green, and `metallic` in blue"),
    ("transmission", MaterialMap::Transmission, "In red"),
    ("specular", MaterialMap::Specular, "In alpha"),
    ("specular_color", MaterialMap::SpecularColor, "A colour"),
    ("glossiness", MaterialMap::Glossiness, "In alpha. It multiplies 1 less the `roughness`"),
    ("clearcoat", MaterialMap::Clearcoat, "In red"),
    ("clearcoat_roughness", MaterialMap::ClearcoatRoughness, "In green"),
    ("sheen", MaterialMap::Sheen, "A colour"),
    ("sheen_roughness", MaterialMap::SheenRoughness, "In alpha"),
];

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
                "A PNG, JPEG, GIF, WebP, BMP or TGA file; a [WAD's](brush-maps.md#textures), as `\"base.wad/brick\"`; or a table",
            )
            .example(bricks),
            key(
                "tile",
                Interval::POSITIVE,
                "The texture repeats every this many units, except on meshes and models. Without it, it covers each face once, or on a brush a unit",
            )
            .example("1"),
            key("highlight", Interval::FRACTION, "The specular strength. Plastic has about 0.05")
                .default(0)
                .example("0.05"),
            key("roughness", Interval::FRACTION, "0 is polished, and 1 is matt").default(0.4),
            key(
                "emission",
                Type::Color,
                "A colour that the surface gives off. Outside `direct` [lighting](lighting.md), it lights the level",
            )
            .example(r##""#ffb060""##),
            key(
                "glow",
                Interval::NOT_NEGATIVE,
                "The strength of the emission. Alone, it uses the surface's own colours",
            )
            .computed("1 with an `emission`")
            .example("1"),
            key(
                "shader",
                Type::Name("shaders"),
                "A name from [`[shaders]`](shaders.md). Its keys are then the material's too",
            )
            .example(r#""water""#),
            key("unlit", Type::Flag, "Shows the colour exactly, whatever the light").default(false),
            key(
                "relief",
                Interval::FRACTION,
                "Facing-ratio shading: darkens an unlit surface by up to this share as it turns from the eye",
            )
            .default(0)
            .example("0.5"),
            key("opacity", Interval::FRACTION, "Below 1, what is behind a mesh or a brush is blended with it").default(1).example("0.5"),
            key("cutout", Interval::FRACTION, "Alpha below this is a hole, to the eye and to light. 0 turns that off")
                .computed("0.5 if the texture has such pixels")
                .example("0.5"),
        ],
    )
    .including(&pbr())
}

fn pbr() -> TableType {
    let share = |name, help| key(name, Interval::FRACTION, help);
    TableType::new(
        "PBR material",
        [
            share("metallic", "The share that is metal, and reflects in its `color`. At 0 it is plastic").example("1"),
            key(
                "ior",
                Interval::closed(1.0, Pbr::MOST_IOR.into()),
                "The index of refraction. Water has 1.33, and diamond 2.42",
            )
            .default(1.5),
            share("specular", "Scales the reflection of what is not metal").default(1),
            key("specular_color", Type::Color, "Tints that reflection, where it is seen head-on").default("#ffffff"),
            share("transmission", "The share of the light that goes through, tinted by its `color`")
                .default(0)
                .example("1"),
            key("thin", Type::Flag, "A thin wall, such as a pane, which neither refracts nor absorbs").default(false),
            key("attenuation_color", Type::Color, "What is left of white light after `attenuation_distance` inside it")
                .default("#ffffff")
                .example(r##""#60c090""##),
            key("attenuation_distance", Interval::POSITIVE, "In the world's units").default(1),
            share("clearcoat", "The strength of a layer of varnish").default(0).example("1"),
            share("clearcoat_roughness", "The roughness of the varnish").default(0),
            key("sheen", Type::Color, "The colour of the soft rim that cloth has")
                .default("#000000")
                .example(r##""#ffffff""##),
            share("sheen_roughness", "How far the sheen spreads from the rim").default(0.5),
            key("maps", maps(), "Textures that vary these over the surface").example("{}"),
        ],
    )
}

fn maps() -> TableType {
    let picture = |name, help| {
        key(name, either([Type::Text, texture().into()]), help)
            .example(r##"{ rows = ["a"], palette = { a = "#8080ff" } }"##)
    };
    let others = [
        picture("emission", "A colour, which multiplies `emission`"),
        key("normal_scale", Interval::closed(-100.0, 100.0), "Steepens or flattens the normal map").default(1),
        key("occlusion_strength", Interval::FRACTION, "How much the occlusion map counts").default(1),
    ];
    TableType::new("maps", MAPS.map(|(name, _, help)| picture(name, help)).into_iter().chain(others))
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

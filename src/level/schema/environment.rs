//! The level's settings, its sky and its camera.

use super::types::{Interval, Key, TableType, Type, choice, either, integer, key, pair, vector};
use super::{cloth, objects, placement, rigid};
use crate::level::Up;
use crate::scene::Lighting;

pub(crate) const UPS: [(&str, Up); 3] = [("y", Up::Y), ("z", Up::Z), ("left-handed z", Up::LeftHandedZ)];
pub(crate) const LIGHTINGS: [(&str, Lighting); 5] = [
    ("direct", Lighting::Direct),
    ("baked", Lighting::Baked),
    ("mixed", Lighting::Mixed),
    ("dynamic", Lighting::Dynamic),
    ("traced", Lighting::Traced),
];
/// Whether the ramp is the console ray caster's.
pub(crate) const RAMPS: [(&str, bool); 2] = [("tone", false), ("console", true)];
/// In the order of [`Sky::Pictures`](crate::scene::Sky::Pictures).
pub(crate) const SKY_FACES: [&str; 6] = ["right", "left", "up", "down", "back", "front"];

pub(super) fn settings() -> TableType {
    TableType::new(
        "level",
        [
            key("exposure", Interval::POSITIVE, "Multiplies all light before tone mapping").default(1),
            key("lighting", choice(&LIGHTINGS), "Whether light bounces, and [how](lighting.md)").default("direct"),
            key("texel_size", Interval::POSITIVE, "The width of a [texel](lighting.md#texels) of bounced light")
                .computed("to suit the level")
                .example("0.25"),
            key("fog", Interval::POSITIVE, "The distance at which things have faded halfway into the sky")
                .example("30"),
            rigid::gravity(),
            key("sky", sky(), "What is behind everything")
                .example(r##"{ zenith = "#2c4a7c", horizon = "#a8bcd0", ground = "#3a404c" }"##),
            key("ambient", ambient(), "Light from all round, with no shadows").example("{ intensity = 0.2 }"),
            key("wind", cloth::wind(), "What blows [cloth](cloth.md#wind)").example("{ velocity = [4, 0, 0] }"),
            key("camera", camera(), "The viewer's first view").example("{ eye = [0, 3, 8], look_at = [0, 0, 0] }"),
            key("canvas", canvas(), "The space of flat art").example("{ size = [160, 90] }"),
            key("up", choice(&UPS), "The axis that points up. If it is left-handed, rotations go the other way round")
                .default("y"),
            key("ramp", choice(&RAMPS), "The look of `--glyphs ramp`: ours, or the console ray caster's")
                .default("tone"),
            key("folder", Type::Text, "Where the files that it names are").computed("the level's").example(r#"".""#),
            key(
                "missing",
                missing(),
                "Placeholders for files that cannot be read, which are then one warning and not an error",
            )
            .example("{ marker = 0.5 }"),
        ],
    )
}

fn sky() -> TableType {
    let gradient = [
        key("zenith", Type::Color, "The colour overhead").example(r##""#2c4a7c""##),
        key("horizon", Type::Color, "The colour at the horizon").example(r##""#a8bcd0""##),
        key("ground", Type::Color, "The colour below").example(r##""#3a404c""##),
        key("color", Type::Color, "One colour for all of it. With an alpha, the picture is clear there")
            .example(r##""#101828""##),
        key("stars", Interval::NOT_NEGATIVE, "How bright the stars are, up to about 2").default(0).example("1"),
    ];
    let panorama = [
        key("file", Type::Text, "An equirectangular `.hdr` picture, in place of the gradient. It gives light too")
            .example(r#""sky.hdr""#),
        key("intensity", Interval::NOT_NEGATIVE, "Multiplies the light of the `file`").default(1),
        key("rotate", Interval::ANY, "Degrees by which the `file` is turned, anticlockwise from above").default(0),
    ];
    let face = either([Type::Text, Type::Color, sky_face().into()]);
    let face = |(name, axis): (&str, &str)| -> Key {
        key(name, face.clone(), &format!("The {axis} face, in place of the gradient: a picture file or a colour"))
            .example(r##""#404860""##)
    };
    let faces = SKY_FACES.into_iter().zip(["+X", "-X", "+Y", "-Y", "+Z", "-Z"]).map(face);
    TableType::new("sky", gradient.into_iter().chain(panorama).chain(faces))
}

fn sky_face() -> TableType {
    TableType::new(
        "sky face",
        [
            key("file", Type::Text, "A picture").example(r#""sky.png""#),
            key("color", Type::Color, "A colour, if there is no `file`").example(r##""#404860""##),
            key("uv", objects::face_axes(), "The axes along which it runs rightward and downward")
                .example(r#"["+x", "-y"]"#),
        ],
    )
    .including(&placement::console())
}

fn ambient() -> TableType {
    TableType::new(
        "ambient",
        [
            key("intensity", Interval::NOT_NEGATIVE, "How strong it is").default(0.1).example("0.2"),
            key("color", Type::Color, "On what faces up").default("#ffffff"),
            key("below", Type::Color, "On what faces down").computed("`color`").example(r##""#ffffff""##),
        ],
    )
}

fn camera() -> TableType {
    let own = [
        key("eye", vector(), "Where it is. With no camera, or only an `orbit`, the level is framed whole")
            .example("[0, 3, 8]"),
        key("orbit", Interval::ANY, "Degrees a second round the point that it looks at").default(0).example("20"),
    ];
    let flight = [
        key("path", Type::Name("curve"), "In place of `eye`, a curve to [fly along](building.md#fly-throughs). It looks ahead, unless it has a `look_at`").example(r#""path""#),
        key("look_path", Type::Name("curve"), "In place of `look_at`, a curve that the look-at point follows meanwhile").example(r#""path""#),
        key("seconds", Interval::closed(0.01, 3600.0), "How long the flight takes").default(10),
    ];
    let camera = TableType::new("camera", own).including(&objects::lens()).including(&TableType::new("camera", flight));
    camera.with_only_one_of(&["eye", "path"]).with_only_one_of(&["look_at", "look_path"])
}

fn canvas() -> TableType {
    TableType::new(
        "canvas",
        [
            key(
                "size",
                pair(integer(1, 8192)),
                "In art pixels. It is centred, and enlarged the most whole times that fit",
            )
            .example("[160, 90]"),
            key("background", Type::Color, "Makes the level flat: it has no objects, and nothing is traced")
                .example(r##""#20243a""##),
        ],
    )
}

fn missing() -> TableType {
    TableType::new(
        "missing",
        [
            key(
                "picture",
                Type::Text,
                "Shown for a picture. A flame, smoke or a halo falls back on its formula instead",
            )
            .computed("a checkerboard")
            .example(r#""missing.png""#),
            key("model", Type::Text, "Shown for a model").computed("a marker").example(r#""missing.obj""#),
            key("marker", Interval::POSITIVE, "The width of that marker").default(0.5),
        ],
    )
}

//! Shapes, meshes and models.

use glam::Vec3;

use super::placement::{self, AXES};
use super::types::{Interval, TableType, Type, choice, either, integer, key, list, list_of, pair, per_axis, vector};
use super::{cloth, fluid, geometry, materials, rigid};
use crate::scene::Liquid;

pub(crate) const OBJECT_KINDS: [&str; 16] = [
    "box", "pyramid", "frustum", "dome", "sphere", "disc", "mesh", "model", "text3d", "brush", "room", "patch",
    "sweep", "lathe", "cloth", "fluid",
];
pub(crate) const VIEWS: [(&str, BuiltInView); 3] =
    [("mirror", BuiltInView::Mirror), ("sky", BuiltInView::Sky), ("miniature", BuiltInView::Miniature)];

/// The keys that cloth and fluid do without.
const NOT_FOR_SIMULATED: [&str; 4] = ["liquid", "solid", "shows", "body"];

/// What `shows` can say in one word.
#[derive(Clone, Copy)]
pub(crate) enum BuiltInView {
    Mirror,
    Sky,
    Miniature,
}

/// Each of the [`OBJECT_KINDS`], with its help.
pub(super) fn all() -> [(TableType, &'static str); 16] {
    let (common, shape) = (common(), shape());
    let ball = TableType::new("sphere, disc", [key("radius", Interval::POSITIVE, "In place of `size`").default(0.5)])
        .including(&shape)
        .with_only_one_of(&["size", "radius"]);
    let scale = key("scale", per_axis(3, Interval::ANY), "One number, or one for each axis").default(1);
    let scaled = TableType::new("mesh, model, text3d, patch, sweep, lathe", [scale]);
    let (unscaled, material) = (TableType::new("unscaled", []), material());

    let uv = key(
        "uv",
        box_faces(),
        "The axes along which a texture runs rightward and downward, on each face that is named",
    )
    .example(r#"{ "+y" = ["-z", "+x"] }"#);
    let top =
        key("top", per_axis(2, Interval::NOT_NEGATIVE), "The top's size over the base's").required().example("0.5");
    let within = key("within", pair(vector()), "Two corners of a box at whose sides it is cut off")
        .example("[[-1, 0, -1], [1, 1, 1]]");
    let sized_itself = TableType::new("simulated", []);
    let kinds = [
        (TableType::new("box", [uv]), &shape, "Boxes"),
        (TableType::new("pyramid", []), &shape, "Pyramids"),
        (TableType::new("frustum", [top]), &shape, "Boxes whose top is smaller or larger than their base"),
        (TableType::new("dome", [within]), &shape, "Paraboloids, open underneath"),
        (TableType::new("sphere", []), &ball, "Spheres and ellipsoids"),
        (TableType::new("disc", []), &ball, "Flat circles that face up"),
        (mesh(), &scaled, "Polygons that are written in place"),
        (model(), &scaled, "Models from files"),
        (text3d(), &scaled, "Extruded text"),
        (geometry::brush(&material), &unscaled, "Convex [solids](building.md#brushes), with a material for each face"),
        (geometry::room(&material), &unscaled, "[Rooms](building.md#rooms), with doorways"),
        (geometry::patch(), &scaled, "Bezier [patches](building.md#patches)"),
        (geometry::sweep(), &scaled, "Shapes that are [swept](building.md#sweeps-and-lathes) along a curve"),
        (geometry::lathe(), &scaled, "Curves that are turned about the upright axis"),
        (cloth::cloth(), &sized_itself, "Sheets that hang, flap and drape"),
        (fluid::fluid(), &sized_itself, "Liquids that pour and splash, each within a box"),
    ];
    let (name, motion) = (placement::name(), placement::in_world());
    kinds.map(|(own, size, help)| {
        let table = TableType::new(&own.name, []).including(&common).including(&name).including(size);
        let mut table = table.including(&own).including(&motion);
        if size.name == sized_itself.name {
            table.keys.retain(|key| !NOT_FOR_SIMULATED.contains(&key.name.as_str()));
        }
        (table, help)
    })
}

fn material() -> Type {
    either([Type::Name("materials"), materials::material().into()])
}

fn common() -> TableType {
    TableType::new(
        "object",
        [
            key("color", Type::Color, "Short for a matt material").example(r##""#c8c8c8""##),
            key(
                "material",
                material(),
                "A name from `[materials]`, or such a table in place. It replaces a model's own",
            )
            .example(r##"{ color = "#c8c8c8" }"##),
            key("at", vector(), "Where a shape's centre goes, or a mesh's or a model's origin").default([0, 0, 0]),
            key(
                "rotate",
                placement::rotation(),
                "Degrees about X, then Y, then Z; or in any order, as `[{ z = 90 }, { x = 10 }]`",
            )
            .default([0, 0, 0]),
            key("visible", Type::Flag, "`false` hides it. A hidden box is a clip wall").default(true),
            key("solid", Type::Flag, "`false` lets a player through")
                .computed("`true`, or by what it `shows`")
                .example("false")
                .example("true"),
            rigid::body(),
            key("shadows", Type::Flag, "`false` lets light through")
                .computed("`visible`, or by what it `shows`")
                .example("false")
                .example("true"),
            key("shows", either([choice(&VIEWS), shows().into()]), "Makes it a mirror, a portal, a screen or a window")
                .example("{ camera = { eye = [0, 3, 8] } }"),
            key(
                "liquid",
                either([Type::Flag, liquid().into()]),
                "Makes it [a liquid](liquids.md), to float and swim in",
            )
            .default(false)
            .example("true"),
        ],
    )
    .with_only_one_of(&["color", "material"])
}

fn liquid() -> TableType {
    let [least, most] = Liquid::DENSITIES.map(|density| (f64::from(density) * 1e3).round() / 1e3);
    TableType::new(
        "liquid",
        [
            key("density", Interval::closed(least, most), "Water's is 1. What is less dense floats").default(1),
            key("drag", Interval::closed(0.0, Liquid::MOST_DRAG.into()), "How much it resists motion. Water's is 1")
                .default(1),
            key("current", vector(), "Its velocity. It turns with the copies of a kind or a `repeat`")
                .default([0, 0, 0]),
            key(
                "visibility",
                Interval::POSITIVE,
                "How far one sees inside it, unless its material has an `attenuation_color`",
            )
            .computed("5")
            .example("4"),
        ],
    )
}

fn shape() -> TableType {
    let help = "One number, or one for each axis; 0 makes it flat";
    TableType::new("any shape", [key("size", per_axis(3, Interval::NOT_NEGATIVE), help).default(1)])
}

/// The two axes along which a picture runs, rightward and downward.
pub(super) fn face_axes() -> Type {
    pair(choice(&AXES))
}

fn box_faces() -> TableType {
    let face = |(name, axis): (&str, Vec3)| {
        let example = [r#"["+z", "-y"]"#, r#"["-z", "+x"]"#, r#"["+x", "-y"]"#][axis.abs().max_position()];
        key(name, face_axes(), "The axes along which a texture runs rightward and downward on this face")
            .example(example)
    };
    TableType::new("box faces", AXES.map(face))
}

fn shows() -> TableType {
    let eye = key("eye", vector(), "Where it is").required().example("[0, 3, 8]");
    TableType::new(
        "shows",
        [
            key("portal", Type::Text, "The name of the box or disc that it leads to").example(r#""there""#),
            key(
                "camera",
                TableType::new("screen camera", [eye]).including(&lens()),
                "Makes it a screen for this camera",
            )
            .example("{ eye = [0, 3, 8] }"),
        ],
    )
    .with_only_one_of(&["portal", "camera"])
}

/// What the level's camera and a screen's have in common.
pub(super) fn lens() -> TableType {
    let fov = Interval::closed(0.0, 180.0).without_min().without_max().with_unit(" degrees");
    TableType::new(
        "camera",
        [
            key("look_at", vector(), "The point in the middle of the picture").default([0, 0, 0]),
            key("fov", fov, "The field of view, from top to bottom").default(45),
            key(
                "orthographic",
                Interval::closed(1e-6, 1e12),
                "Makes the rays parallel, and the picture this high. `fov` then plays no part",
            )
            .example("10"),
        ],
    )
}

fn mesh() -> TableType {
    let face = list_of(3, usize::MAX, integer(0, i64::MAX));
    TableType::new(
        "mesh",
        [
            key("vertices", list(vector()), "Its points").required().example("[[0, 0, 0], [1, 0, 0], [0, 1, 0]]"),
            key("faces", list(face), "Polygons, each a list of vertices counted from 0")
                .required()
                .example("[[0, 1, 2]]"),
            key("normals", list(Type::Direction), "One for each vertex").example("[[0, 0, 1], [0, 0, 1], [0, 0, 1]]"),
            key("uvs", list(pair(Interval::ANY)), "Texture coordinates, a pair for each vertex")
                .example("[[0, 0], [1, 0], [0, 1]]"),
            key("colors", list(Type::Color), "One for each vertex").example(r##"["#f00", "#0f0", "#00f"]"##),
        ],
    )
}

fn text3d() -> TableType {
    TableType::new(
        "text3d",
        [
            key("text", Type::Text, "One line or several, which are centred. An em is 1 before `scale`")
                .required()
                .example(r#""ACME""#),
            key("font", Type::Text, "A TrueType or OpenType file")
                .computed("DejaVu Sans Bold")
                .example(r#""font.ttf""#),
            key("depth", Interval::POSITIVE, "From its front to its back, in ems").default(0.25),
        ],
    )
}

fn model() -> TableType {
    TableType::new(
        "model",
        [
            key("file", Type::Text, "A [model](models.md) or a Quake `.map`. Its lights are left out")
                .required()
                .example(r#""model.glb""#),
            key("animation", either([Type::Text, Type::Flag]), "The name of the one to play, or `false` for none")
                .computed("the first")
                .example("false"),
            rigid::ragdoll(),
            key("unlit", Type::Flag, "Shows its colours exactly").default(false),
            key("centered", Type::Flag, "Puts the middle of its bounds at `at`").default(false),
            key("upright", Type::Flag, "`false` takes its coordinates as they are").default(true),
            key("frames", materials::frame_count(), "How many numbered files there are. In `file`, `#` is the number")
                .example("2"),
            key("frame_time", Interval::POSITIVE, "The seconds for each of those").default(0.05),
        ],
    )
}

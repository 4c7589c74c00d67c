//! The top of a level, from which every other table is reached.

use std::sync::LazyLock;

use super::types::{TableType, Type, either, integer, key, list, map, tables, vector};
use super::{art, environment, game, geometry, lights, materials, objects, rigid, shaders, sheet};

/// The version of the level format.
pub(crate) const FORMAT: i64 = 1;

/// It knows no behaviours. The loader checks those itself, once it has read the level's scripts.
pub(crate) static LEVEL: LazyLock<Type> = LazyLock::new(|| level(&TableType::new("behaviours", [])).into());

/// `behaviours` has [a key](game::behaviour) for each.
pub(crate) fn level(behaviours: &TableType) -> TableType {
    let format = key("format", integer(FORMAT, FORMAT), "The version of this format").required();
    let help = "Files that are read first, as if they were written here. This file's definitions and settings win";
    let include = key("include", either([Type::Text, list(Type::Text)]), help).example(r#"["art.toml"]"#);
    TableType::new("level", [format, include])
        .including(&environment::settings())
        .including(&definitions())
        .including(&contents(behaviours))
        .including(&game::keys(behaviours))
}

/// What has a name but no place.
fn definitions() -> TableType {
    let named = |table: &str, ty: Type, help: &str| key(table, map(table, key("NAME", ty, help)), help);
    TableType::new(
        "definitions",
        [
            named("materials", materials::material().into(), "Materials that objects share")
                .example(r##"{ plain = { color = "#c8c8c8" } }"##),
            shaders::shaders(),
            named("states", sheet::state().into(), "Colour effects for sprites").example("{ old = { fade = 0.8 } }"),
            named("stencils", sheet::rows(), "Drawings, as rows of characters"),
            named("palettes", sheet::palette().into(), "Colours for the roles of stencils"),
            named("figures", sheet::figure().into(), "Drawings with parts and poses"),
            key("font", Type::Text, "A BDF file, whose characters are added to the [font](interface.md#fonts)")
                .example(r#""font.bdf""#),
            key(
                "glyphs",
                map("glyphs", key("CHARACTER", sheet::stencil(), "A stencil's name, or rows")),
                "Characters to add to the font, or to replace in it",
            ),
        ],
    )
}

/// What is placed.
fn contents(behaviours: &TableType) -> TableType {
    let sky_camera = TableType::new("sky_camera", [key("at", vector(), "Where it is").required().example("[0, 0, 0]")]);
    let others = [
        (geometry::curve(), "[Paths](building.md#curves) for the camera, lifts, trains and patrols"),
        (lights::light(), "Point and spot lights"),
        (lights::sun(), "Directional lights"),
        (art::sprite(), "Pixel art, text and pictures"),
        (art::flame(), "Flames"),
        (art::storm(), "Clouds that gather and strike"),
        (art::smoke(), "Emitters of smoke"),
        (rigid::JOINT.clone(), "[Joints](physics.md#joints) between rigid bodies"),
        (sky_camera, "Where the 3D skybox is seen from. Only the first counts"),
        (game::entity(behaviours), "Things that mean something only to a game"),
    ];
    let keys =
        objects::all().into_iter().chain(others).map(|(table, help)| key(&table.name.clone(), tables(table), help));
    TableType::new("contents", keys)
}

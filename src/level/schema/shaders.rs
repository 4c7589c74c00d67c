//! `[shaders]`, how a shader declares a key, and how a material then has those keys.

use std::sync::LazyLock;

use super::materials::material;
use super::types::{Interval, Key, TableType, Type, choice, either, key, map};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ShaderKeyType {
    Number,
    Integer,
    Boolean,
    Color,
    Vector,
    Texture,
}

pub(crate) const SHADER_KEY_TYPES: [(&str, ShaderKeyType); 6] = [
    ("number", ShaderKeyType::Number),
    ("integer", ShaderKeyType::Integer),
    ("boolean", ShaderKeyType::Boolean),
    ("color", ShaderKeyType::Color),
    ("vector", ShaderKeyType::Vector),
    ("texture", ShaderKeyType::Texture),
];

pub(crate) static SHADER_KEY: LazyLock<Type> = LazyLock::new(|| {
    let keys = [
        key("type", choice(&SHADER_KEY_TYPES), "What it takes"),
        key("default", Type::Any, "What the shader gets if a material leaves it out"),
        key("help", Type::Text, "What it means, for the editor and the schema"),
        key("min", Interval::ANY, "The least that a number may be"),
        key("max", Interval::ANY, "The most"),
    ];
    TableType::new("shader key", keys).into()
});

/// What every material has, with a shader or without.
pub(crate) static MATERIAL: LazyLock<TableType> = LazyLock::new(material);

pub(super) fn shaders() -> Key {
    let example = "'fn shade(point: Point, keys: Keys, base: Surface) -> Surface { return base; }'";
    let in_place = TableType::new("shader", [key("source", Type::Text, "Its WGSL").required().example(example)]);
    let entry = key("NAME", either([Type::Text, in_place.into()]), "A `.wgsl` file, or a table with its `source`");
    key("shaders", map("shaders", entry.example(r#""water.wgsl""#)), "[WGSL functions](shaders.md) that make surfaces")
}

/// The top of a `level` whose materials also have the keys of the one of `shaders` that they name.
#[cfg(feature = "cli")]
pub(crate) fn with_shaders(level: TableType, shaders: Vec<TableType>) -> TableType {
    if shaders.is_empty() {
        return level;
    }
    level.replacing(&material().with_variants("shader", shaders))
}

//! The keys of a TOML level: each one's name, type, default and help, written once.
//!
//! The loader, the trigger reader and the console-map converter read values through it, with [`keys`](super::keys).
//! The editor's panel, the JSON Schema and the manual's tables are made from it. `docs/formats.md` says how to add a key.

mod art;
mod cloth;
mod entities;
mod environment;
mod fluid;
pub(crate) mod game;
mod geometry;
mod json;
mod lights;
mod materials;
mod objects;
mod placement;
pub(crate) mod rigid;
mod shaders;
mod sheet;
#[cfg(test)]
mod tests;
mod top;
mod types;

pub(crate) use art::{
    ART_KINDS, FACINGS, FLIPS, MOST_STATES, ONLY_IN_WORLD, PICTURE_FRAME_TIME, SPRITE_SOURCES, TRANSPARENCIES,
    Transparency,
};
pub(crate) use cloth::PIN_PLACES;
pub(crate) use entities::ENTITY;
pub(crate) use environment::{LIGHTINGS, RAMPS, SKY_FACES, UPS};
pub(crate) use geometry::{BUILT_KINDS, SPLINES};
pub(crate) use json::to_json_schema;
pub(crate) use materials::{FILTERS, MAPS, WRAPS};
pub(crate) use objects::{BuiltInView, OBJECT_KINDS, VIEWS};
pub(crate) use placement::{AXES, NAME_SHARERS};
#[cfg(feature = "cli")]
pub(crate) use shaders::with_shaders;
pub(crate) use shaders::{MATERIAL, SHADER_KEY, SHADER_KEY_TYPES, ShaderKeyType};
pub(crate) use top::{FORMAT, LEVEL, level};
pub(crate) use types::{Fallback, Interval, Key, LARGEST, TableType, Type, either, key, list, vector};

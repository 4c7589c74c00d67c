//! Reads files as [levels](crate::Level), and converts between levels and console maps.
//!
//! | To | Use |
//! |---|---|
//! | Read a level, a model or a picture | [`load()`], or [`load_embedded`] for files that the program carries |
//! | Read a TOML level from memory | [`parse_level`], or a [`Loader`] for one version after another |
//! | Read a WGSL shader for a material | [`parse_shader`] |
//! | Reload when something changes | [`Loaded::files`] and [`LoadError::files`] |
//! | Keep a bake for the next run | [`write_lightmap`] and [`load_lightmap`] |
//! | Add a format of your own | [`Format`] and [`register`] |
//! | Write a console map, or the level for one | [`convert()`] and [`revise_map`] |
//!
//! A damaged file gives a [`LoadError`] with its path, the place and the cause. What can be worked around, such as a
//! missing texture, is a [warning](Loaded::warnings).

#[cfg(feature = "formats")]
mod archive;
mod console;
mod convert;
#[cfg(feature = "formats")]
mod fbx;
mod gltf;
mod io;
mod kind;
mod lightmap;
mod load;
mod loader;
mod mesh;
mod model;
mod obj;
mod ply;
mod quake;
mod registry;
mod shader;
mod stl;
#[cfg(feature = "formats")]
mod three_mf;
mod toml;
pub(crate) mod toml_writer;
#[cfg(feature = "formats")]
mod vox;

pub use self::convert::{Converted, convert, revise_map};
pub use self::io::error::LoadError;
pub use self::lightmap::{load_lightmap, write_lightmap};
pub use self::load::{Loaded, load, load_embedded, load_hdr_picture, load_picture, parse_level};
pub use self::loader::Loader;
pub use self::registry::{Format, LoadContext, register};
pub use self::shader::parse_shader;

#[cfg(feature = "cli")]
pub(crate) use self::io::file_system::{has_file, mount, name_within};
#[cfg(feature = "cli")]
pub(crate) use self::kind::{is_named_as_model, without_gz};
#[cfg(feature = "cli")]
pub(crate) use self::lightmap::{Fingerprint, Unusable, read_lightmap};
pub(crate) use self::load::read_text;
#[cfg(any(feature = "cli", test))]
#[cfg(feature = "cli")]
pub(crate) use self::{io::path::simplified, load::check_file};

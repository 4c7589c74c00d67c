//! Models: the files that a level can place. None of them places others, so nothing can come to hold itself.

use std::path::Path;

use super::io::error::LoadError;
use super::io::files::Files;
use super::io::text::decode;
use super::kind::Kind;
use super::registry::LoadContext;
use super::{gltf, obj, ply, quake, stl};
use crate::level::Level;

pub(super) fn read_file(path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    let bytes = files.read(path)?;
    read(Kind::of(&bytes, path)?, bytes, path, files)
}

/// It takes the `bytes`, so that a format can free them before it builds its meshes.
pub(super) fn read(kind: Kind, bytes: Vec<u8>, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    match kind {
        Kind::BrushMap => quake::read(&decode(&bytes), path, files, None),
        Kind::Obj => obj::read(bytes, path, files),
        Kind::Gltf => gltf::read(&bytes, path, files),
        Kind::Stl => stl::read(bytes, path, files),
        Kind::Ply => ply::read(bytes, path, files),
        Kind::Registered(format) => format.load(&bytes, &mut LoadContext::new(path, files)),
        Kind::Level | Kind::ConsoleMap | Kind::Picture => {
            Err(LoadError::new(path, "this is not a model: those are OBJ, glTF, GLB, STL, PLY or Quake .map"))
        }
    }
}

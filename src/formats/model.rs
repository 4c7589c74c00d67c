//! Models: the files that a level can place. None of them places others, so nothing can come to hold itself.

use std::path::Path;

use super::io::error::LoadError;
use super::io::files::Files;
use super::io::text::decode;
use super::kind::{Kind, MODELS};
use super::registry::LoadContext;
#[cfg(feature = "formats")]
use super::{archive, fbx, io::zip, three_mf, vox};
use super::{gltf, obj, ply, quake, stl};
use crate::level::Level;

/// People share an archive of an archive. A deeper one may hold itself.
#[cfg(feature = "formats")]
const DEEPEST_ARCHIVE: u32 = 3;

pub(super) fn read_file(path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    if let Some(outcome) = read_from_archive(path, files) {
        return outcome;
    }
    let (kind, bytes) = Kind::of(files.read(path)?, path)?;
    read(kind, bytes, path, files)
}

/// It takes the `bytes`, so that a format can free them before it builds its meshes.
pub(super) fn read(kind: Kind, bytes: Vec<u8>, path: &Path, files: &mut Files) -> Result<Level, LoadError> {
    match kind {
        Kind::BrushMap => quake::read(&decode(&bytes), path, files, None),
        Kind::Obj => obj::read(bytes, path, files),
        Kind::Gltf => gltf::read(&bytes, path, files),
        Kind::Stl => stl::read(bytes, path, files),
        Kind::Ply => ply::read(bytes, path, files),
        #[cfg(feature = "formats")]
        Kind::Fbx => fbx::read(&bytes, path, files),
        #[cfg(feature = "formats")]
        Kind::Vox => vox::read(&bytes).map_err(|cause| LoadError::new(path, cause)),
        #[cfg(feature = "formats")]
        Kind::Zip => read_archive(bytes, path, None, files),
        #[cfg(not(feature = "formats"))]
        Kind::Fbx | Kind::Vox | Kind::Zip => {
            Err(LoadError::new(path, super::io::error::left_out_of_build("this file")))
        }
        Kind::Registered(format) => format.load(&bytes, &mut LoadContext::new(path, files)),
        Kind::Level | Kind::ConsoleMap | Kind::Picture => {
            Err(LoadError::new(path, format_args!("this is not a model: those are {MODELS}, or a Quake .map")))
        }
    }
}

/// Reads the model at a path that leads into an archive, such as `parts.zip/lid.stl`, if this is one.
pub(super) fn read_from_archive(path: &Path, files: &mut Files) -> Option<Result<Level, LoadError>> {
    #[cfg(feature = "formats")]
    if let Some(outer) = archive::that_holds(path, &files.folders.system) {
        return Some(files.read(outer).and_then(|bytes| read_archive(bytes, outer, Some(path), files)));
    }
    let _ = (path, files);
    None
}

#[cfg(feature = "formats")]
fn read_archive(bytes: Vec<u8>, path: &Path, wanted: Option<&Path>, files: &mut Files) -> Result<Level, LoadError> {
    if files.archive_depth == DEEPEST_ARCHIVE {
        return Err(LoadError::new(path, format_args!("archives are nested over the limit of {DEEPEST_ARCHIVE} deep")));
    }
    let mounted = zip::open(bytes, path)?;
    if wanted.is_none() && three_mf::is_package(&mounted) {
        return files.within(mounted, |files| three_mf::read(path, files));
    }
    let inner = wanted.map_or_else(|| archive::best_model(&mounted, files), |wanted| Ok(wanted.to_owned()))?;
    files.within(mounted, |files| read_file(&inner, files))
}

//! Lightmap files. Numbers are little-endian.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 18 | `glyphray lightmap` and a line feed |
//! | 4 | The version |
//! | 8 | The XXH3 of all that follows |
//! | 16 | The fingerprint of the scene that was baked |
//! | The rest | The lightmap, deflated |

mod fingerprint;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use xxhash_rust::xxh3::xxh3_64;

use super::io::error::LoadError;
use super::io::file_system::FileSystem;
use super::io::files::Files;
use crate::scene::{Lightmap, Scene};

pub(super) const SIGNATURE: &[u8] = b"glyphray lightmap\n";
const VERSION: u32 = 1;
/// Once inflated. No lightmap is larger.
const MOST_BYTES: u64 = 256 << 20;

/// Stands for all that a bake of a scene goes by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fingerprint(pub u128);

impl Fingerprint {
    pub fn of(scene: &Scene) -> Self {
        Self(fingerprint::of(scene))
    }
}

/// Why a file gives no lightmap.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Unusable {
    #[error("there is no such file")]
    Missing,
    #[error("the level has changed since it was baked")]
    Stale,
    #[error("it is damaged")]
    Damaged,
    #[error("it is of version {0}, and this glyphray reads only version {VERSION}: upgrade to use it")]
    Newer(u32),
    #[error("it is not a lightmap")]
    Foreign,
    #[error("{0}")]
    Unreadable(String),
}

/// Writes a lightmap, with a fingerprint of the `scene` that it was [baked](crate::Renderer::bake) from.
///
/// ```no_run
/// use glyphray::formats::{load_lightmap, write_lightmap};
/// use glyphray::{AtomicFile, Renderer};
///
/// let mut level = glyphray::load("crypt.toml")?.level;
/// let scene = level.scene_to_bake();
/// level.environment.lightmap = load_lightmap("crypt.lightmap", &scene)?;
/// if level.environment.lightmap.is_none() {
///     let lightmap = Renderer::new()?.bake(&scene, |_| ())?;
///     let mut file = AtomicFile::create("crypt.lightmap")?;
///     write_lightmap(&mut file, &lightmap, &scene)?;
///     file.commit()?;
///     level.environment.lightmap = Some(lightmap);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_lightmap(writer: impl Write, lightmap: &Lightmap, scene: &Scene) -> io::Result<()> {
    encode(writer, &lightmap.to_bytes(), Fingerprint::of(scene))
}

/// Reads what [`write_lightmap`] wrote. It gives None if the `scene` has to be baked again: the file is missing, damaged or
/// of another scene. A file of a newer version or of another kind is an error, since it should not be replaced.
pub fn load_lightmap(path: impl AsRef<Path>, scene: &Scene) -> Result<Option<Lightmap>, LoadError> {
    match read(path.as_ref(), FileSystem::default(), Fingerprint::of(scene)) {
        Ok(lightmap) => Ok(Some(lightmap)),
        Err(Unusable::Missing | Unusable::Stale | Unusable::Damaged) => Ok(None),
        Err(cause) => Err(LoadError::new(path.as_ref(), cause)),
    }
}

/// The file is in the pack that is being played, if there is one, unless it `is_users`.
#[cfg(feature = "cli")]
pub(crate) fn read_lightmap(path: &Path, is_users: bool, wanted: Fingerprint) -> Result<Lightmap, Unusable> {
    read(path, if is_users { FileSystem::Disk } else { FileSystem::default() }, wanted)
}

fn read(path: &Path, system: FileSystem, wanted: Fingerprint) -> Result<Lightmap, Unusable> {
    let mut files = Files::default();
    files.folders.system = system;
    match files.read(path) {
        Ok(bytes) => Lightmap::from_bytes(&decode(&bytes, wanted)?).ok_or(Unusable::Damaged),
        Err(_) if !files.folders.system.exists(path) => Err(Unusable::Missing),
        Err(_) if path.metadata().is_ok_and(|about| about.is_file() && about.len() == 0) => Err(Unusable::Damaged),
        Err(error) => Err(Unusable::Unreadable(error.reason().to_owned())),
    }
}

fn encode(mut writer: impl Write, body: &[u8], fingerprint: Fingerprint) -> io::Result<()> {
    let mut deflater = DeflateEncoder::new(fingerprint.0.to_le_bytes().to_vec(), Compression::new(4));
    deflater.write_all(body)?;
    let rest = deflater.finish()?;
    [SIGNATURE, &VERSION.to_le_bytes(), &xxh3_64(&rest).to_le_bytes(), &rest]
        .iter()
        .try_for_each(|part| writer.write_all(part))
}

fn decode(bytes: &[u8], wanted: Fingerprint) -> Result<Vec<u8>, Unusable> {
    let unsigned = if SIGNATURE.starts_with(bytes) { Unusable::Damaged } else { Unusable::Foreign };
    let (version, rest) =
        bytes.strip_prefix(SIGNATURE).ok_or(unsigned)?.split_first_chunk().ok_or(Unusable::Damaged)?;
    match u32::from_le_bytes(*version) {
        VERSION => {}
        0 => return Err(Unusable::Damaged),
        newer => return Err(Unusable::Newer(newer)),
    }
    let whole = rest.split_first_chunk().filter(|(checksum, rest)| u64::from_le_bytes(**checksum) == xxh3_64(rest));
    let (fingerprint, deflated) = whole.and_then(|(_, rest)| rest.split_first_chunk()).ok_or(Unusable::Damaged)?;
    if u128::from_le_bytes(*fingerprint) != wanted.0 {
        return Err(Unusable::Stale);
    }
    let mut body = Vec::new();
    match DeflateDecoder::new(deflated).take(MOST_BYTES).read_to_end(&mut body) {
        Ok(length) if (length as u64) < MOST_BYTES => Ok(body),
        _ => Err(Unusable::Damaged),
    }
}

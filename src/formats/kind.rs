//! Which format a file is in: by its content where that is plain, and else by its extension.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::io::error::LoadError;
use super::io::folders::extension;
use super::io::source::{is_space, parse_number, words};
use super::io::text::decode;
use super::io::{gzip, picture};
use super::registry::{self, Format};
use super::stl;

/// How much of a text file is looked at.
const HEAD: usize = 1 << 16;

pub(super) const MODELS: &str = "glTF, GLB, FBX, OBJ, STL, PLY, 3MF or MagicaVoxel";

pub(super) enum Kind {
    Level,
    ConsoleMap,
    BrushMap,
    Obj,
    Gltf,
    Stl,
    Ply,
    Fbx,
    Vox,
    /// A 3MF file is one too.
    Zip,
    Picture,
    Registered(Arc<dyn Format>),
}

/// Those of the built-in models, from the one that keeps most of a model to the one that keeps least. A level may place any of them.
const MODEL_EXTENSIONS: [(&str, Kind); 10] = [
    ("glb", Kind::Gltf),
    ("gltf", Kind::Gltf),
    ("fbx", Kind::Fbx),
    ("3mf", Kind::Zip),
    ("obj", Kind::Obj),
    ("ply", Kind::Ply),
    ("vox", Kind::Vox),
    ("stl", Kind::Stl),
    ("map", Kind::BrushMap),
    ("zip", Kind::Zip),
];

/// The name that a file has once gzip has unpacked it.
pub(crate) fn without_gz(path: &Path) -> Cow<'_, Path> {
    if extension(path) == "gz" { path.with_extension("").into() } else { path.into() }
}

/// If a file's name says that it is a model, a rank by which the richer formats come first.
#[cfg(feature = "formats")]
pub(super) fn model_rank(path: &Path) -> Option<usize> {
    let path = without_gz(path);
    let built_in = || MODEL_EXTENSIONS.iter().position(|(known, _)| *known == extension(&path));
    registry::by_extension(&path).map(|_| 0).or_else(built_in)
}

/// Whether a file's name says that a level can place it.
#[cfg(feature = "cli")]
pub(crate) fn is_named_as_model(path: &Path) -> bool {
    model_rank(path).is_some()
}

/// Files that people try and that we do not read, by their signatures, each with advice.
const UNSUPPORTED: &[(&[&[u8]], &str)] = &[
    (&[b"version https://git-lfs"], "this is a Git LFS pointer, not the file itself: run `git lfs pull`"),
    (
        &[b"<!DOCTYPE html", b"<!doctype html", b"<html"],
        "this is a web page, not the file that it shows: download the raw file",
    ),
    (&[b"BLENDER"], "this is a Blender project: export it as GLB"),
    (&[b"<?xml", b"<svg", b"<COLLADA"], "this is XML, such as COLLADA or SVG, which glyphray does not read"),
    (&[b"PXR-USDC", b"#usda"], "this is USD, which glyphray does not read: export it as GLB"),
    (&[b"DRACO"], "this is a bare Draco mesh, which glyphray reads only inside glTF: decode it to PLY or OBJ"),
    (&[b"ISO-10303-21"], "this is STEP or IFC, which glyphray does not read: export it as GLB or STL"),
    (&[b"OFF\n", b"OFF\r", b"COFF\n", b"COFF\r"], "this is OFF, which glyphray does not read: export it as PLY"),
    (&[b"#VRML"], "this is VRML, which glyphray does not read: export it as GLB"),
    (
        &[b"LASF", b"ASTM-E57", b"# .PCD"],
        "this is a LAS, E57 or PCD scan, which glyphray does not read: export it as PLY",
    ),
    (&[b"IDPO", b"IDP2", b"IDP3", b"IDST", b"INTERQUAKEMODEL"], "this is a Quake-family model: export it as GLB"),
    (&[b"WAD2", b"WAD3", b"IWAD", b"PWAD"], "this is a WAD archive, which glyphray does not read: unpack it"),
    (&[b"\xabKTX 11", b"DDS "], "this is a KTX 1 or DDS texture, which glyphray does not read: convert it to PNG"),
    (
        &[b"#?RADIANCE", b"#?RGBE"],
        "this is an HDR picture, which is for a sky: give it to --hdri, or as a sky's `file`",
    ),
    (&[b"v/1\x01"], "this is an EXR picture, which glyphray does not read"),
    (&[b"II*\0", b"MM\0*", b"8BPS"], "this is a TIFF or Photoshop picture: convert it to PNG"),
    (&[super::lightmap::SIGNATURE], "this is a lightmap: open the level that it is beside"),
    (&[b"%PDF-"], "this is a PDF document, which glyphray does not read"),
    (&[b"7z\xbc\xaf", b"Rar!"], "this is a 7-Zip or RAR archive: unpack it"),
    (
        &[b"BZh9", gzip::SIGNATURE, b"\x28\xb5\x2f\xfd", b"\xfd7zXZ"],
        "this is compressed: unpack it, perhaps into `glyphray -`",
    ),
    (
        &[b"IBSP", b"VBSP", b"RBSP", b"BSP2", b"\x1d\0\0\0", b"\x1e\0\0\0"],
        "this is a compiled Quake or Source map, and not a console map or a .map, which are text",
    ),
];

impl Kind {
    /// With the bytes to read: those that were given, or what gzip makes of them.
    pub fn of(bytes: Vec<u8>, path: &Path) -> Result<(Self, Vec<u8>), LoadError> {
        let is_claimed = registry::by_content(&bytes).or_else(|| registry::by_extension(path)).is_some();
        if is_claimed || !bytes.starts_with(gzip::SIGNATURE) {
            return Ok((Self::of_unpacked(&bytes, path, path)?, bytes));
        }
        let bytes = gzip::unpack(&bytes).map_err(|cause| LoadError::new(path, cause))?;
        Ok((Self::of_unpacked(&bytes, path, &without_gz(path))?, bytes))
    }

    /// The extension is that of `name`.
    fn of_unpacked(bytes: &[u8], path: &Path, name: &Path) -> Result<Self, LoadError> {
        if let Some(format) = registry::by_content(bytes).or_else(|| registry::by_extension(name)) {
            return Ok(Self::Registered(format));
        }
        if bytes.get(257..262) == Some(b"ustar") {
            return Err(LoadError::new(path, "this is a tar archive: unpack it"));
        }
        if stl::has_binary_length(bytes) {
            return Ok(Self::Stl);
        }
        if bytes.starts_with(b"PK\x03\x04") && bytes.get(30..).is_some_and(|name| name.starts_with(b".glyphray-pack")) {
            return Err(LoadError::new(
                path,
                "this is a pack, or the start of one: give `glyphray` the name of a whole one",
            ));
        }
        let starts_with =
            |signature: &&[u8]| bytes.trim_ascii_start().starts_with(signature) || bytes.starts_with(signature);
        if let Some((_, cause)) = UNSUPPORTED.iter().find(|(signatures, _)| signatures.iter().any(starts_with)) {
            return Err(LoadError::new(path, cause));
        }
        if matches!(bytes, [1..=b'~', 0, 1..=b'~', 0, 1..=b'~', 0, ..] | [0, 1..=b'~', 0, 1..=b'~', 0, 1..=b'~', ..])
            && extension(name) != "stl"
        {
            return Err(LoadError::new(path, "this is UTF-16 with no byte-order mark: save it with one, or as UTF-8"));
        }
        let by_text = || Self::of_text(&decode(&bytes[..bytes.len().min(HEAD)]));
        let kind = Self::by_signature(bytes).or_else(by_text).or(Self::named(name));
        kind.or(stl::starts_as_binary(bytes).then_some(Self::Stl)).ok_or_else(|| LoadError::new(path, unknown_kind()))
    }

    fn by_signature(bytes: &[u8]) -> Option<Self> {
        let signatures: [(&[u8], _); 5] = [
            (b"glTF", Self::Gltf),
            (b"Kaydara FBX", Self::Fbx),
            (b"; FBX", Self::Fbx),
            (b"VOX ", Self::Vox),
            (b"PK\x03\x04", Self::Zip),
        ];
        let of_model = signatures.into_iter().find(|(signature, _)| bytes.starts_with(signature));
        of_model.map(|(_, kind)| kind).or(picture::has_signature(bytes).then_some(Self::Picture))
    }

    fn named(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "toml" => Some(Self::Level),
            "bsp" => Some(Self::ConsoleMap),
            other if picture::EXTENSIONS.contains(&other) => Some(Self::Picture),
            other => MODEL_EXTENSIONS.into_iter().find(|(known, _)| *known == other).map(|(_, kind)| kind),
        }
    }

    /// By the first lines that are not comments.
    fn of_text(text: &str) -> Option<Self> {
        let lines = text.lines().map(|line| line.trim_matches(is_space));
        let lines = lines.filter(|line| !line.is_empty() && !line.starts_with(['#', ';']) && !line.starts_with("//"));
        let first = lines.clone().next()?;
        let keyword = words(first).next()?.to_ascii_lowercase();
        let is_record = first.split_once(':').is_some_and(|(number, _)| number.trim().parse::<u8>().is_ok());
        let is_vertex = |line: &str| {
            line.starts_with(['v', 'V'])
                && words(&line[1..]).take(3).filter(|word| parse_number(word).is_some()).count() == 3
        };
        let states_format =
            |line: &str| line.strip_prefix("format").is_some_and(|rest| rest.trim_start().starts_with('='));
        Some(match keyword.as_str() {
            "ply" => Self::Ply,
            _ if (keyword.starts_with("solid") || keyword == "facet")
                && text.to_ascii_lowercase().contains("vertex") =>
            {
                Self::Stl
            }
            // The first key of a JSON object has a colon after it, and that of an entity has its value.
            _ if first.starts_with('{') => match text.split_once('{')?.1.split('"').nth(2)?.trim() {
                "" => Self::BrushMap,
                after if after.starts_with(':') => Self::Gltf,
                _ => return None,
            },
            _ if is_record => Self::ConsoleMap,
            _ if lines.clone().any(states_format) => Self::Level,
            _ if lines.clone().any(is_vertex) => Self::Obj,
            _ => return None,
        })
    }
}

fn unknown_kind() -> String {
    let cause = format!(
        "not a kind of file that glyphray reads: models are {MODELS}; levels are TOML, Quake .map or console .bsp; \
        and pictures are PNG, JPEG, GIF, WebP, BMP or TGA"
    );
    match registry::extensions().join(", .") {
        none if none.is_empty() => cause,
        registered => format!("{cause}; this program also reads .{registered}"),
    }
}

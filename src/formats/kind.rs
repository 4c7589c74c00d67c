//! Which format a file is in: by its content where that is plain, and else by its extension.

use std::path::Path;
use std::sync::Arc;

use super::io::error::LoadError;
use super::io::folders::extension;
use super::io::picture;
use super::io::source::{is_space, parse_number, words};
use super::io::text::decode;
use super::registry::{self, Format};
use super::stl;

/// How much of a text file is looked at.
const HEAD: usize = 1 << 16;

pub(super) enum Kind {
    Level,
    ConsoleMap,
    BrushMap,
    Obj,
    Gltf,
    Stl,
    Ply,
    Picture,
    Registered(Arc<dyn Format>),
}

/// Those of the built-in models. A level may place any of them.
const MODEL_EXTENSIONS: [(&str, Kind); 6] = [
    ("obj", Kind::Obj),
    ("gltf", Kind::Gltf),
    ("glb", Kind::Gltf),
    ("stl", Kind::Stl),
    ("ply", Kind::Ply),
    ("map", Kind::BrushMap),
];

/// Whether a file's name says that a level can place it.
#[cfg(feature = "cli")]
pub(crate) fn is_named_as_model(path: &Path) -> bool {
    registry::by_extension(path).is_some() || MODEL_EXTENSIONS.iter().any(|(known, _)| *known == extension(path))
}

/// Files that people try and that we do not read, by their signatures, each with advice.
const UNSUPPORTED: &[(&[&[u8]], &str)] = &[
    (&[b"version https://git-lfs"], "this is a Git LFS pointer, not the file itself: run `git lfs pull`"),
    (
        &[b"<!DOCTYPE html", b"<!doctype html", b"<html"],
        "this is a web page, not the file that it shows: download the raw file",
    ),
    (&[b"Kaydara FBX", b"; FBX"], "this is FBX, which glyphray does not read: export it as GLB"),
    (&[b"BLENDER"], "this is a Blender project: export it as GLB"),
    (&[b"<?xml", b"<svg", b"<COLLADA"], "this is XML, such as COLLADA or SVG, which glyphray does not read"),
    (&[b"PK\x03\x04"], "this is a ZIP archive, as 3MF and USDZ files are too: unpack it, or export it as GLB or STL"),
    (&[b"VOX "], "this is a MagicaVoxel model, which glyphray does not read: export it as OBJ or PLY"),
    (&[b"PXR-USDC", b"#usda"], "this is USD, which glyphray does not read: export it as GLB"),
    (&[b"DRACO"], "this is a Draco mesh, which glyphray does not read: decode it to PLY or OBJ"),
    (&[b"ISO-10303-21"], "this is STEP or IFC, which glyphray does not read: export it as GLB or STL"),
    (&[b"OFF\n", b"OFF\r", b"COFF\n", b"COFF\r"], "this is OFF, which glyphray does not read: export it as PLY"),
    (&[b"#VRML"], "this is VRML, which glyphray does not read: export it as GLB"),
    (
        &[b"LASF", b"ASTM-E57", b"# .PCD"],
        "this is a LAS, E57 or PCD scan, which glyphray does not read: export it as PLY",
    ),
    (&[b"IDPO", b"IDP2", b"IDP3", b"IDST", b"INTERQUAKEMODEL"], "this is a Quake-family model: export it as GLB"),
    (&[b"WAD2", b"WAD3", b"IWAD", b"PWAD"], "this is a WAD archive, which glyphray does not read: unpack it"),
    (&[b"\xabKTX", b"DDS "], "this is a KTX or DDS texture, which glyphray does not read: convert it to PNG"),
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
        &[b"BZh9", b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ"],
        "this is compressed: unpack it, perhaps into `glyphray -`",
    ),
    (
        &[b"IBSP", b"VBSP", b"RBSP", b"BSP2", b"\x1d\0\0\0", b"\x1e\0\0\0"],
        "this is a compiled Quake or Source map, and not a console map or a .map, which are text",
    ),
];

impl Kind {
    pub fn of(bytes: &[u8], path: &Path) -> Result<Self, LoadError> {
        if let Some(format) = registry::by_content(bytes).or_else(|| registry::by_extension(path)) {
            return Ok(Self::Registered(format));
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
            && extension(path) != "stl"
        {
            return Err(LoadError::new(path, "this is UTF-16 with no byte-order mark: save it with one, or as UTF-8"));
        }
        let by_signature =
            bytes.starts_with(b"glTF").then_some(Self::Gltf).or(picture::has_signature(bytes).then_some(Self::Picture));
        let kind =
            by_signature.or_else(|| Self::of_text(&decode(&bytes[..bytes.len().min(HEAD)]))).or(Self::named(path));
        kind.or(stl::starts_as_binary(bytes).then_some(Self::Stl)).ok_or_else(|| LoadError::new(path, unknown_kind()))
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
    let cause = "not a kind of file that glyphray reads: models are OBJ, glTF, GLB, STL or PLY; levels are TOML, \
        Quake .map or console .bsp; and pictures are PNG, JPEG, GIF, WebP, BMP or TGA";
    match registry::extensions().join(", .") {
        none if none.is_empty() => cause.to_owned(),
        registered => format!("{cause}; this program also reads .{registered}"),
    }
}

//! A glTF file's JSON and buffers.
//!
//! Every index and range is checked where it is used, so that a fault names its place in the file.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf_json::root::Get;
use gltf_json::{Index, Root};

use super::json;
use crate::formats::io::files::Files;
use crate::formats::io::text::decode;
use crate::level::keys::quoted;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// Extensions that a file may require without a warning.
const READ: [&str; 18] = [
    DRACO,
    MESHOPT[0],
    MESHOPT[1],
    "KHR_texture_basisu",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// Parts of a file may share accessors, so a small one can describe any number of triangles, keys or copies. It is
/// allowed the first of these, and the second for each byte of its buffers.
const BUDGET: [usize; 2] = [1 << 24, 8];

pub(super) struct Document<'a> {
    pub path: &'a Path,
    pub root: Root,
    pub text: Cow<'a, str>,
    /// Each buffer's index in `contents`.
    buffers: Vec<usize>,
    /// A buffer that could not be read is a fault only if it is used.
    contents: Vec<Result<Cow<'a, [u8]>, String>>,
    /// What is left of the budget.
    budget: Cell<usize>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], path: &'a Path, files: &mut Files) -> Result<Self, String> {
        let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        // Some programs pad it with zeros, not spaces.
        let (text, mut warnings) = (decode(json), Vec::new());
        let root = json::parse(text.trim_end_matches('\0'), &mut warnings)?;
        for extension in &root.extensions_required {
            #[cfg(not(feature = "formats"))]
            if extension == DRACO || MESHOPT.contains(&extension.as_str()) {
                return Err(crate::formats::io::error::left_out_of_build(extension));
            }
            if !READ.contains(&extension.as_str()) {
                warnings.push(format!(
                    "it requires {}, which glyphray does not read, so it may look wrong",
                    quoted(extension)
                ));
            }
        }
        for warning in &warnings {
            files.warn(format_args!("{}: {warning}", path.display()));
        }
        for uri in root.images.iter().filter_map(|image| image.uri.as_deref()).filter(|uri| !uri.starts_with("data:")) {
            if let Ok(image) = locate_uri(uri, path, files) {
                files.track(&image);
            }
        }
        // Buffers that name the same file share one copy of it.
        let (mut contents, mut slots) = (Vec::new(), HashMap::new());
        let slot_of = |buffer: &gltf_json::Buffer| {
            *slots.entry(buffer.uri.clone()).or_insert_with(|| {
                contents.push(match &buffer.uri {
                    Some(uri) => read_uri(uri, path, files).map(Cow::Owned),
                    None => binary.map(Cow::Borrowed).ok_or("it has no uri, and the file no binary chunk".to_owned()),
                });
                contents.len() - 1
            })
        };
        let buffers = root.buffers.iter().map(slot_of).collect();
        let length: usize = contents.iter().flatten().map(|bytes| bytes.len()).sum();
        let budget = Cell::new(BUDGET[0] + BUDGET[1].saturating_mul(length));
        Ok(Self { path, root, text, buffers, contents, budget })
    }

    /// The bytes of all its buffers.
    #[cfg(feature = "formats")]
    pub fn buffer_length(&self) -> usize {
        self.contents.iter().flatten().map(|bytes| bytes.len()).sum()
    }

    /// Adds bytes that have been decompressed.
    #[cfg(feature = "formats")]
    pub fn add_buffer(&mut self, bytes: Vec<u8>) -> Index<gltf_json::Buffer> {
        let length = bytes.len();
        self.budget.set(self.budget() + length);
        self.buffers.push(self.contents.len());
        self.contents.push(Ok(bytes.into()));
        let (name, uri, extensions, extras) = Default::default();
        self.root.push(gltf_json::Buffer { byte_length: length.into(), name, uri, extensions, extras })
    }

    pub fn buffer(&self, index: Index<gltf_json::Buffer>) -> Result<&[u8], String> {
        self.get("buffers", index)?;
        self.contents[self.buffers[index.value()]].as_deref().map_err(|cause| format!("buffers[{index}]: {cause}"))
    }

    pub fn budget(&self) -> usize {
        self.budget.get()
    }

    /// Asks for room for so many vertices, triangles, deltas, keys or copies, before they are made.
    pub fn spend(&self, count: usize) -> Result<(), String> {
        let left = self.budget().checked_sub(count).ok_or_else(|| {
            format!(
                "the file describes more than {} things for each byte of its buffers, which is the limit",
                BUDGET[1]
            )
        })?;
        self.budget.set(left);
        Ok(())
    }

    /// Warns of a part that is at fault, and that the model can do without.
    pub fn leave_out(&self, files: &mut Files, part: impl Display, cause: impl Display) {
        files.warn(format_args!("{}: {part}: {cause}; it is left out", self.path.display()));
    }

    /// The item of the array `name`.
    pub fn get<T>(&self, name: &str, index: Index<T>) -> Result<&T, String>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("there is no {name}[{index}]"))
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<gltf_json::buffer::View>) -> Result<(&[u8], Option<usize>), String> {
        let view = self.get("bufferViews", index)?;
        let buffer = self.buffer(view.buffer)?;
        let (start, length) = (view.byte_offset.unwrap_or_default().0 as usize, view.byte_length.0 as usize);
        let bytes = buffer.get(start..).and_then(|rest| rest.get(..length));
        let bytes =
            bytes.ok_or_else(|| format!("bufferViews[{index}] runs past the {} bytes of its buffer", buffer.len()))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

/// The JSON chunk, and the binary one if there is one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let word = |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word) as usize);
    let chunk = |at: usize| {
        let content = word(at).and_then(|length| bytes.get(at + 8..)?.get(..length));
        content.ok_or_else(|| {
            format!("the file is cut short: it ends at byte {}, inside the chunk at byte {at}", bytes.len())
        })
    };
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(format!("this is GLB version {version}, and glyphray reads version 2"));
    }
    let json = chunk(12)?;
    let next = 20 + json.len();
    let has_binary = bytes.get(next + 4..next + 8) == Some(b"BIN\0");
    Ok((json, has_binary.then(|| chunk(next)).transpose()?))
}

/// The bytes of a data URI, or of a file beside `referrer`.
pub(super) fn read_uri(uri: &str, referrer: &Path, files: &mut Files) -> Result<Vec<u8>, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").ok_or("its data URI is not base64")?;
        let lenient = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(encoded);
        return decoded.map_err(|error| format!("its data URI is damaged: {error}"));
    }
    let path = locate_uri(uri, referrer, files)?;
    files.read(&path).map_err(|error| error.headline())
}

fn locate_uri(uri: &str, referrer: &Path, files: &mut Files) -> Result<PathBuf, String> {
    if uri.contains("://") && !uri.starts_with("file:") {
        return Err(format!("{} is not a local file", quoted(uri)));
    }
    let name = percent_encoding::percent_decode_str(uri.trim_start_matches("file://")).decode_utf8_lossy();
    let [decoded, verbatim] = [&name, uri].map(|name| files.folders.locate(referrer, name));
    let exists = |path| files.folders.system.exists(path);
    Ok(if !exists(&decoded) && exists(&verbatim) { verbatim } else { decoded })
}

//! The ZIP file. It is read into memory, and nothing of it is ever written out.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use zip::read::Config;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipReadOptions, ZipWriter};

use crate::formats::LoadError;
use crate::level::keys::quoted;

/// The level that a game starts in.
pub const FIRST_LEVEL: &str = "game.toml";
const EXTENSION: &str = "glyphray";
pub const MOST_FILES: usize = 20_000;
pub const MOST_BYTES: u64 = 512 << 20;
const LONGEST_NAME: usize = 1024;

const VERSION: u64 = 1;
/// It is hidden, so no file of a game has its name.
const MANIFEST: &str = ".glyphray-pack";
const LONGEST_MANIFEST: u64 = 4096;
/// The archive's comment. A pack ends in it, whatever it is called and whatever it is appended to.
const MARK: &str = "\0glyphray pack\0";

/// Each file by its name, which has `/` between its parts.
pub type Contents = BTreeMap<String, Vec<u8>>;

#[derive(Deserialize)]
struct Manifest {
    glyphray_pack: u64,
}

/// Whether a file is named as a pack, or ends as one.
pub fn is_pack(path: &Path) -> bool {
    let ends_in_mark = || {
        let (mut file, mut end) = (File::open(path)?, [0; MARK.len()]);
        file.seek(SeekFrom::End(-(MARK.len() as i64)))?;
        file.read_exact(&mut end).map(|()| end == MARK.as_bytes())
    };
    let is_named = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION));
    path.is_file() && (is_named || ends_in_mark().unwrap_or(false))
}

/// Mounts a pack, so that no file outside it is loaded from now on. Gives the path of its first level.
pub fn open(path: &Path) -> Result<PathBuf, LoadError> {
    // A save names its level, and may be loaded from another folder.
    let root = path.canonicalize().map_err(|error| LoadError::new(path, error.to_string()))?;
    crate::formats::mount(root.clone(), contents_of(path)?);
    crate::app::sources::add([path]);
    Ok(root.join(FIRST_LEVEL))
}

pub fn contents_of(path: &Path) -> Result<Contents, LoadError> {
    let file = File::open(path).map_err(|error| error.to_string());
    file.and_then(|file| read(BufReader::new(file))).map_err(|cause| LoadError::new(path, cause))
}

/// Why a pack cannot hold a file of this name.
pub fn fault_in_name(name: &str) -> Option<&'static str> {
    if name.len() > LONGEST_NAME {
        Some("is over the limit of 1,024 bytes")
    } else if name.contains('\\') {
        Some("has a backslash")
    } else if name.contains(char::is_control) {
        Some("has a control character")
    } else if name.starts_with('/') || matches!(name.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':', ..]) {
        Some("is an absolute path")
    } else if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
        Some("has `..`, `.` or an empty part")
    } else {
        None
    }
}

/// Appends a pack to a `program`, which may be empty. The same files always give the same bytes.
pub fn write(contents: &Contents, program: Vec<u8>) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default().last_modified_time(DateTime::DEFAULT).system(System::Unix);
    let mut file = Cursor::new(program);
    file.seek(SeekFrom::End(0))?;
    let mut zip = ZipWriter::new(file);
    zip.set_comment(MARK)?;
    zip.start_file(MANIFEST, options)?;
    writeln!(zip, "{{\"glyphray_pack\": {VERSION}}}")?;
    for (name, bytes) in contents {
        zip.start_file(name, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn damaged(error: impl Into<ZipError>) -> String {
    format!("the pack is damaged or cut short: {}", error.into())
}

pub fn read(file: impl Read + Seek) -> Result<Contents, String> {
    Some(read_any(file)?)
        .filter(|contents| contents.contains_key(FIRST_LEVEL))
        .ok_or(format!("the pack has no {FIRST_LEVEL}"))
}

/// A host's pack may start in any level. All that the directory alone can show is checked before anything is inflated.
pub fn read_any(mut file: impl Read + Seek) -> Result<Contents, String> {
    // Unlike `ZipArchive`, this gives the count before it reads the directory, and shows every duplicate.
    let mut zip = ZipIterable::try_new(&mut file, Config::default()).map_err(damaged)?;
    if zip.len() > MOST_FILES + 1 {
        return Err("the pack is over the limit of 20,000 files".to_owned());
    }
    let (mut entries, mut first_fault, mut size) = (BTreeMap::new(), None, 0_u64);
    for entry in zip.files().map_err(damaged)? {
        let entry = entry.map_err(damaged)?;
        let name = entry.name().map_err(damaged)?.into_owned();
        let fault = fault_in_name(name.strip_suffix('/').unwrap_or(&name))
            .or(entries.contains_key(&name).then_some("is there twice"))
            .or(entry.is_symlink().then_some("is that of a link"));
        if let Some(fault) = fault {
            first_fault.get_or_insert_with(|| format!("the name {} in the pack {fault}", quoted(&name)));
        } else if !name.ends_with('/') {
            // Many entries could share one long stream that inflates to nothing.
            let longest_stream = entry.size().saturating_mul(2).saturating_add(1024);
            if entry.compressed_size() > longest_stream {
                return Err(format!("the pack is damaged: {} has the wrong size", quoted(&name)));
            }
            size = size.saturating_add(if name == MANIFEST { 0 } else { entry.size() });
            entries.insert(name, entry);
        }
    }

    let mut inflate = |name: &str, entry: zip::read::ZipFileEntry<'_>| {
        let (size, mut bytes) = (entry.size(), Vec::new());
        let reader = entry.with_reader(&mut file, ZipReadOptions::new()).map_err(damaged)?;
        match reader.take(size + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 == size => Ok(bytes),
            Ok(_) => Err(format!("the pack is damaged: {} has the wrong size", quoted(name))),
            Err(error) => Err(format!("the pack is damaged: {}: {error}", quoted(name))),
        }
    };
    // A later version may have other limits, so it is the first thing to say.
    let manifest = entries.remove(MANIFEST).filter(|entry| entry.size() <= LONGEST_MANIFEST);
    let manifest = manifest.ok_or("this is a ZIP archive, but not a pack: unpack it, and use `glyphray pack`")?;
    check_version(&inflate(MANIFEST, manifest)?)?;
    if let Some(fault) = first_fault {
        return Err(fault);
    }
    if size > MOST_BYTES {
        return Err("the pack's files are over the limit of 512 MiB".to_owned());
    }
    entries.into_iter().map(|(name, entry)| inflate(&name, entry).map(|bytes| (name, bytes))).collect()
}

fn check_version(manifest: &[u8]) -> Result<(), String> {
    match serde_json::from_slice::<Manifest>(manifest).map(|manifest| manifest.glyphray_pack) {
        Ok(VERSION) => Ok(()),
        Ok(later @ VERSION..) => {
            Err(format!("the pack is of version {later}, and this glyphray reads version {VERSION}: get a newer one"))
        }
        _ => Err(format!("the pack is damaged: {MANIFEST} gives no version")),
    }
}

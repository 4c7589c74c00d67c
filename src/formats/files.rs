//! All that loaders ask of the file system, with a record of it.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::printable;
use super::{LoadError, Loaded, picture};
use crate::level::Level;
use crate::scene::Picture;

const LARGEST_FILE: u64 = 2 << 30;
/// All the pictures of one level or model, decoded.
const MOST_PICTURE_BYTES: u64 = 4 << 30;
/// A model whose textures are gone would fill the screen with warnings. The rest are counted.
const MOST_WARNINGS: usize = 3;

/// What has been made of files, which a [`Loader`](super::Loader) carries from one load to the next.
#[derive(Default)]
pub(super) struct Kept {
    /// Each with how steeply its dark pixels were made clear.
    pictures: HashMap<(PathBuf, Option<u8>), Result<Picture, LoadError>>,
    /// Lit or unlit, each with the animations that play unless one is named.
    pub models: HashMap<(PathBuf, bool), (Level, Vec<usize>)>,
}

#[derive(Default)]
pub(super) struct Files {
    pub kept: Kept,
    embedded: HashMap<PathBuf, Vec<u8>>,
    touched: Vec<PathBuf>,
    warnings: Vec<String>,
    warned: HashSet<String>,
    picture_bytes: u64,
}

impl Files {
    pub fn holding(embedded: &[(&str, &[u8])]) -> Self {
        Self {
            embedded: embedded.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect(),
            ..Self::default()
        }
    }

    pub fn keeping(kept: Kept) -> Self {
        Self { kept, ..Self::default() }
    }

    pub fn load(&mut self, reader: impl FnOnce(&mut Self) -> Result<Level, LoadError>) -> Result<Loaded, LoadError> {
        let level = reader(self);
        self.touched.sort_unstable();
        self.touched.dedup();
        match level {
            Ok(level) => Ok(Loaded { level, warnings: self.take_warnings(), files: std::mem::take(&mut self.touched) }),
            Err(error) => Err(error.with_files(std::mem::take(&mut self.touched))),
        }
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        let unsaid = std::mem::take(&mut self.warned).len().saturating_sub(MOST_WARNINGS);
        self.warnings.drain(..).chain((unsaid > 0).then(|| format!("and {unsaid} more"))).collect()
    }

    pub fn warn(&mut self, warning: impl Display) {
        let warning = printable(warning);
        if self.warned.insert(warning.clone()) && self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Refuses all but ordinary files: a device or a pipe might never end.
    pub fn check(&mut self, path: &Path) -> Result<(), LoadError> {
        if self.embedded.contains_key(path) {
            return Ok(());
        }
        self.touched.push(path.to_owned());
        match fs::metadata(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                Err(LoadError::new(path, "there is no such file"))
            }
            Err(error) => Err(LoadError::new(path, error)),
            Ok(about) if about.is_dir() => Err(LoadError::new(path, "this is a folder, not a file")),
            Ok(about) if !about.is_file() => Err(LoadError::new(path, "this is not an ordinary file")),
            Ok(about) if about.len() == 0 => Err(LoadError::new(path, "the file is empty")),
            Ok(about) if about.len() > LARGEST_FILE => Err(LoadError::new(path, "the file is over the limit of 2 GiB")),
            Ok(_) => Ok(()),
        }
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, LoadError> {
        self.check(path)?;
        self.embedded.get(path).cloned().map_or_else(|| fs::read(path).map_err(|error| LoadError::new(path, error)), Ok)
    }

    pub fn read_text(&mut self, path: &Path) -> Result<String, LoadError> {
        self.read(path).map(decode)
    }

    pub fn decode_picture(&mut self, bytes: &[u8]) -> Result<Picture, String> {
        if self.picture_bytes > MOST_PICTURE_BYTES {
            return Err("the pictures before it come to the limit of 4 GiB".to_owned());
        }
        picture::decode(bytes).inspect(|picture| self.picture_bytes += size_of_val(picture.pixels()) as u64)
    }

    pub fn read_picture(&mut self, path: &Path) -> Result<Picture, LoadError> {
        self.read_keyed_picture(path, None)
    }

    /// With a `steepness`, the picture is [keyed](picture::keyed).
    pub fn read_keyed_picture(&mut self, path: &Path, steepness: Option<u8>) -> Result<Picture, LoadError> {
        let key = (path.to_owned(), steepness);
        if !self.kept.pictures.contains_key(&key) {
            let picture = self
                .read(path)
                .and_then(|bytes| self.decode_picture(&bytes).map_err(|cause| LoadError::new(path, cause)));
            self.kept.pictures.insert(key.clone(), picture.map(|picture| picture::keyed(picture, steepness)));
        }
        self.kept.pictures[&key].clone()
    }
}

/// Text as editors save it: UTF-8 or UTF-16, with or without a mark, or else Latin-1; any line ends.
pub(super) fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| {
            let chunks = error.as_bytes().utf8_chunks();
            chunks
                .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| char::from(byte))))
                .collect()
        }),
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    // DOS ended text files with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Finds the file that `referrer` calls `name`, though it was written on another machine: with
/// backslashes, in another case, or in a folder that is gone. Failing that, says where it should be.
pub(super) fn locate(referrer: &Path, name: &str) -> PathBuf {
    let folder = referrer.parent().unwrap_or(Path::new(""));
    let name = name.replace('\\', "/");
    let file_name = name.rsplit('/').next().unwrap_or_default();
    // On Windows, such a path would reach out to another host.
    let name = if name.starts_with("//") { file_name } else { &name };
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let guesses = [name, file_name, &format!("textures/{file_name}"), &format!("../textures/{file_name}")];
    guesses.iter().find_map(|guess| ignoring_case(folder, guess)).unwrap_or(exact)
}

pub(super) fn ignoring_case(folder: &Path, name: &str) -> Option<PathBuf> {
    name.split('/').try_fold(folder.to_owned(), |folder, part| {
        if folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let mut names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
        names.find(|name| name.to_string_lossy().to_lowercase() == part.to_lowercase()).map(|name| folder.join(name))
    })
}

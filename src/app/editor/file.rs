//! The file that is being edited: reading it, noticing that it has changed, and replacing it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, str};

use crate::app::sources::{Stamp, stamp};
use crate::output::AtomicFile;

/// What a file that does not exist starts as.
const NEW_LEVEL: &str = include_str!("new_level.toml");
const NEW_MAP: &str = include_str!("new_map.toml");
const LARGEST: u64 = 64 << 20;

pub struct File {
    pub path: PathBuf,
    /// The level as the file last had it, or as it starts if there is no file.
    pub text: String,
    /// What the file held then.
    bytes: Option<Vec<u8>>,
    /// The two as they were at first. That text is always saved as those bytes, whatever their encoding or layout.
    first: Option<(String, Vec<u8>)>,
    /// What was noticed as a console map was read.
    pub warnings: Vec<String>,
    pub is_read_only: bool,
    /// When it was last looked at.
    stamp: Stamp,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_console_map(path: &Path) -> bool {
    has_extension(path, "bsp")
}

pub fn check_name(path: &Path) -> Result<(), String> {
    if !has_extension(path, "toml") && !is_console_map(path) {
        return Err(format!(
            "{}: the editor's files are .toml levels and .bsp console maps; a level can place a model",
            path.display()
        ));
    }
    path.with_file_name(".")
        .is_dir()
        .then_some(())
        .ok_or_else(|| format!("{}: there is no such folder", path.display()))
}

fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| about.permissions().readonly())
}

/// None if there is no such file.
fn read(path: &Path) -> Result<Option<Vec<u8>>, String> {
    let bytes = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(about) if !about.is_file() => Err(io::Error::other("this is not an ordinary file")),
        Ok(about) if about.len() > LARGEST => Err(io::Error::other("the level is over the limit of 64 MiB")),
        _ => fs::read(path),
    };
    bytes.map(Some).map_err(|error| format!("{}: {error}", path.display()))
}

impl File {
    pub fn open(path: &Path) -> Result<Self, String> {
        check_name(path)?;
        let (stamp, bytes) = (stamp(path), read(path)?);
        let (text, warnings) = match bytes.as_deref().filter(|bytes| !bytes.is_empty()).map(str::from_utf8) {
            None => (if is_console_map(path) { NEW_MAP } else { NEW_LEVEL }.to_owned(), Vec::new()),
            Some(as_saved) => {
                // This comes first, since it refuses a level that is too large to parse.
                let level =
                    crate::formats::convert(path, path.with_extension("toml")).map_err(|error| error.to_string())?;
                match as_saved {
                    Ok(text) if !is_console_map(path) && text.parse::<toml_edit::Document<String>>().is_ok() => {
                        (text.to_owned(), Vec::new())
                    }
                    _ => (level.text, level.warnings),
                }
            }
        };
        let first = bytes.clone().filter(|bytes| !bytes.is_empty()).map(|bytes| (text.clone(), bytes));
        Ok(Self { path: path.to_owned(), text, bytes, first, is_read_only: is_read_only(path), warnings, stamp })
    }

    /// A file of another name, which is taken not to exist.
    pub fn named(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            text: String::new(),
            bytes: None,
            first: None,
            is_read_only: false,
            warnings: Vec::new(),
            stamp: None,
        }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_new(&self) -> bool {
        self.bytes.as_ref().is_none_or(Vec::is_empty)
    }

    /// Whether it has been written to since this was last asked.
    pub fn was_touched(&mut self) -> bool {
        std::mem::replace(&mut self.stamp, stamp(&self.path)) != self.stamp
    }

    /// What is there now, if it is something other than what was read or written.
    pub fn foreign_bytes(&self) -> Result<Option<Vec<u8>>, String> {
        Ok(read(&self.path)?.filter(|bytes| Some(bytes) != self.bytes.as_ref()))
    }

    /// The bytes for a level, and what is lost in them.
    pub fn encode(&self, text: &str) -> Result<(Vec<u8>, Vec<String>), String> {
        match &self.first {
            Some((first, bytes)) if text == first => Ok((bytes.clone(), Vec::new())),
            _ if is_console_map(&self.path) => {
                let map = crate::formats::revise_map(self.bytes.as_deref().unwrap_or_default(), text, &self.path);
                map.map(|map| (map.text.into(), [map.warnings, self.warnings.clone()].concat()))
                    .map_err(|error| error.reason().to_owned())
            }
            _ => Ok((text.into(), Vec::new())),
        }
    }

    pub fn write(&mut self, text: &str, bytes: Vec<u8>) -> Result<(), String> {
        replace(&self.path, &bytes).map_err(|error| error.to_string())?;
        (self.text, self.bytes, self.warnings, self.stamp) =
            (text.to_owned(), Some(bytes), Vec::new(), stamp(&self.path));
        Ok(())
    }
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

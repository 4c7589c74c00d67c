//! The file that is being edited: reading it, noticing that it has changed, and replacing it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, str};

use glyphray::{AtomicFile, Converted};

/// What a file that does not exist starts as.
const NEW_LEVEL: &str = include_str!("new_level.toml");
const LARGEST: u64 = 64 << 20;

pub struct File {
    pub path: PathBuf,
    /// The level as the file last had it, or as it starts if there is no file.
    pub text: String,
    /// What the file held then. They are written again if the text is the same, whatever their encoding or layout.
    bytes: Option<Vec<u8>>,
    /// What a console map loses in being read.
    pub warnings: Vec<String>,
    /// When it was last looked at.
    stamp: Option<(SystemTime, u64)>,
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

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    fs::metadata(path).and_then(|about| Ok((about.modified()?, about.len()))).ok()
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
        let (as_level, as_map) = (path.with_extension("toml"), path.with_extension("bsp"));
        check_name(path)?;
        let (stamp, bytes) = (stamp(path), read(path)?);
        let converted = match bytes.as_deref().filter(|bytes| !bytes.is_empty()).map(str::from_utf8) {
            None if is_console_map(path) => glyphray::convert_text(NEW_LEVEL, &as_level, &as_map)
                .and_then(|map| glyphray::convert_text(&map.text, &as_map, &as_level))
                .map(|level| (level.text, Vec::new())),
            None => Ok((NEW_LEVEL.to_owned(), Vec::new())),
            Some(Ok(text)) if !is_console_map(path) && text.parse::<toml_edit::Document<String>>().is_ok() => {
                Ok((text.to_owned(), Vec::new()))
            }
            Some(_) => glyphray::convert(path, &as_level).map(|level| (level.text, level.warnings)),
        };
        let (text, warnings) = converted.map_err(|error| error.to_string())?;
        Ok(Self { path: path.to_owned(), text, bytes, warnings, stamp })
    }

    /// A file of another name, which is taken not to exist.
    pub fn named(path: &Path) -> Self {
        Self { path: path.to_owned(), text: String::new(), bytes: None, warnings: Vec::new(), stamp: None }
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
        match &self.bytes {
            Some(bytes) if text == self.text && !self.is_new() => Ok((bytes.clone(), Vec::new())),
            _ if is_console_map(&self.path) => {
                let Converted { text, warnings, .. } =
                    glyphray::convert_text(text, self.path.with_extension("toml"), &self.path)
                        .map_err(|error| error.cause().to_owned())?;
                // Those name the level that the map is made from, and its lines.
                let loss = |warning: &String| {
                    without_lines(warning.find("a console map").map_or(warning, |at| &warning[at..]))
                };
                Ok((text.into(), warnings.iter().map(loss).chain(self.warnings.iter().cloned()).collect()))
            }
            _ => Ok((text.into(), Vec::new())),
        }
    }

    pub fn write(&mut self, text: &str, bytes: Vec<u8>) -> Result<(), String> {
        if fs::metadata(&self.path).is_ok_and(|about| about.permissions().readonly()) {
            return Err("it is read-only".to_owned());
        }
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

fn without_lines(warning: &str) -> String {
    let mut parts = warning.split(" (line ");
    parts.next().into_iter().chain(parts.map(|part| part.split_once(')').map_or(part, |(_, rest)| rest))).collect()
}

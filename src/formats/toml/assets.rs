//! The files that a level names: where they are, and what stands in for those that are missing.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::fields::{Field, Result, Table};
use crate::formats::files::Files;
use crate::scene::Picture;

const MOST_FRAMES: u32 = 10_000;
/// The missing files that the warning names.
const MOST_NAMED: usize = 4;

pub(super) struct Assets<'a> {
    pub files: &'a mut Files,
    level: &'a Path,
    /// A file in the folder that names count from.
    referrer: PathBuf,
    /// Without it, a missing file is an error.
    pub stand_ins: Option<StandIns>,
    missing: Vec<String>,
    known_missing: HashSet<String>,
    paths: HashMap<String, PathBuf>,
    /// Runs of pictures by pattern, number and what is clear. Those that lack a file are `None`.
    runs: HashMap<(String, Option<u32>, Clear), Option<Vec<Picture>>>,
}

/// What shows through in a picture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Clear {
    Alpha,
    Black,
    /// The darker a pixel, the clearer, as for a flame filmed at night. Only black is wholly clear.
    Dark,
}

/// `[missing]`.
pub(super) struct StandIns {
    picture: Picture,
    pub model: Option<PathBuf>,
    pub marker_size: f32,
}

impl<'a> Assets<'a> {
    pub fn new(top: &Table<'a>, files: &'a mut Files) -> Result<Self> {
        let level = top.whole.source.path;
        let folder = top.get("folder", |field| field.text())?.unwrap_or_default();
        let referrer = level.parent().unwrap_or(Path::new("")).join(folder).join("_");
        let (missing, known_missing, paths, runs) = Default::default();
        let mut assets = Self { files, level, referrer, stand_ins: None, missing, known_missing, paths, runs };
        if let Some(table) = top.get("missing", |field| field.table(&["picture", "model", "marker"]))? {
            let mut path = |key| table.get(key, |field| Ok(assets.locate(field.text()?)));
            let (picture, model) = (path("picture")?, path("model")?);
            assets.stand_ins = Some(StandIns {
                picture: picture.and_then(|path| assets.files.read_picture(&path).ok()).unwrap_or_else(checkerboard),
                model: model.filter(|path| assets.files.check(path).is_ok()),
                marker_size: table.get("marker", Field::positive)?.unwrap_or(0.5),
            });
        }
        Ok(assets)
    }

    pub fn locate(&mut self, name: &str) -> PathBuf {
        self.paths.entry(name.to_owned()).or_insert_with(|| self.files.folders.locate(&self.referrer, name)).clone()
    }

    /// Whether the level goes on without a file that could not be read.
    pub fn excuses(&mut self, name: &str) -> bool {
        if self.stand_ins.is_some() && self.known_missing.insert(name.to_owned()) {
            self.missing.push(name.to_owned());
        }
        self.stand_ins.is_some()
    }

    /// The picture file that a field names, or else its stand-in.
    pub fn picture(&mut self, field: &Field<'_>) -> Result<Picture> {
        Ok(self.pictures(field, None, Clear::Alpha)?.map_or_else(|| self.stand_in(), |mut one| one.swap_remove(0)))
    }

    pub fn stand_in(&self) -> Picture {
        self.stand_ins.as_ref().map_or_else(checkerboard, |stand_ins| stand_ins.picture.clone())
    }

    /// The pictures that a field [names](file_names), or `None` if one is missing and that is allowed.
    pub fn pictures(&mut self, field: &Field<'_>, frames: Option<u32>, clear: Clear) -> Result<Option<Vec<Picture>>> {
        let key = (field.text()?.to_owned(), frames, clear);
        if !self.runs.contains_key(&key) {
            let read = |name: &String| {
                let path = self.locate(name);
                self.files.read_keyed_picture(&path, clear.steepness())
            };
            let run = match file_names(field, frames)?.iter().map(read).collect() {
                Ok(pictures) => Some(pictures),
                Err(_) if self.excuses(&key.0) => None,
                Err(error) => return Err(field.error(error.headline())),
            };
            self.runs.insert(key.clone(), run);
        }
        Ok(self.runs[&key].clone())
    }

    /// Gives one warning for all that is missing.
    pub fn finish(self) {
        let names = self.missing[..self.missing.len().min(MOST_NAMED)].join(", ");
        let more = self.missing.len().saturating_sub(MOST_NAMED);
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        if !self.missing.is_empty() {
            let level = self.level.display();
            self.files.warn_of_each(
                format_args!("{level}: could not read {names}{more}; stand-ins are shown"),
                self.missing.iter().map(|name| format!("{level}: could not read {name}; a stand-in is shown")),
            );
        }
    }
}

pub(super) fn read_frames(field: Field<'_>) -> Result<u32> {
    field.count(1, MOST_FRAMES)
}

/// The name in a field; or with `frames`, that many names in which its last run of `#` is a number, from 0.
pub(super) fn file_names(field: &Field<'_>, frames: Option<u32>) -> Result<Vec<String>> {
    let name = field.text()?;
    let Some(frames) = frames else { return Ok(vec![name.to_owned()]) };
    let end =
        name.rfind('#').ok_or_else(|| field.error("with `frames`, the name needs a `#` where the number goes"))? + 1;
    let start = name[..end].trim_end_matches('#').len();
    Ok((0..frames)
        .map(|frame| format!("{}{frame:0digits$}{}", &name[..start], &name[end..], digits = end - start))
        .collect())
}

impl Clear {
    pub fn steepness(self) -> Option<u8> {
        match self {
            Self::Alpha => None,
            Self::Black => Some(255),
            Self::Dark => Some(2),
        }
    }
}

fn checkerboard() -> Picture {
    Picture::from_fn(64, 64, |x, y| if (x ^ y) & 8 == 0 { [208, 64, 208, 255] } else { [40, 32, 48, 255] })
}

//! The files that a level names: where they are, and the placeholders for those that are missing.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::document::{Field, Result};
use super::tops::Tops;
use crate::formats::io::error::LoadError;
use crate::formats::io::files::Files;
use crate::formats::mesh::grid::{MOST_CURVED_TRIANGLES, TOO_MANY_CURVED};
use crate::level::schema::Transparency;
use crate::scene::{HdrPicture, Picture};

/// The missing files that the warning names.
const MOST_NAMED: usize = 4;
/// Each takes a pass through the file to find its line.
const MOST_WARNINGS: usize = 100;

/// A file's name, and the referrer that it counts from.
type Name = (PathBuf, String);

pub(super) struct Assets<'a> {
    pub files: &'a mut Files,
    level: &'a Path,
    /// Without it, a missing file is an error.
    pub placeholders: Option<Placeholders>,
    missing: Vec<String>,
    known_missing: HashSet<String>,
    paths: HashMap<Name, PathBuf>,
    /// Sequences of pictures by pattern, number and what is clear. Those that lack a file are `None`.
    sequences: HashMap<(Name, Option<u32>, Transparency), Option<Vec<Picture>>>,
    warnings: usize,
    curved_triangles: usize,
}

/// `[missing]`.
pub(super) struct Placeholders {
    picture: Picture,
    pub model: Option<PathBuf>,
    pub marker_size: f32,
}

impl<'a> Assets<'a> {
    pub fn new(tops: &Tops<'a>, files: &'a mut Files) -> Result<Self> {
        let level = tops.own().whole.node.source().path;
        let (missing, known_missing, paths, sequences, warnings, curved_triangles) = Default::default();
        let mut assets = Self {
            files,
            level,
            placeholders: None,
            missing,
            known_missing,
            paths,
            sequences,
            warnings,
            curved_triangles,
        };
        if let Some(table) = tops.with("missing").table("missing")? {
            let mut path = |key| table.get_with(key, |field| Ok(assets.locate(field, field.text()?)));
            let (picture, model) = (path("picture")?, path("model")?);
            assets.placeholders = Some(Placeholders {
                picture: picture.and_then(|path| assets.files.read_picture(&path).ok()).unwrap_or_else(checkerboard),
                model: model.filter(|path| assets.files.check(path).is_ok()),
                marker_size: table.value("marker")?,
            });
        }
        Ok(assets)
    }

    pub fn warn(&mut self, fault: impl FnOnce() -> LoadError) {
        self.warnings += 1;
        match self.warnings {
            ..=MOST_WARNINGS => self.files.warn(fault().headline()),
            _ => self.files.warn(format_args!("there are over {MOST_WARNINGS} such faults; the rest are not shown")),
        }
    }

    /// Counts the triangles of a curved surface toward the limit on them all, before they are made.
    pub fn count_curved(&mut self, field: Field<'_>, triangles: usize) -> Result<()> {
        self.curved_triangles += triangles;
        if self.curved_triangles > MOST_CURVED_TRIANGLES { Err(field.error(TOO_MANY_CURVED)) } else { Ok(()) }
    }

    /// Finds a file that `field` names. The name counts from the file that the field is in.
    pub fn locate(&mut self, field: Field<'_>, name: &str) -> PathBuf {
        let referrer = field.node.referrer();
        let path = self.paths.entry((referrer.to_owned(), name.to_owned()));
        path.or_insert_with(|| self.files.folders.locate(referrer, name)).clone()
    }

    /// A name in `field`, which may be in an included file, as the level itself would write it.
    pub fn name_in_level(&self, field: Field<'_>, name: &str) -> String {
        let [own, level] = [field.node.source().path, self.level].map(|file| file.parent().unwrap_or(Path::new("")));
        own.strip_prefix(level).unwrap_or(own).join(name).to_string_lossy().into_owned()
    }

    /// Whether the level goes on without a file that could not be read.
    pub fn allows_missing(&mut self, name: &str) -> bool {
        if self.placeholders.is_some() && self.known_missing.insert(name.to_owned()) {
            self.missing.push(name.to_owned());
        }
        self.placeholders.is_some()
    }

    /// The picture file that a field names, or else its placeholder.
    pub fn picture(&mut self, field: Field<'_>) -> Result<Picture> {
        Ok(self
            .pictures(field, None, Transparency::Alpha)?
            .map_or_else(|| self.placeholder(), |mut one| one.swap_remove(0)))
    }

    /// The `.hdr` file that a field names, or `None` if it is missing and that is allowed.
    pub fn hdr_picture(&mut self, field: Field<'_>) -> Result<Option<HdrPicture>> {
        let name = field.text()?;
        let path = self.locate(field, name);
        match self.files.read_hdr_picture(&path) {
            Ok(picture) => Ok(Some(picture)),
            Err(_) if self.allows_missing(name) => Ok(None),
            Err(error) => Err(field.error(error.headline())),
        }
    }

    pub fn placeholder(&self) -> Picture {
        self.placeholders.as_ref().map_or_else(checkerboard, |placeholders| placeholders.picture.clone())
    }

    /// The pictures that a field [names](file_names), or `None` if one is missing and that is allowed.
    pub fn pictures(
        &mut self,
        field: Field<'_>,
        frames: Option<u32>,
        clear: Transparency,
    ) -> Result<Option<Vec<Picture>>> {
        let pattern = field.text()?;
        let key = ((field.node.referrer().to_owned(), pattern.to_owned()), frames, clear);
        if !self.sequences.contains_key(&key) {
            let read = |name: &String| {
                let path = self.locate(field, name);
                self.files.read_keyed_picture(&path, key_steepness(clear))
            };
            let sequence = match file_names(field, frames)?.iter().map(read).collect() {
                Ok(pictures) => Some(pictures),
                Err(_) if self.allows_missing(pattern) => None,
                Err(error) => return Err(field.error(error.headline())),
            };
            self.sequences.insert(key.clone(), sequence);
        }
        Ok(self.sequences[&key].clone())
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

/// The name in a field; or with `frames`, that many names in which its last run of `#` is a number, from 0.
pub(super) fn file_names(field: Field<'_>, frames: Option<u32>) -> Result<Vec<String>> {
    let name = field.text()?;
    let Some(frames) = frames else { return Ok(vec![name.to_owned()]) };
    let end =
        name.rfind('#').ok_or_else(|| field.error("with `frames`, the name needs a `#` where the number goes"))? + 1;
    let start = name[..end].trim_end_matches('#').len();
    Ok((0..frames)
        .map(|frame| format!("{}{frame:0digits$}{}", &name[..start], &name[end..], digits = end - start))
        .collect())
}

/// How steeply a picture's dark pixels are [made clear](crate::formats::io::picture::keyed).
pub(super) fn key_steepness(transparency: Transparency) -> Option<u8> {
    match transparency {
        Transparency::Alpha => None,
        Transparency::Black => Some(255),
        Transparency::Dark => Some(2),
    }
}

fn checkerboard() -> Picture {
    Picture::from_fn(64, 64, |x, y| if (x ^ y) & 8 == 0 { [208, 64, 208, 255] } else { [40, 32, 48, 255] })
}

//! The level's text, what it loads as, and every change to it.
//!
//! The text is all the state there is. So undo is exact, and what is shown is what would be saved.

mod repair;
mod version;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::repair::{MOST_FAULTS, cause_of};
use self::version::Version;
pub use self::version::{Base, Part, id_of, matches};
use super::shapes::degeneracy_of;
use super::source::{KeyPath, Patch, Piece, Source};
use crate::formats::toml_writer::quote;
use crate::formats::{LoadError, Loaded, Loader};
use crate::level::Level;

/// What to tell the user after an edit, if anything. An error is told too, and means that nothing has changed.
pub type Feedback = Result<Option<String>, String>;

pub struct Document {
    /// Of the level. The files that it names are beside it.
    path: PathBuf,
    loader: Loader,
    shown: Version,
    /// The version before a drag that is still going on.
    committed: Option<Version>,
    /// What each step was, and what takes it back or does it again.
    done: Vec<(String, Patch)>,
    undone: Vec<(String, Patch)>,
    /// It goes up whenever what is shown changes.
    pub revision: u64,
}

impl Document {
    pub fn open(text: String, path: &Path) -> Result<Self, String> {
        let mut loader = Loader::new();
        let shown = load(parse(text, path)?, None, &mut loader, path)?;
        let (committed, done, undone) = Default::default();
        Ok(Self { path: path.to_owned(), loader, shown, committed, done, undone, revision: 1 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn source(&self) -> &Source {
        &self.shown.source
    }

    /// The source, without a drag that is still going on.
    pub fn committed(&self) -> &Source {
        &self.committed.as_ref().unwrap_or(&self.shown).source
    }

    pub fn base(&self) -> &Arc<Base> {
        &self.shown.base
    }

    /// The level without the objects that are [parts](Self::parts).
    pub fn level(&self) -> &Level {
        &self.shown.base.loaded.level
    }

    /// One for each of the source's pieces.
    pub fn parts(&self) -> &[Part] {
        &self.shown.parts
    }

    /// Loads all of it as one, as it is played.
    pub fn whole(&mut self) -> Result<Loaded, String> {
        let (loaded, errors) = repair::load(&mut self.loader, &self.shown.source.text(), &self.path, MOST_FAULTS);
        loaded.ok_or_else(|| errors[0].to_string())
    }

    /// The first thing that is wrong with the file. An edit may not add to those.
    pub fn fault(&self) -> Option<String> {
        let error = self.base().faults.first()?;
        Some(match error.offset().filter(|_| error.path() == self.path) {
            Some(offset) => format!("line {}: {}", self.shown.line_of(offset), error.reason()),
            None => cause_of(error, &self.path),
        })
    }

    /// Shows what `change` makes of the committed text, in place of the last preview. If it is refused, nothing changes.
    pub fn preview<T>(&mut self, change: impl FnOnce(&mut Source) -> Result<T, String>) -> Result<T, String> {
        let mut source = self.committed().clone();
        let outcome = change(&mut source)?;
        keep_included_roles(self.committed(), &mut source)?;
        check_shapes(self.committed(), &source)?;
        if !source.is_same_as(self.source()) {
            let known = &self.committed.as_ref().unwrap_or(&self.shown).base.faults;
            let version = Version::load(source, Some(&self.shown), &mut self.loader, (&self.path, known.len()));
            let version = version.map_err(|errors| {
                let is_new = |error: &&LoadError| known.iter().all(|fault| fault.reason() != error.reason());
                cause_of(errors.iter().find(is_new).unwrap_or(&errors[0]), &self.path)
            })?;
            let before = self.show(version);
            self.committed.get_or_insert(before);
        }
        Ok(outcome)
    }

    /// Makes what is previewed one step of the history.
    pub fn commit(&mut self, what: &str) {
        match self.committed.take() {
            // The patches are of its pieces.
            Some(before) if before.source.is_same_as(self.source()) => drop(self.show(before)),
            Some(before) => {
                self.done.push((what.to_owned(), self.source().patch_to(&before.source)));
                self.undone.clear();
            }
            None => {}
        }
    }

    pub fn cancel(&mut self) {
        if let Some(before) = self.committed.take() {
            self.show(before);
        }
    }

    pub fn edit<T>(&mut self, what: &str, change: impl FnOnce(&mut Source) -> Result<T, String>) -> Result<T, String> {
        let outcome = self.preview(change);
        if outcome.is_ok() {
            self.commit(what)
        } else {
            self.cancel()
        }
        outcome
    }

    /// Takes a whole other text, as a step that can be undone.
    pub fn replace(&mut self, what: &str, text: String) -> Result<(), String> {
        self.cancel();
        let version = load(parse(text, &self.path)?, None, &mut self.loader, &self.path)?;
        self.committed = Some(self.show(version));
        self.commit(what);
        Ok(())
    }

    /// Returns what was undone or done again, and the thing that this has changed.
    pub fn undo_or_redo(&mut self, is_undo: bool) -> Result<(String, Option<KeyPath>), String> {
        self.cancel();
        let (from, to) = if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let (what, patch) = from.last().ok_or(if is_undo { "nothing to undo" } else { "nothing to redo" })?;
        let (source, changed) = self.shown.source.patched(patch);
        let (version, what) = (load(source, Some(&self.shown), &mut self.loader, &self.path)?, what.clone());
        from.pop();
        to.push((what.clone(), version.source.patch_to(&self.shown.source)));
        self.show(version);
        Ok((what, changed))
    }

    fn show(&mut self, version: Version) -> Version {
        self.revision += 1;
        std::mem::replace(&mut self.shown, version)
    }
}

/// An error is that of the whole text, so that it has the right line.
fn load(source: Source, earlier: Option<&Version>, loader: &mut Loader, path: &Path) -> Result<Version, String> {
    Version::load(source.clone(), earlier, loader, (path, MOST_FAULTS))
        .map_err(|errors| loader.parse_level(&source.text(), path).err().as_ref().unwrap_or(&errors[0]).to_string())
}

/// A file may have a degenerate brush or patch, but an edit may not make one.
fn check_shapes(before: &Source, after: &Source) -> Result<(), String> {
    let (patch, up) = (before.patch_to(after), before.vocabulary.up);
    let [old, new] = before.changes_in(&patch);
    let faults = |source: &Source, pieces: &[Arc<Piece>], others: &[Arc<Piece>]| {
        let changed = pieces.iter().zip(matches(others, pieces)).filter(|(_, same)| same.is_none());
        let of_pieces = changed.filter_map(|(piece, _)| degeneracy_of(piece.table()?, piece.kind, up));
        let loose = source.loose_things().filter(|_| !before.has_skeleton_of(after));
        Vec::from_iter(of_pieces.chain(loose.filter_map(|(key_path, table)| degeneracy_of(table, &key_path.0[0], up))))
    };
    let mut made = faults(after, new, old);
    match made.pop() {
        Some(cause) if made.len() >= faults(before, old, new).len() => Err(cause),
        _ => Ok(()),
    }
}

/// A palette replaces an included one of its name. One that is made by changing a colour of that has to start from it.
fn keep_included_roles(before: &Source, after: &mut Source) -> Result<(), String> {
    for name in before.vocabulary.entries("palettes") {
        let palette = KeyPath::of(&["palettes", name]);
        if before.get(&palette).is_none() && after.get(&palette).is_some_and(|new| new.get("like").is_none()) {
            after.set(&palette.join("like"), &quote(name))?;
        }
    }
    Ok(())
}

/// The loader's own message has the place.
fn parse(text: String, path: &Path) -> Result<Source, String> {
    Source::parse(text.clone())
        .map_err(|cause| crate::formats::parse_level(&text, path).map_or_else(|error| error.to_string(), |_| cause))
}

//! The level's text, what it loads as, and every change to it.
//!
//! The text is all the state there is. So undo is exact, and what is shown is what would be saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::source::{KeyPath, Source, Vocabulary};
use crate::formats::toml_writer::quote;
use crate::formats::{LoadError, Loaded, Loader};
use crate::level::Level;

/// What to tell the user after an edit, if anything. An error is told too, and means that nothing has changed.
pub type Feedback = Result<Option<String>, String>;

/// A file with more faults than this is not opened. Each costs another load.
const MOST_FAULTS: usize = 40;

/// A replacement in the text.
struct Change {
    what: String,
    start: usize,
    old: String,
    new: String,
}

impl Change {
    fn between(what: &str, old: &str, new: &str) -> Self {
        let same = |pair: &(u8, u8)| pair.0 == pair.1;
        let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(same).count());
        let (old, new) = (&old[start..], &new[start..]);
        let tail = old.len()
            - old.ceil_char_boundary(old.len() - old.bytes().rev().zip(new.bytes().rev()).take_while(same).count());
        let [old, new] = [old, new].map(|text| text[..text.len() - tail].to_owned());
        Self { what: what.to_owned(), start, old, new }
    }
}

/// What a text loads as, once the keys and tables at fault are left out.
struct Version {
    source: Source,
    loaded: Loaded,
    faults: Vec<String>,
}

pub struct Document {
    /// Of the level. The files that it names are beside it.
    path: PathBuf,
    loader: Loader,
    shown: Version,
    /// The version before a drag that is still going on.
    committed: Option<Version>,
    done: Vec<Change>,
    undone: Vec<Change>,
    /// It goes up whenever what is shown changes.
    pub revision: u64,
}

impl Document {
    pub fn open(text: String, path: &Path) -> Result<Self, String> {
        let mut loader = Loader::new();
        let shown = load(&mut loader, parse(text, path)?, path, MOST_FAULTS).map_err(|errors| errors[0].to_string())?;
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

    pub fn loaded(&self) -> &Loaded {
        &self.shown.loaded
    }

    pub fn level(&self) -> &Level {
        &self.shown.loaded.level
    }

    /// What is wrong with the file. An edit may not add to it.
    pub fn faults(&self) -> &[String] {
        &self.shown.faults
    }

    /// Shows what `change` makes of the committed text, in place of the last preview. If it is refused, nothing changes.
    pub fn preview<T>(&mut self, change: impl FnOnce(&mut Source) -> Result<T, String>) -> Result<T, String> {
        let mut source = self.committed().clone();
        let outcome = change(&mut source)?;
        keep_included_roles(self.committed(), &mut source)?;
        if source.text() != self.source().text() {
            let known = &self.committed.as_ref().unwrap_or(&self.shown).faults;
            let version = load(&mut self.loader, source, &self.path, known.len()).map_err(|errors| {
                let is_new = |error: &&LoadError| !known.iter().any(|fault| fault.ends_with(error.reason()));
                cause_of(errors.iter().find(is_new).unwrap_or(&errors[0]), &self.path)
            })?;
            let before = self.show(version);
            self.committed.get_or_insert(before);
        }
        Ok(outcome)
    }

    /// Makes what is previewed one step of the history.
    pub fn commit(&mut self, what: &str) {
        if let Some(before) = self.committed.take().filter(|before| before.source.text() != self.source().text()) {
            self.done.push(Change::between(what, before.source.text(), self.source().text()));
            self.undone.clear();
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
        self.committed = Some(self.show_text(text)?);
        self.commit(what);
        Ok(())
    }

    /// Returns what was undone, and where in the text.
    pub fn undo(&mut self) -> Result<(String, usize), String> {
        self.undo_or_redo(true)
    }

    pub fn redo(&mut self) -> Result<(String, usize), String> {
        self.undo_or_redo(false)
    }

    fn undo_or_redo(&mut self, is_undo: bool) -> Result<(String, usize), String> {
        self.cancel();
        let last = if is_undo {
            self.done.last().ok_or("nothing to undo")
        } else {
            self.undone.last().ok_or("nothing to redo")
        }?;
        let (from, to) = if is_undo { (&last.new, &last.old) } else { (&last.old, &last.new) };
        let (mut text, outcome) = (self.source().text().to_owned(), (last.what.clone(), last.start));
        text.replace_range(last.start..last.start + from.len(), to);
        self.show_text(text)?;
        let (from, to) = if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        if let Some(change) = from.pop() {
            to.push(change);
        }
        Ok(outcome)
    }

    fn show_text(&mut self, text: String) -> Result<Version, String> {
        let version = load(&mut self.loader, parse(text, &self.path)?, &self.path, MOST_FAULTS);
        Ok(self.show(version.map_err(|errors| errors[0].to_string())?))
    }

    fn show(&mut self, version: Version) -> Version {
        self.revision += 1;
        std::mem::replace(&mut self.shown, version)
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

fn cause_of(error: &LoadError, path: &Path) -> String {
    if error.path() == path {
        error.reason().to_owned()
    } else {
        format!("{}: {}", error.path().display(), error.reason())
    }
}

/// Loads the source, blanking out whatever is at fault in a copy of it. Failing that, returns every error.
fn load(loader: &mut Loader, mut source: Source, path: &Path, most_faults: usize) -> Result<Version, Vec<LoadError>> {
    let (mut errors, mut repaired) = (Vec::<LoadError>::new(), None::<Source>);
    loop {
        let error = match loader.parse_level(repaired.as_ref().unwrap_or(&source).text(), path) {
            Ok(loaded) => {
                let fault = |error: &LoadError| match error.line().filter(|_| error.path() == path) {
                    Some(line) => format!("line {line}: {}", error.reason()),
                    None => cause_of(error, path),
                };
                source.vocabulary = Arc::new(Vocabulary::of(&loaded.level, &source.vocabulary));
                return Ok(Version { source, loaded, faults: errors.iter().map(fault).collect() });
            }
            Err(error) => error,
        };
        let repaired = repaired.get_or_insert_with(|| source.clone());
        let culprit =
            culprit(repaired, &error, path).filter(|culprit| culprit.last() != "format" && errors.len() < most_faults);
        errors.push(error);
        if culprit.is_none_or(|culprit| repaired.blank(&culprit).is_err()) {
            return Err(errors);
        }
    }
}

fn culprit(source: &Source, error: &LoadError, path: &Path) -> Option<KeyPath> {
    if error.path() == path {
        return source.root().key_path_at(error.offset()?, source.text());
    }
    let models = source.tables(&KeyPath::of(&["model"]));
    models
        .into_iter()
        .find(|(_, model)| model.text("file").is_some_and(|file| error.path().ends_with(file)))
        .map(|(key_path, _)| key_path)
}

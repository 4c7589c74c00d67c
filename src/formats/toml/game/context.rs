//! What the readers of a game's keys share.

use std::path::PathBuf;

use crate::formats::io::error::LoadError;
use crate::formats::io::folders::extension;
use crate::formats::toml::assets::Assets;
use crate::formats::toml::document::{Field, Result};
use crate::level::Level;
use crate::level::keys::Node;
use crate::level::rules::{Place, Rules, Snippet, SnippetKind};

/// A sound's name is that of a file if it ends in one of these.
const SOUND_EXTENSIONS: [&str; 6] = ["wav", "ogg", "oga", "mp3", "flac", "opus"];

pub(super) struct Context<'a, 'f> {
    /// It has its settings, its sheet and its scenery already.
    pub level: &'a mut Level,
    pub rules: Rules,
    pub assets: &'a mut Assets<'f>,
    /// The files that were given for sounds, each once. They are read at the end.
    pub sound_files: Vec<SoundFile>,
    /// A name may be defined after its use, or in another file, so these are checked at the end.
    pub references: Vec<Reference>,
}

pub(super) struct SoundFile {
    /// Its key in `Rules::sounds`.
    pub name: String,
    pub path: PathBuf,
    pub place: Place,
}

pub(super) struct Reference {
    pub to: Referent,
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Referent {
    /// An entry in this table at the top of the level.
    Entry(&'static str),
    /// An entity, or some named things.
    Target,
    /// A file, from the level's folder.
    Level,
}

impl<'a, 'f> Context<'a, 'f> {
    pub fn new(level: &'a mut Level, assets: &'a mut Assets<'f>) -> Self {
        Self { level, rules: Rules::default(), assets, sound_files: Vec::new(), references: Vec::new() }
    }

    pub fn warn(&mut self, fault: impl FnOnce() -> LoadError) {
        self.assets.warn(fault);
    }

    /// Luau in quotes, a number or a boolean, as Luau.
    pub fn expression(&mut self, field: Field<'_>) -> Result<String> {
        let text = match (field.node.as_text(), field.node.as_flag()) {
            (Some(text), _) if text.trim().is_empty() => return Err(field.expected("an expression, not empty")),
            (Some(text), _) => text.to_owned(),
            (_, Some(flag)) => flag.to_string(),
            _ if field.node.as_f64().is_some() => field.read::<f64>()?.to_string(),
            _ => return Err(field.expected("an expression in quotes, such as \"coins >= 5\", a number or a boolean")),
        };
        Ok(self.snippet(SnippetKind::Expression, text, field))
    }

    /// Text with expressions in braces.
    pub fn template(&mut self, field: Field<'_>) -> Result<String> {
        Ok(self.snippet(SnippetKind::Template, field.text()?.to_owned(), field))
    }

    fn snippet(&mut self, kind: SnippetKind, text: String, field: Field<'_>) -> String {
        self.rules.snippets.push(Snippet { kind, text: text.clone(), place: field.node.place() });
        text
    }

    /// A name from `[sounds]`, or a file. It comes back as its key in `Rules::sounds`.
    pub fn sound(&mut self, field: Field<'_>) -> Result<String> {
        let written = field.text()?;
        if !SOUND_EXTENSIONS.contains(&extension(written.as_ref()).as_str()) {
            return Ok(self.refer(Referent::Entry("sounds"), written, field));
        }
        let name = self.assets.name_in_level(field, written);
        if !self.sound_files.iter().any(|file| file.name == name) {
            let path = self.assets.locate(field, written);
            self.sound_files.push(SoundFile { name: name.clone(), path, place: field.node.place() });
        }
        Ok(name)
    }

    /// Notes that `field` names something, and gives the name back.
    pub fn refer(&mut self, to: Referent, name: &str, field: Field<'_>) -> String {
        self.references.push(Reference { to, name: name.to_owned(), place: field.node.place() });
        name.to_owned()
    }
}

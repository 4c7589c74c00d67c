//! The top tables of a level's files, read as one.

use super::document::{Document, Field, Result, Table};

/// Those of the included files come first, and the level's own is the last.
pub(super) struct Tops<'a>(Vec<Table<'a>>);

impl<'a> Tops<'a> {
    pub fn new(included: &'a [Document<'a>], own: Table<'a>) -> Result<Self> {
        included.iter().map(Document::top).chain([Ok(own)]).collect::<Result<_>>().map(Self)
    }

    pub fn all(&self) -> &[Table<'a>] {
        &self.0
    }

    pub fn own(&self) -> Table<'a> {
        self.0[self.0.len() - 1]
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|top| top.has(key))
    }

    /// The one whose setting counts: the last that has it.
    pub fn with(&self, key: &str) -> Table<'a> {
        self.0.iter().copied().rfind(|top| top.has(key)).unwrap_or(self.own())
    }

    /// As [`Table::named`]. A name comes once for each file that defines it.
    pub fn named(&self, key: &str) -> Result<Vec<Field<'a>>> {
        self.gather(|top| top.named(key))
    }

    pub fn each(&self, kind: &str) -> Result<Vec<Field<'a>>> {
        self.gather(|top| top.each(kind))
    }

    pub fn each_of(&self, kinds: &[&str]) -> Result<Vec<Field<'a>>> {
        self.gather(|top| top.each_of(kinds))
    }

    fn gather(&self, of: impl Fn(Table<'a>) -> Result<Vec<Field<'a>>>) -> Result<Vec<Field<'a>>> {
        self.0.iter().try_fold(Vec::new(), |mut all, &top| {
            all.extend(of(top)?);
            Ok(all)
        })
    }
}

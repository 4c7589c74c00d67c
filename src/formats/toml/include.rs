//! `include`: the other files that a level is made of.

use std::path::{Path, PathBuf};

use super::document::{Document, Field, Result, Table};
use crate::formats::io::files::Files;
use crate::formats::io::path::simplified;
use crate::formats::io::source::Source;
use crate::formats::io::text::decode;
use crate::level::rules::SourceFile;

const DEEPEST: usize = 16;
const MOST_FILES: usize = 256;
/// Of them all. They then have fewer tokens than a level may.
const MOST_BYTES: usize = 15 << 20;

/// Every file that a level includes, once, and after those that it includes itself.
pub(super) fn read(top: Table<'_>, files: &mut Files) -> Result<Vec<SourceFile>> {
    let open = vec![simplified(top.whole.node.source().path)];
    let mut includes = Includes { files, open, read: Vec::new(), bytes: 0 };
    includes.add_those_of(top)?;
    Ok(includes.read)
}

/// Their tables get ids beyond those of the level's own.
pub(super) fn parse<'a>(included: &'a [SourceFile], level: Source<'_>) -> Result<Vec<Document<'a>>> {
    let mut end = level.text.len();
    let parse = |SourceFile { path, text }: &'a SourceFile| {
        let first_id = end + 1;
        end = first_id + text.len();
        Document::parse(Source { path, text }, first_id as u32)
    };
    included.iter().map(parse).collect()
}

struct Includes<'a> {
    files: &'a mut Files,
    /// The level, and each file that led from it to the one that is being read.
    open: Vec<PathBuf>,
    read: Vec<SourceFile>,
    bytes: usize,
}

impl Includes<'_> {
    fn add_those_of(&mut self, top: Table<'_>) -> Result<()> {
        top.field("include").map_or(Ok(Vec::new()), Field::one_or_many)?.into_iter().try_for_each(|name| self.add(name))
    }

    fn add(&mut self, name: Field<'_>) -> Result<()> {
        let path = self.files.folders.locate(name.node.referrer(), name.text()?);
        let identity = simplified(&path);
        if let Some(first) = self.open.iter().position(|open| *open == identity) {
            let ring: Vec<_> = self.open[first..].iter().chain([&identity]).map(|path| file_name(path)).collect();
            return Err(name.error(format_args!("a file cannot include itself: {}", ring.join(" includes "))));
        }
        if self.read.iter().any(|file| simplified(&file.path) == identity) {
            return Ok(());
        }
        if self.open.len() > DEEPEST || self.open.len() + self.read.len() > MOST_FILES {
            return Err(name.error(format_args!("the limit is {MOST_FILES} included files, {DEEPEST} deep")));
        }
        let bytes = self.files.read(&path).map_err(|error| name.error(error.headline()))?;
        self.bytes += bytes.len();
        if self.bytes > MOST_BYTES {
            return Err(name.error("the included files are over the limit of 15 MiB"));
        }
        let text = decode(&bytes).into_owned();
        self.open.push(identity);
        self.add_those_of(Document::parse(Source { path: &path, text: &text }, 0)?.top()?)?;
        self.open.pop();
        self.read.push(SourceFile { path, text });
        Ok(())
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

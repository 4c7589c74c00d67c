use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::level::keys::printable;
use crate::level::rules;

/// How many bytes of a long line are shown each side of a fault.
const CONTEXT: usize = 100;

/// Why a file could not be read.
///
/// It displays as the file, the place and the cause; for text, the line follows with a caret under
/// the fault. It holds no control character but the line break.
#[derive(Clone)]
pub struct LoadError(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    path: PathBuf,
    cause: String,
    place: Option<Place>,
    files: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
struct Place {
    line: usize,
    column: usize,
    offset: usize,
    excerpt: String,
}

/// As it displays, since this is what `main` prints of an error that it returns.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl LoadError {
    /// An error in the file at `path`. For a binary file, start the `cause` with the place, as in "byte 40: ...".
    pub fn new(path: &Path, cause: impl Display) -> Self {
        Self(Box::new(Details { path: path.to_owned(), cause: printable(cause), place: None, files: Vec::new() }))
    }

    /// An error in the bytes `span` of `text`, which the file at `path` holds. It gets a line, a column and a caret.
    ///
    /// ```
    /// use glyphray::LoadError;
    ///
    /// let error = LoadError::in_text("a.txt".as_ref(), "size 2\nsize big", 12..15, "this is not a number");
    /// assert!(error.to_string().starts_with("a.txt:2:6: this is not a number"));
    /// ```
    pub fn in_text(path: &Path, text: &str, span: Range<usize>, cause: impl Display) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let line = text[..start].matches('\n').count() + 1;
        let column = text[line_start..start].chars().count() + 1;

        let shown_start = text.floor_char_boundary(start.saturating_sub(CONTEXT).max(line_start));
        let shown_end = text.floor_char_boundary((start + CONTEXT).min(line_end));
        let end = text.floor_char_boundary(span.end.clamp(start, shown_end));
        let [before, fault, after] =
            [shown_start..start, start..end, end..shown_end].map(|part| printable(&text[part]));
        let caret = AnnotationKind::Primary.span(before.len()..before.len() + fault.len());
        let snippet = Snippet::source([before, fault, after].concat()).line_start(line).annotation(caret);
        let excerpt = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);

        let mut error = Self::new(path, cause);
        error.0.place = Some(Place { line, column, offset: start, excerpt });
        error
    }

    /// An error at a place that was kept while a level loaded.
    pub(crate) fn at(place: &rules::Place, cause: impl Display) -> Self {
        Self::in_text(&place.file.path, &place.file.text, place.span.clone(), cause)
    }

    /// For a fault in text that was made from the file, whose places would mean nothing to the user.
    pub(in crate::formats) fn without_place(mut self) -> Self {
        self.0.place = None;
        self
    }

    pub(in crate::formats) fn with_files(mut self, files: Vec<PathBuf>) -> Self {
        self.0.files = files;
        self
    }

    /// The file that has the fault.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The line of the fault, from 1, if the file is text.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The byte at which the fault starts, if the file is text. It is counted in the text as UTF-8.
    pub fn offset(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.offset)
    }

    /// What is wrong, without the file and the place.
    pub fn reason(&self) -> &str {
        &self.0.cause
    }

    /// Every file that was read or looked for until the fault. A change to any of them may fix it.
    pub fn files(&self) -> &[PathBuf] {
        &self.0.files
    }

    /// The first line of the display.
    pub(in crate::formats) fn headline(&self) -> String {
        let place = self.0.place.as_ref().map(|place| format!(":{}:{}", place.line, place.column)).unwrap_or_default();
        format!("{}{place}: {}", printable(self.0.path.display()), self.0.cause)
    }
}

impl Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        match &self.0.place {
            Some(place) => write!(f, "\n{}", place.excerpt),
            None => Ok(()),
        }
    }
}

impl std::error::Error for LoadError {}

#[cfg(not(feature = "formats"))]
pub(in crate::formats) fn left_out_of_build(format: &str) -> String {
    format!("{format} takes glyphray's Cargo feature `formats`, which this program was built without")
}

//! A parsed level, whose values know where they are in the file, so that every error gets a caret.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use crate::formats::io::error::LoadError;
use crate::formats::io::files::Files;
use crate::formats::io::source::{Mistakes, Source};
use crate::level::keys::{self, Node, is_odd_space, quoted, suggestion};
use crate::level::rules::{Place, SourceFile};
use crate::level::schema::{FORMAT, LEVEL};

pub(in crate::formats) type Result<T> = std::result::Result<T, LoadError>;
pub(in crate::formats) type Field<'a> = keys::Field<'a, TomlNode<'a>>;
pub(in crate::formats) type Table<'a> = keys::Table<'a, TomlNode<'a>>;

const LARGEST_LEVEL: usize = 64 << 20;
/// Each takes about 80 bytes while it is parsed. A box with a place, a size and a colour has 32.
const MOST_TOKENS: usize = 16_000_000;

pub(in crate::formats) fn check_size(text: &str, path: &Path) -> Result<()> {
    if text.len() > LARGEST_LEVEL {
        return Err(LoadError::new(path, "the level is over the limit of 64 MiB"));
    }
    let mut tokens = toml_parser::Source::new(text).lex().filter(|token| token.kind() != TokenKind::Whitespace);
    if text.len() > MOST_TOKENS && tokens.nth(MOST_TOKENS).is_some() {
        let cause = "the level is over the limit of 16 million TOML tokens: put large meshes in model files";
        return Err(LoadError::new(path, cause));
    }
    Ok(())
}

/// Parses a level, checks its format and the keys at its top, and hands over that table.
pub(in crate::formats) fn with_top<T>(text: &str, path: &Path, take: impl FnOnce(Table<'_>) -> Result<T>) -> Result<T> {
    let document = Document::parse(Source { path, text }, 0)?;
    let top = document.top()?;
    if !top.has("format") {
        return Err(top.whole.error(format_args!("a level starts with `format = {FORMAT}`")));
    }
    take(top)
}

fn check_format(field: Field<'_>) -> Result<()> {
    match field.integer_in(i64::MIN, i64::MAX)? {
        FORMAT => Ok(()),
        other => Err(field.error(format_args!("this glyphray reads format {FORMAT}, not {other}"))),
    }
}

/// Text that is pasted from a page may have no-break spaces. They cannot be seen, and the parser takes them for words.
fn syntax_error(source: Source<'_>, span: Range<usize>, cause: &str) -> LoadError {
    let start = source.text.floor_char_boundary(span.start.saturating_sub(1));
    let mut near = source.text[start..].char_indices().take_while(|&(at, _)| start + at <= span.end);
    match near.find(|&(_, character)| is_odd_space(character)) {
        Some((at, space)) => source.error_at(
            start + at..start + at + space.len_utf8(),
            format_args!("this is U+{:04X}, which only looks like a space: type a plain one", u32::from(space)),
        ),
        None => source.error_at(span, cause),
    }
}

/// A level, or a file that it includes.
pub(super) struct Document<'a> {
    source: Source<'a>,
    root: Spanned<DeValue<'a>>,
    /// What its tables' ids count from.
    first_id: u32,
    /// A file in the folder that its names count from.
    referrer: PathBuf,
    /// A copy of the source, made if something has to point into it after loading.
    file: OnceCell<Arc<SourceFile>>,
    mistakes: RefCell<Mistakes>,
}

impl<'a> Document<'a> {
    pub fn parse(source: Source<'a>, first_id: u32) -> Result<Self> {
        let parsed = DeTable::parse(source.text)
            .map_err(|error| syntax_error(source, error.span().unwrap_or_default(), error.message()))?;
        let root = Spanned::new(0..0, DeValue::Table(parsed.into_inner()));
        let folder = root.get_ref().get("folder").and_then(|folder| folder.get_ref().as_str()).unwrap_or_default();
        let referrer = source.path.parent().unwrap_or(Path::new("")).join(folder).join("_");
        Ok(Self { source, root, first_id, referrer, file: OnceCell::new(), mistakes: RefCell::default() })
    }

    /// Checks its format, if it gives one, and the keys at its top.
    pub fn top(&'a self) -> Result<Table<'a>> {
        let whole = Field { node: TomlNode { document: self, spanned: &self.root }, key: "level", ty: &LEVEL };
        // A later format has keys that this one lacks, so the version is the first thing to check.
        whole.unchecked_table()?.get_with("format", check_format)?;
        let top = whole.table()?;
        top.get::<&str>("folder")?;
        Ok(top)
    }
}

/// One value of the file.
#[derive(Clone, Copy)]
pub(in crate::formats) struct TomlNode<'a> {
    document: &'a Document<'a>,
    spanned: &'a Spanned<DeValue<'a>>,
}

impl<'a> TomlNode<'a> {
    pub fn value(self) -> &'a DeValue<'a> {
        self.spanned.get_ref()
    }

    pub fn span(self) -> Range<usize> {
        self.spanned.span()
    }

    pub fn source(self) -> Source<'a> {
        self.document.source
    }

    pub fn referrer(self) -> &'a Path {
        &self.document.referrer
    }

    /// For a fault that shows only later.
    pub fn place(self) -> Place {
        let Source { path, text } = self.source();
        let copy = || Arc::new(SourceFile { path: path.to_owned(), text: text.to_owned() });
        Place { file: self.document.file.get_or_init(copy).clone(), span: self.span() }
    }

    /// As the file has it.
    pub fn raw_text(self) -> &'a str {
        &self.source().text[self.span()]
    }

    /// An error in some bytes of a string. If that is written with escapes, it is in the whole.
    pub fn error_within(self, bytes: Range<usize>, cause: impl Display) -> LoadError {
        let (raw, start) = (self.raw_text(), self.span().start + 1);
        match raw.get(1..raw.len().saturating_sub(1)) == self.as_text() {
            true => self.source().error_at(start + bytes.start..start + bytes.end, cause),
            false => self.error(cause),
        }
    }

    /// Gives one warning for all of the file's.
    pub fn report_mistakes(self, files: &mut Files) {
        self.document.mistakes.borrow().report(self.source(), files);
    }
}

impl<'a> Node<'a> for TomlNode<'a> {
    type Error = LoadError;

    fn as_flag(self) -> Option<bool> {
        self.value().as_bool()
    }

    fn as_integer(self) -> Option<i64> {
        self.value().as_integer().and_then(|integer| i64::from_str_radix(integer.as_str(), integer.radix()).ok())
    }

    fn as_f64(self) -> Option<f64> {
        match self.value() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.as_integer().map(|integer| integer as f64),
        }
    }

    fn as_f32(self) -> Option<f32> {
        match self.value() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.as_integer().map(|integer| integer as f32),
        }
    }

    fn as_text(self) -> Option<&'a str> {
        self.value().as_str()
    }

    fn items(self) -> Option<impl ExactSizeIterator<Item = Self>> {
        Some(self.value().as_array()?.iter().map(move |spanned| Self { spanned, ..self }))
    }

    fn entries(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        let entries = self.value().as_table()?.iter();
        Some(entries.map(move |(key, spanned)| (&**key.get_ref(), Self { spanned, ..self })))
    }

    fn error(self, cause: impl Display) -> LoadError {
        self.source().error_at(self.span(), cause)
    }

    fn unknown_keys(self, unknown: &[&str], noun: &str, known: &[&str]) -> LoadError {
        let keys = self.value().as_table().into_iter().flat_map(|table| table.keys());
        let first = keys.filter(|key| !known.contains(&&**key.get_ref())).min_by_key(|key| key.span().start);
        let (name, span) = first.map_or((unknown[0], self.span()), |key| (key.get_ref(), key.span()));
        let advice = if is_setting(name) {
            "it belongs above the first table".to_owned()
        } else if name == "scatter" && known.contains(&"repeat") {
            "it belongs in `repeat`".to_owned()
        } else {
            suggestion(name, known.iter().copied())
        };
        self.source().error_at(span, format_args!("unknown {noun} {}; {advice}", quoted(name)))
    }

    fn missing_key(self, table: &str, key: &str) -> LoadError {
        self.error(format_args!("{} needs `{key}`", quoted(table)))
    }

    fn warn(self, cause: impl Display) {
        self.document.mistakes.borrow_mut().add(self.raw_text(), cause);
    }
}

/// Whether it is a key of the top of the file that is not a table. After a header, TOML puts it in that table.
fn is_setting(name: &str) -> bool {
    LEVEL.table().and_then(|top| top.declared(name)).is_some_and(|key| key.ty.table().is_none())
}

impl Field<'_> {
    /// The offset at which it starts, or in an included file a number beyond the level's. What it places has this id.
    pub(in crate::formats) fn id(self) -> u32 {
        self.node.document.first_id + self.node.span().start as u32
    }
}

/// What needs a value's place in the file.
impl<'a> Table<'a> {
    pub(in crate::formats) fn id(self) -> u32 {
        self.whole.id()
    }

    pub(in crate::formats) fn in_file_order(self) -> Vec<Field<'a>> {
        let mut fields: Vec<_> = self.fields().collect();
        fields.sort_by_key(|field| field.node.span().start);
        fields
    }

    /// The entries of the table under `key`, which are of the user's naming, in the order of the file.
    pub(in crate::formats) fn named(self, key: &str) -> Result<Vec<Field<'a>>> {
        Ok(self.table(key)?.map(Self::in_file_order).unwrap_or_default())
    }

    /// The tables of several kinds, in the order of the file.
    pub(in crate::formats) fn each_of(self, kinds: &[&str]) -> Result<Vec<Field<'a>>> {
        let mut fields = kinds.iter().map(|kind| self.each(kind)).collect::<Result<Vec<_>>>()?.concat();
        fields.sort_by_key(|field| field.node.span().start);
        Ok(fields)
    }
}

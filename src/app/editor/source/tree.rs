//! Every value of a document as one kind of node, which knows where it is in the text.

use std::fmt::Display;
use std::ops::Range;

use glam::{DVec2, DVec3, IVec2};
use toml_edit::{Document, Item, Table, Value};

use super::key_path::KeyPath;
use crate::formats::toml_writer::{Entries, inline_table, list, list_in_lines, quote};
use crate::level::keys::{self, Field, FromField};

/// In bytes, on one line.
const LONGEST_LIST: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    Number(f64),
    Text(String),
    Flag(bool),
    Date,
    /// `[a, b]`
    List,
    /// `{ a = 1 }`
    Inline,
    /// The `a` of `a.b = 1`.
    Dotted,
    /// `[a]`, one `[[a]]`, or the top of the file.
    Section,
    /// The `a` of `[a.b]`.
    Implied,
    /// All the `[[a]]`.
    Sections,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub key: String,
    pub form: NodeKind,
    /// A value's text; for a section, where its header starts; for other tables, where their first child does.
    pub span: Range<usize>,
    /// Where the last word of its key starts.
    key_start: usize,
    /// A number, a flag or a date as it is written.
    raw: String,
    /// In the order of the text.
    pub children: Vec<Node>,
}

impl Node {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let document = Document::parse(text).map_err(|error| error.message().to_owned())?;
        let mut root =
            Self { form: NodeKind::Section, span: 0..0, ..Self::of_table(String::new(), document.as_table()) };
        root.visit(&mut |node| {
            if matches!(node.form, NodeKind::Number(_) | NodeKind::Flag(_) | NodeKind::Date) {
                text[node.span.clone()].clone_into(&mut node.raw);
            }
        });
        Ok(root)
    }

    /// One `[[kind]]` as a document of its own, which starts at `offset` of the text that it is from.
    pub(super) fn into_document(mut self, kind: &str, offset: usize) -> Self {
        self.key = "0".to_owned();
        self.visit(&mut |node| {
            node.span = node.span.start - offset..node.span.end - offset;
            node.key_start -= offset;
        });
        Self::new(String::new(), NodeKind::Section, Some(0..0), vec![Self::sections(kind, vec![self])])
    }

    pub(super) fn sections(kind: &str, tables: Vec<Self>) -> Self {
        Self::new(kind.to_owned(), NodeKind::Sections, None, tables)
    }

    fn visit(&mut self, change: &mut impl FnMut(&mut Self)) {
        change(self);
        self.children.iter_mut().for_each(|child| child.visit(change));
    }

    /// Itself, and all that is in it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(&node.children)))
    }

    /// Where its headers start.
    pub(super) fn headers(&self) -> Vec<usize> {
        let inner = self.children.iter().filter(|child| !child.is_value()).flat_map(Self::headers);
        inner.chain((self.form == NodeKind::Section).then_some(self.span.start)).collect()
    }

    /// As it would be written on one line.
    pub fn inline(&self) -> String {
        match &self.form {
            _ if self.is_table() => inline_table(&self.entries()),
            NodeKind::List | NodeKind::Sections => list(self.children.iter().map(Self::inline)),
            NodeKind::Text(text) => quote(text),
            _ => self.raw.clone(),
        }
    }

    pub fn entries(&self) -> Entries {
        self.children.iter().map(|child| (child.key.clone(), child.inline())).collect()
    }

    /// As [`Self::entries`], to go under a header. A long list has an item to a line.
    pub fn entries_in_lines(&self) -> Entries {
        let value = |child: &Self| match child.inline() {
            long if long.len() > LONGEST_LIST && child.is_list() => {
                list_in_lines(child.children.iter().map(Self::inline))
            }
            short => short,
        };
        self.children.iter().map(|child| (child.key.clone(), value(child))).collect()
    }

    fn new(key: String, form: NodeKind, span: Option<Range<usize>>, mut children: Vec<Self>) -> Self {
        children.sort_by_key(|child| child.span.start);
        let start = match form {
            NodeKind::Dotted | NodeKind::Implied | NodeKind::Sections => {
                children.iter().map(|child| child.key_start).min()
            }
            NodeKind::Section => span.as_ref().map(|span| span.start),
            _ => None,
        };
        let span = start.map(|start| start..start).or(span).unwrap_or_default();
        Self { key, form, key_start: span.start, span, raw: String::new(), children }
    }

    fn keyed(mut self, key: Option<&toml_edit::Key>) -> Self {
        if self.is_value() {
            self.key_start = key.and_then(toml_edit::Key::span).map_or(self.key_start, |span| span.start);
        }
        self
    }

    fn of_table(key: String, table: &Table) -> Self {
        let child = |(key, item): (&str, &Item)| {
            let node = match item {
                Item::Value(value) => Self::of_value(key.to_owned(), value),
                Item::Table(table) => Self::of_table(key.to_owned(), table),
                Item::ArrayOfTables(tables) => {
                    let items =
                        tables.iter().enumerate().map(|(index, table)| Self::of_table(index.to_string(), table));
                    Self::new(key.to_owned(), NodeKind::Sections, None, items.collect())
                }
                Item::None => return None,
            };
            Some(node.keyed(table.key(key)))
        };
        let form = if table.is_dotted() {
            NodeKind::Dotted
        } else if table.is_implicit() {
            NodeKind::Implied
        } else {
            NodeKind::Section
        };
        Self::new(key, form, table.span(), table.iter().filter_map(child).collect())
    }

    fn of_value(key: String, value: &Value) -> Self {
        let (form, children) = match value {
            Value::String(text) => (NodeKind::Text(text.value().clone()), Vec::new()),
            Value::Integer(number) => (NodeKind::Number(*number.value() as f64), Vec::new()),
            Value::Float(number) => (NodeKind::Number(*number.value()), Vec::new()),
            Value::Boolean(flag) => (NodeKind::Flag(*flag.value()), Vec::new()),
            Value::Datetime(_) => (NodeKind::Date, Vec::new()),
            Value::Array(items) => (
                NodeKind::List,
                items.iter().enumerate().map(|(index, item)| Self::of_value(index.to_string(), item)).collect(),
            ),
            Value::InlineTable(table) => {
                let children =
                    table.iter().map(|(key, value)| Self::of_value(key.to_owned(), value).keyed(table.key(key)));
                (if table.is_dotted() { NodeKind::Dotted } else { NodeKind::Inline }, children.collect())
            }
        };
        Self::new(key, form, value.span(), children)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.form, NodeKind::Inline | NodeKind::Dotted | NodeKind::Section | NodeKind::Implied)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.form, NodeKind::List | NodeKind::Sections)
    }

    /// Whether it is written in one piece, after an `=` or in a list.
    pub(super) fn is_value(&self) -> bool {
        !matches!(self.form, NodeKind::Dotted | NodeKind::Section | NodeKind::Implied | NodeKind::Sections)
    }

    /// The values that are written directly in it, with dotted keys or plain ones, in the order of the text.
    pub(super) fn values(&self) -> Vec<&Self> {
        let of_child = |child| match child {
            &Self { form: NodeKind::Dotted, .. } => child.values(),
            _ => Vec::from_iter(child.is_value().then_some(child)),
        };
        let mut values: Vec<_> = self.children.iter().flat_map(of_child).collect();
        values.sort_by_key(|value| value.span.start);
        values
    }

    pub(super) fn key_start(&self) -> usize {
        self.key_start
    }

    /// Where the last of its text is.
    pub fn end(&self) -> usize {
        if self.is_value() {
            self.span.end
        } else {
            self.children.iter().map(Self::end).fold(self.span.end, usize::max)
        }
    }

    /// The innermost entry whose key, value or header has the byte at `offset` of `text`.
    pub fn key_path_at(&self, offset: usize, text: &str) -> Option<KeyPath> {
        let within = |child: &Self| {
            let is_on_line = offset.max(child.span.start) <= text.len()
                && !text.as_bytes()[offset.min(child.span.start)..offset.max(child.span.start)].contains(&b'\n');
            let is_here = match child.form {
                NodeKind::Section => is_on_line,
                NodeKind::Dotted => is_on_line && offset <= child.span.start && self.form != NodeKind::Inline,
                _ => (child.key_start..child.span.end).contains(&offset),
            };
            let inner = child.key_path_at(offset, text).or(is_here.then(KeyPath::default))?;
            Some(KeyPath([vec![child.key.clone()], inner.0].concat()))
        };
        let near = |child: &&Self| !child.is_value() || (child.key_start..child.span.end).contains(&offset);
        self.children.iter().filter(near).find_map(within)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if self.is_list() {
            self.children.get(key.parse::<usize>().ok()?)
        } else {
            self.children.iter().find(|child| child.key == key)
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let NodeKind::Text(text) = &self.form { Some(text) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let NodeKind::Number(number) = self.form { Some(number).filter(|number| number.is_finite()) } else { None }
    }

    /// A key's value, if it is there and of this type. The editor also shows levels that have faults.
    fn read<'a, T: FromField<'a>>(&'a self, key: &str) -> Option<T> {
        let node = self.get(key)?;
        Field::untyped(node, &node.key).read().ok()
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.read(key)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.read(key)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.read(key)
    }

    pub fn vector(&self, key: &str) -> Option<DVec3> {
        self.read(key)
    }

    /// Three numbers, or one for them all.
    pub fn per_axis(&self, key: &str) -> Option<DVec3> {
        self.vector(key).or(self.number(key).map(DVec3::splat))
    }

    pub fn two_numbers(&self, key: &str) -> Option<DVec2> {
        self.read(key)
    }

    /// Its `size`, which on the canvas may be two numbers.
    pub fn size(&self) -> Option<DVec3> {
        self.per_axis("size").or(self.two_numbers("size").map(|size| size.extend(1.0)))
    }

    /// A pixel of the canvas.
    pub fn pair(&self, key: &str) -> Option<IVec2> {
        self.two_numbers(key).map(|pair| pair.round().as_ivec2())
    }
}

impl<'a> keys::Node<'a> for &'a Node {
    /// Only the loader reports faults.
    type Error = ();

    fn as_flag(self) -> Option<bool> {
        if let NodeKind::Flag(flag) = self.form { Some(flag) } else { None }
    }

    fn as_integer(self) -> Option<i64> {
        self.as_number().filter(|number| number.fract() == 0.0).map(|number| number as i64)
    }

    fn as_f64(self) -> Option<f64> {
        self.as_number()
    }

    fn as_text(self) -> Option<&'a str> {
        Node::as_text(self)
    }

    fn items(self) -> Option<impl ExactSizeIterator<Item = Self>> {
        self.is_list().then(|| self.children.iter())
    }

    fn entries(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        self.is_table().then(|| self.children.iter().map(|child| (child.key.as_str(), child)))
    }

    fn error(self, _: impl Display) {}
}

//! Fields and tables: nodes that know their key and their type.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt::Display;

use super::messages::{quoted, suggestion};
use super::node::{Node, ValueNode};
use crate::level::schema::{Key, TableType, Type};

/// The type of a value that the schema says nothing of.
static UNTYPED: Type = Type::Any;

/// A Rust type that a field can be read as. The field's own type gives the range.
pub(crate) trait FromField<'a>: Sized {
    fn from_field<N: Node<'a>>(field: Field<'a, N>) -> Result<Self, N::Error>;
}

/// A value, with its type in the schema.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a, N> {
    pub node: N,
    /// The key that the value, or the list that it is in, stands under.
    pub key: &'a str,
    pub ty: &'a Type,
}

impl<'a, N: Node<'a>> Field<'a, N> {
    /// A value that is to be read with no limits but those of the Rust type.
    pub fn untyped(node: N, key: &'a str) -> Self {
        Self { node, key, ty: &UNTYPED }
    }

    pub fn read<T: FromField<'a>>(self) -> Result<T, N::Error> {
        T::from_field(self)
    }

    pub fn text(self) -> Result<&'a str, N::Error> {
        self.node.as_text().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn is_text(self) -> bool {
        self.node.as_text().is_some()
    }

    pub fn is_list(self) -> bool {
        self.node.items().is_some()
    }

    pub fn is_table(self) -> bool {
        self.node.entries().is_some()
    }

    /// How many items it has, if it is a list.
    pub fn item_count(self) -> Option<usize> {
        self.node.items().map(|items| items.len())
    }

    /// The loader passes through the file to find the line, so never make one only to throw it away.
    pub fn error(self, cause: impl Display) -> N::Error {
        self.node.error(cause)
    }

    pub fn expected(self, what: impl Display) -> N::Error {
        self.error(format_args!("{} should be {what}", quoted(self.key)))
    }

    /// Its items, if it is a list.
    pub fn items(self) -> Option<impl ExactSizeIterator<Item = Self>> {
        let has_tables = self.node.items()?.next().is_some_and(|first| first.entries().is_some());
        let ty = self.ty.item(has_tables).unwrap_or(&UNTYPED);
        Some(self.node.items()?.map(move |node| Self { node, key: self.key, ty }))
    }

    pub fn list(self) -> Result<Vec<Self>, N::Error> {
        self.items().map(Vec::from_iter).ok_or_else(|| self.expected("a list in square brackets"))
    }

    /// Its items, or else itself.
    pub fn one_or_many(self) -> Result<Vec<Self>, N::Error> {
        if self.is_list() { self.list() } else { Ok(vec![self]) }
    }

    /// What its text stands for among `options`.
    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Result<T, N::Error> {
        let words = options.iter().map(|option| option.0);
        let Some(word) = self.node.as_text() else {
            let words: Vec<_> = words.map(quoted).collect();
            return Err(self.expected(format_args!("one of {}, in quotes", words.join(", "))));
        };
        match options.iter().find(|option| option.0 == word) {
            Some(option) => Ok(option.1),
            None => Err(self.error(format_args!("unknown {} {}; {}", self.key, quoted(word), suggestion(word, words)))),
        }
    }

    /// The entry that its text names. `noun` says what the entries are.
    pub fn lookup<'m, T>(
        self,
        noun: &str,
        entries: &'m BTreeMap<impl Borrow<str> + Ord, T>,
    ) -> Result<&'m T, N::Error> {
        let name = self.text()?;
        let advice = || suggestion(name, entries.keys().map(Borrow::borrow));
        entries.get(name).ok_or_else(|| self.error(format_args!("unknown {noun} {}; {}", quoted(name), advice())))
    }

    /// A table that has only the keys that the schema allows it.
    pub fn table(self) -> Result<Table<'a, N>, N::Error> {
        self.table_of("key")
    }

    /// As [`Self::table`], where a message calls each key a `noun`.
    pub fn table_of(self, noun: &str) -> Result<Table<'a, N>, N::Error> {
        match self.ty.table().filter(|ty| ty.other_keys.is_none()) {
            Some(ty) => self.table_with(noun, ty.key_names()),
            None => self.unchecked_table(),
        }
    }

    /// A table that has only the keys that are `known`.
    pub fn table_with<'k>(
        self,
        noun: &str,
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Result<Table<'a, N>, N::Error> {
        if let Some(first) = known.clone().next().filter(|_| !self.is_table() && !self.is_list()) {
            return Err(self.expected(format_args!("a table, such as `{{ {first} = ... }}`")));
        }
        self.unchecked_table()?.only(noun, known)
    }

    /// A table, whatever keys it has.
    pub fn unchecked_table(self) -> Result<Table<'a, N>, N::Error> {
        if self.is_table() {
            Ok(Table { whole: self, ty: self.ty.table() })
        } else if self.is_list() {
            Err(self.expected(format_args!("one table: write [{}]", self.key)))
        } else {
            Err(self.expected("a table"))
        }
    }
}

/// A field that is a table.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a, N> {
    pub whole: Field<'a, N>,
    pub ty: Option<&'a TableType>,
}

impl<'a, N: Node<'a>> Table<'a, N> {
    /// The same table as another type, such as the variant that its tag names. Its keys are not checked.
    pub fn with_type(self, ty: &'a TableType) -> Self {
        Self { ty: Some(ty), ..self }
    }

    /// As [`Self::with_type`], but it has to have only that type's keys.
    pub fn checked_as(self, ty: &'a TableType) -> Result<Self, N::Error> {
        self.with_type(ty).only("key", ty.key_names())
    }

    fn only<'k>(self, noun: &str, known: impl Iterator<Item = &'k str> + Clone) -> Result<Self, N::Error> {
        let keys = self.entries().map(|(key, _)| key);
        let unknown: Vec<_> = keys.filter(|key| !known.clone().any(|known| known == *key)).collect();
        if unknown.is_empty() {
            return Ok(self);
        }
        Err(self.whole.node.unknown_keys(&unknown, noun, &Vec::from_iter(known)))
    }

    /// The key that it stands under, such as `box` for each `[[box]]`.
    pub fn kind(self) -> &'a str {
        self.whole.key
    }

    fn entries(self) -> impl Iterator<Item = (&'a str, N)> {
        self.whole.node.entries().into_iter().flatten()
    }

    fn typed(self, (key, node): (&'a str, N)) -> Field<'a, N> {
        Field { node, key, ty: self.schema_of(key).map_or(&UNTYPED, |key| &key.ty) }
    }

    fn schema_of(self, key: &str) -> Option<&'a Key> {
        self.ty?.key(key)
    }

    pub fn fields(self) -> impl Iterator<Item = Field<'a, N>> {
        self.entries().map(move |entry| self.typed(entry))
    }

    pub fn has(self, key: &str) -> bool {
        self.entries().any(|(own, _)| own == key)
    }

    pub fn field(self, key: &str) -> Option<Field<'a, N>> {
        self.entries().find(|(own, _)| *own == key).map(|entry| self.typed(entry))
    }

    /// The first of these keys that it has.
    pub fn any_of(self, keys: &[&str]) -> Option<Field<'a, N>> {
        keys.iter().find_map(|key| self.field(key))
    }

    pub fn require(self, key: &str) -> Result<Field<'a, N>, N::Error> {
        self.field(key).ok_or_else(|| self.missing(key))
    }

    pub fn missing(self, key: &str) -> N::Error {
        self.whole.node.missing_key(self.kind(), key)
    }

    /// A key's value, if the table has the key.
    pub fn get<T: FromField<'a>>(self, key: &str) -> Result<Option<T>, N::Error> {
        self.get_with(key, Field::read)
    }

    /// As [`Self::get`], with a reader of your own.
    pub fn get_with<T>(
        self,
        key: &str,
        read: impl FnOnce(Field<'a, N>) -> Result<T, N::Error>,
    ) -> Result<Option<T>, N::Error> {
        self.field(key).map(read).transpose()
    }

    /// A key's value, or else its default. It is an error if there is neither.
    pub fn value<T: FromField<'a>>(self, key: &str) -> Result<T, N::Error> {
        match self.field(key) {
            Some(field) => field.read(),
            None => self.default_of(key)?.read().map_err(|cause| self.whole.error(cause)),
        }
    }

    /// As [`Self::value`], for one of several words.
    pub fn choice<T: Copy>(self, key: &str, options: &[(&str, T)]) -> Result<T, N::Error> {
        match self.field(key) {
            Some(field) => field.choice(options),
            None => self.default_of(key)?.choice(options).map_err(|cause| self.whole.error(cause)),
        }
    }

    fn default_of(self, key: &str) -> Result<Field<'a, ValueNode<'a>>, N::Error> {
        let default = self.schema_of(key).and_then(|key| Some((key, key.default_value()?)));
        let (key, value) = default.ok_or_else(|| self.missing(key))?;
        Ok(Field { node: ValueNode::Value(value), key: &key.name, ty: &key.ty })
    }

    /// The table under a key, if there is one.
    pub fn table(self, key: &str) -> Result<Option<Self>, N::Error> {
        self.get_with(key, Field::table)
    }

    /// The tables written `[[key]]`. A lone `[key]` counts as one.
    pub fn each(self, key: &str) -> Result<Vec<Field<'a, N>>, N::Error> {
        match self.field(key) {
            Some(lone) if lone.is_table() => Ok(vec![Field { ty: lone.ty.item(true).unwrap_or(lone.ty), ..lone }]),
            Some(list) => list.list(),
            None => Ok(Vec::new()),
        }
    }
}

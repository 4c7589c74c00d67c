//! What the schema is written in: keys, their types, and tables of them.
//!
//! These are ordinary values, so a table of keys can also be put together while a level loads.

use std::fmt::{self, Display};
use std::slice;
use std::sync::Arc;

use crate::level::Value;

/// The largest number that a level may hold. Its square is still finite in 32 bits.
pub(crate) const LARGEST: f64 = 1e18;

/// One key of a table.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub name: String,
    pub ty: Type,
    pub fallback: Fallback,
    /// Markdown, with no full stop at the end. The editor's panel has room for only its first few words.
    pub help: String,
    /// As TOML: one to start from, or several to choose among. With none, the editor offers the default.
    pub examples: Vec<String>,
    /// The name of the table that declares it. Others may [include](TableType::including) it from there.
    pub declared_in: String,
}

/// What holds when a key is left out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fallback {
    /// It is an error.
    Required,
    /// The table does without.
    Absent,
    Default(Value),
    /// A default that depends on other keys. The loader works it out, and this says how.
    Computed(String),
}

pub(crate) fn key(name: &str, ty: impl Into<Type>, help: &str) -> Key {
    let (name, ty, help) = (name.to_owned(), ty.into(), help.to_owned());
    Key { name, ty, help, fallback: Fallback::Absent, examples: Vec::new(), declared_in: String::new() }
}

impl Key {
    pub fn required(self) -> Self {
        Self { fallback: Fallback::Required, ..self }
    }

    pub fn default(self, value: impl Literal) -> Self {
        Self { fallback: Fallback::Default(value.into_value()), ..self }
    }

    pub fn computed(self, how: &str) -> Self {
        Self { fallback: Fallback::Computed(how.to_owned()), ..self }
    }

    pub fn example(mut self, toml: &str) -> Self {
        self.examples.push(toml.to_owned());
        self
    }

    /// Values to offer, as TOML: the words that it may be, and then its examples.
    pub fn suggestions(&self) -> impl Iterator<Item = String> {
        let words =
            self.ty.alternatives().iter().flat_map(|ty| if let Type::Choice(words) = ty { &words[..] } else { &[] });
        words.map(|word| format!("\"{word}\"")).chain(self.examples.iter().cloned())
    }

    pub fn default_value(&self) -> Option<&Value> {
        if let Fallback::Default(value) = &self.fallback { Some(value) } else { None }
    }
}

/// A Rust literal that can be a default.
pub(crate) trait Literal {
    fn into_value(self) -> Value;
}

impl Literal for bool {
    fn into_value(self) -> Value {
        Value::Bool(self)
    }
}

impl Literal for i32 {
    fn into_value(self) -> Value {
        Value::Integer(self.into())
    }
}

impl Literal for f64 {
    fn into_value(self) -> Value {
        Value::Float(self)
    }
}

impl Literal for &str {
    fn into_value(self) -> Value {
        Value::Text(self.to_owned())
    }
}

impl<T: Literal, const N: usize> Literal for [T; N] {
    fn into_value(self) -> Value {
        Value::List(self.map(T::into_value).into())
    }
}

/// The values that a key may have.
#[derive(Clone, Debug)]
pub(crate) enum Type {
    Any,
    Flag,
    Number(Interval),
    Integer {
        min: i64,
        max: i64,
    },
    Text,
    /// The name of an entry in this table at the top of the level.
    Name(&'static str),
    Choice(Vec<String>),
    /// sRGB, in hexadecimal or as three numbers.
    Color,
    HexColor,
    /// Three numbers that are not all zero. Their length does not matter.
    Direction,
    /// Luau in quotes, a number or a boolean.
    Expression,
    /// Text with expressions in braces.
    Template,
    /// Two or three numbers, which a script gets in the world's axes.
    Point,
    /// The name of an entity or of some things, or `"self"` or `"other"`.
    Target,
    /// The file of another level.
    Exit,
    List {
        item: Box<Type>,
        min: usize,
        max: usize,
    },
    Table(Arc<TableType>),
    Either(Vec<Type>),
}

impl Type {
    /// Those of an `Either`, or else the type itself.
    pub fn alternatives(&self) -> &[Self] {
        if let Self::Either(alternatives) = self { alternatives } else { slice::from_ref(self) }
    }

    /// Its keys, if it may be a table.
    pub fn table(&self) -> Option<&TableType> {
        self.alternatives().iter().find_map(|ty| if let Self::Table(table) = ty { Some(&**table) } else { None })
    }

    #[cfg(feature = "cli")]
    fn replace_tables(&mut self, new: &TableType) {
        match self {
            Self::Table(table) if table.name == new.name => *self = new.clone().into(),
            Self::Table(table) => *self = TableType::clone(table).replacing(new).into(),
            Self::List { item, .. } => item.replace_tables(new),
            Self::Either(alternatives) => alternatives.iter_mut().for_each(|ty| ty.replace_tables(new)),
            _ => {}
        }
    }

    /// Its range, if it may be a number.
    pub fn interval(&self) -> Option<Interval> {
        self.alternatives().iter().find_map(|ty| if let Self::Number(interval) = ty { Some(*interval) } else { None })
    }

    /// The type of its items, if it may be a list. Of two kinds of list, `has_tables` picks one.
    pub fn item(&self, has_tables: bool) -> Option<&Self> {
        let lists = self.alternatives().iter();
        let items = lists.filter_map(|ty| if let Self::List { item, .. } = ty { Some(&**item) } else { None });
        items.min_by_key(|item| item.table().is_some() != has_tables)
    }
}

pub(crate) fn integer(min: impl Into<i64>, max: impl Into<i64>) -> Type {
    Type::Integer { min: min.into(), max: max.into() }
}

/// One of these words. The loader takes what each stands for from the same list.
pub(crate) fn choice<T>(options: &[(&str, T)]) -> Type {
    Type::Choice(options.iter().map(|(word, _)| (*word).to_owned()).collect())
}

pub(crate) fn list(item: impl Into<Type>) -> Type {
    list_of(0, usize::MAX, item)
}

pub(crate) fn list_of(min: usize, max: usize, item: impl Into<Type>) -> Type {
    Type::List { item: Box::new(item.into()), min, max }
}

pub(crate) fn pair(item: impl Into<Type>) -> Type {
    list_of(2, 2, item)
}

pub(crate) fn vector() -> Type {
    list_of(3, 3, Interval::ANY)
}

/// A number for each axis, or one for them all.
pub(crate) fn per_axis(axes: usize, interval: Interval) -> Type {
    either([interval.into(), list_of(axes, axes, interval)])
}

pub(crate) fn either(types: impl IntoIterator<Item = Type>) -> Type {
    Type::Either(types.into_iter().flat_map(|ty| ty.alternatives().to_vec()).collect())
}

/// `[[key]]`, or a lone `[key]`.
pub(crate) fn tables(table: TableType) -> Type {
    let table = Type::from(table);
    either([table.clone(), list(table)])
}

/// A table whose keys are names of the user's choosing, each for one `entry`.
pub(crate) fn map(name: &str, entry: Key) -> Type {
    TableType::new(name, []).with_other_keys(entry).into()
}

/// A range of numbers. It displays as what a number "should be".
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub min: f64,
    pub max: f64,
    pub includes_min: bool,
    pub includes_max: bool,
    unit: &'static str,
}

impl Interval {
    pub const ANY: Self = Self::closed(-LARGEST, LARGEST);
    pub const NOT_NEGATIVE: Self = Self::closed(0.0, LARGEST);
    pub const POSITIVE: Self = Self::NOT_NEGATIVE.without_min();
    pub const FRACTION: Self = Self::closed(0.0, 1.0);

    pub const fn closed(min: f64, max: f64) -> Self {
        Self { min, max, includes_min: true, includes_max: true, unit: "" }
    }

    pub const fn without_min(self) -> Self {
        Self { includes_min: false, ..self }
    }

    pub const fn without_max(self) -> Self {
        Self { includes_max: false, ..self }
    }

    /// Words that follow the range in a message.
    pub const fn with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub fn contains(self, number: f32) -> bool {
        let (min, max) = (self.min as f32, self.max as f32);
        (number > min || self.includes_min && number == min) && (number < max || self.includes_max && number == max)
    }
}

impl Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |end: f64| end == 0.0 || (1e-3..1e6).contains(&end.abs());
        let show = |end: f64| if is_plain(end) { (end as f32).to_string() } else { format!("{:e}", end as f32) };
        let (min, max) = (show(self.min), show(self.max));
        match (self.includes_min, self.max == LARGEST) {
            _ if *self == Self::ANY => write!(f, "a number between {min} and {max}"),
            (true, true) => write!(f, "{min} or more"),
            (false, true) => write!(f, "more than {min}"),
            (true, false) => write!(f, "from {min} to {max}{}", self.unit),
            (false, false) if self.includes_max => write!(f, "more than {min} and at most {max}{}", self.unit),
            (false, false) => write!(f, "between {min} and {max}{}", self.unit),
        }
    }
}

impl From<Interval> for Type {
    fn from(interval: Interval) -> Self {
        Self::Number(interval)
    }
}

/// The keys that a kind of table may have.
#[derive(Clone, Debug)]
pub(crate) struct TableType {
    /// What the manual and the JSON Schema call it.
    pub name: String,
    /// In the order in which the editor offers them.
    pub keys: Vec<Key>,
    /// What any other key is. Without this, other keys are errors.
    pub other_keys: Option<Key>,
    /// Sets of keys of which a table may have only one.
    pub exclusive: Vec<Vec<String>>,
    /// A key whose text picks one of the `variants` by its name, as an entity's `class` does.
    pub tag: Option<String>,
    pub variants: Vec<TableType>,
}

impl TableType {
    pub fn new(name: &str, keys: impl IntoIterator<Item = Key>) -> Self {
        let keys = keys.into_iter().map(|key| Key { declared_in: name.to_owned(), ..key }).collect();
        Self { name: name.to_owned(), keys, other_keys: None, exclusive: Vec::new(), tag: None, variants: Vec::new() }
    }

    /// Adds the keys of another table, except those that this one declares in its own way.
    pub fn including(mut self, shared: &Self) -> Self {
        for key in &shared.keys {
            if self.declared(&key.name).is_none() {
                self.keys.push(key.clone());
            }
        }
        self.exclusive.extend_from_slice(&shared.exclusive);
        self
    }

    pub fn with_other_keys(self, other: Key) -> Self {
        Self { other_keys: Some(Key { declared_in: self.name.clone(), ..other }), ..self }
    }

    pub fn with_only_one_of(mut self, keys: &[&str]) -> Self {
        self.exclusive.push(keys.iter().map(|&key| key.to_owned()).collect());
        self
    }

    /// Each variant has this table's keys as well as its own.
    pub fn with_variants(self, tag: &str, variants: impl IntoIterator<Item = Self>) -> Self {
        let variants = variants.into_iter().map(|variant| variant.including(&self)).collect();
        Self { tag: Some(tag.to_owned()), variants, ..self }
    }

    /// With `new` in place of every table within it that has the same name.
    #[cfg(feature = "cli")]
    pub fn replacing(mut self, new: &Self) -> Self {
        for key in self.keys.iter_mut().chain(&mut self.other_keys) {
            key.ty.replace_tables(new);
        }
        Self { variants: self.variants.into_iter().map(|variant| variant.replacing(new)).collect(), ..self }
    }

    /// One of the keys that it lists.
    pub fn declared(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    /// What a key of this name is, whether listed or of the user's choosing.
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.declared(name).or(self.other_keys.as_ref())
    }

    pub fn key_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.keys.iter().map(|key| key.name.as_str())
    }

    /// As TOML: a table that has each key that is required.
    pub fn example(&self) -> String {
        let required = self.keys.iter().filter(|key| key.fallback == Fallback::Required);
        let entries = required.filter_map(|key| Some(format!("{} = {}", key.name, key.suggestions().next()?)));
        match Vec::from_iter(entries).join(", ") {
            none if none.is_empty() => "{}".to_owned(),
            entries => format!("{{ {entries} }}"),
        }
    }

    pub fn variant(&self, name: &str) -> Option<&Self> {
        self.variants.iter().find(|variant| variant.name == name)
    }
}

impl From<TableType> for Type {
    fn from(table: TableType) -> Self {
        Self::Table(Arc::new(table))
    }
}

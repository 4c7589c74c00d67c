//! What the reader asks of a tree of values.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::messages::{quoted, suggestion};
use crate::level::Value;

/// A reference to one value of a tree, such as a parsed file.
pub(crate) trait Node<'a>: Copy {
    type Error;

    fn as_flag(self) -> Option<bool>;

    fn as_integer(self) -> Option<i64>;

    /// A number, whole or not.
    fn as_f64(self) -> Option<f64>;

    /// A tree that still has the digits can round them once, where this rounds twice.
    fn as_f32(self) -> Option<f32> {
        self.as_f64().map(|number| number as f32)
    }

    fn as_text(self) -> Option<&'a str>;

    /// Its items, if it is a list.
    fn items(self) -> Option<impl ExactSizeIterator<Item = Self>>;

    /// Its keys and values, if it is a table.
    fn entries(self) -> Option<impl Iterator<Item = (&'a str, Self)>>;

    /// An error about this value.
    fn error(self, cause: impl Display) -> Self::Error;

    /// The error for a table that has some `unknown` keys, at least one. `noun` is what its keys are called.
    fn unknown_keys(self, unknown: &[&str], noun: &str, known: &[&str]) -> Self::Error {
        let advice = suggestion(unknown[0], known.iter().copied());
        self.error(format_args!("{} is not a {noun}; {advice}", quoted(unknown[0])))
    }

    /// The error for a table, which stands under `_table`, that lacks a key.
    fn missing_key(self, _table: &str, key: &str) -> Self::Error {
        self.error(format_args!("`{key}` is missing"))
    }

    /// Notes a mistake that the level loads in spite of.
    fn warn(self, _cause: impl Display) {}
}

/// An entity's properties, or a default. These have no place in a file, so an error is only its cause.
#[derive(Clone, Copy)]
pub(crate) enum ValueNode<'a> {
    Value(&'a Value),
    Properties(&'a BTreeMap<String, Value>),
}

impl<'a> ValueNode<'a> {
    fn value(self) -> Option<&'a Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

impl<'a> Node<'a> for ValueNode<'a> {
    type Error = String;

    fn as_flag(self) -> Option<bool> {
        if let Value::Bool(flag) = self.value()? { Some(*flag) } else { None }
    }

    fn as_integer(self) -> Option<i64> {
        if let Value::Integer(integer) = self.value()? { Some(*integer) } else { None }
    }

    fn as_f64(self) -> Option<f64> {
        match *self.value()? {
            Value::Integer(integer) => Some(integer as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    fn as_text(self) -> Option<&'a str> {
        self.value()?.as_text()
    }

    fn items(self) -> Option<impl ExactSizeIterator<Item = Self>> {
        if let Value::List(items) = self.value()? { Some(items.iter().map(Self::Value)) } else { None }
    }

    fn entries(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        let (Self::Properties(entries) | Self::Value(Value::Table(entries))) = self else { return None };
        Some(entries.iter().map(|(key, value)| (key.as_str(), Self::Value(value))))
    }

    fn error(self, cause: impl Display) -> String {
        cause.to_string()
    }
}

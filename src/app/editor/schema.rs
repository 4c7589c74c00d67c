//! What the level's schema says of each place in the text. It is for offering keys and values; the loader has the last word.

use super::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::{self, list};
use crate::level::Value;
use crate::level::schema::{Key, LEVEL, TableType, Type};

fn type_at(source: &Source, key_path: &KeyPath) -> Option<&'static Type> {
    if key_path.0.is_empty() {
        Some(&LEVEL)
    } else if source.get(&key_path.parent()).is_some_and(Node::is_list) {
        type_at(source, &key_path.parent())?.item(true)
    } else {
        Some(&key_at(source, key_path)?.ty)
    }
}

/// The type of a table, which need not exist yet. An entity has that of its class, and an action that of its verb.
pub fn table_at(source: &Source, key_path: &KeyPath) -> Option<&'static TableType> {
    let node = source.get(key_path);
    let table = type_at(source, key_path)?.table().filter(|_| !node.is_some_and(Node::is_list))?;
    let tag = table.tag.as_ref().and_then(|tag| node?.text(tag));
    Some(tag.and_then(|tag| table.variant(tag)).unwrap_or(table))
}

/// None for a key that the schema lacks, or that only a game knows.
pub fn key_at(source: &Source, key_path: &KeyPath) -> Option<&'static Key> {
    let table = table_at(source, &key_path.parent())?;
    table.declared(key_path.last()).or(table.other_keys.as_ref().filter(|other| !matches!(other.ty, Type::Any)))
}

/// The keys of a table that have a value to offer. The rest, such as `[[box]]`, are added in other ways.
pub fn offered_keys(source: &Source, table: &KeyPath) -> impl Iterator<Item = &'static Key> + use<> {
    table_at(source, table).into_iter().flat_map(|table| &table.keys).filter(|key| !values_for(key).is_empty())
}

/// Whether its keys are of the user's choosing.
pub fn is_open(source: &Source, table: &KeyPath) -> bool {
    table_at(source, table).is_none_or(|table| table.other_keys.is_some())
}

pub fn help(source: &Source, key_path: &KeyPath) -> Option<&'static str> {
    key_at(source, key_path).map(|key| key.help.as_str())
}

pub fn default_number(key: &Key) -> Option<f64> {
    match *key.default_value()? {
        Value::Integer(integer) => Some(integer as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}

/// As TOML: one to start from, or several to choose among.
fn values_for(key: &Key) -> Vec<String> {
    let given: Vec<_> = key.suggestions().collect();
    match key.default_value() {
        Some(Value::Bool(default)) => vec![(!default).to_string(), default.to_string()],
        Some(default) if given.is_empty() => vec![toml_writer::value(default)],
        _ => given,
    }
}

/// The values to offer for a key, parsed.
pub struct Examples {
    pub source: Source,
}

impl Examples {
    pub fn at(source: &Source, key_path: &KeyPath) -> Self {
        let values = key_at(source, key_path).map(values_for).unwrap_or_default();
        Self {
            source: Source::parse(format!("examples = {}", list(values))).expect("the schema's examples are tested"),
        }
    }

    pub fn all(&self) -> &[Node] {
        &self.source.root().children[0].children
    }
}

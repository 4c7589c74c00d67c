//! What the level's schema says of each place in the text. It is for offering keys and values; the loader has the last word.

use std::collections::BTreeSet;
use std::path::Path;

use super::names::all_names;
use super::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::{self, list};
use crate::level::Value;
use crate::level::schema::{Key, TableType, Type};

fn type_at<'a>(source: &'a Source, key_path: &KeyPath) -> Option<&'a Type> {
    if key_path.0.is_empty() {
        Some(source.vocabulary.keys())
    } else if source.get(&key_path.parent()).is_some_and(Node::is_list) {
        type_at(source, &key_path.parent())?.item(true)
    } else {
        Some(&key_at(source, key_path)?.ty)
    }
}

/// The type of a table, which need not exist yet. An entity has that of its class, and an action that of its verb.
pub fn table_at<'a>(source: &'a Source, key_path: &KeyPath) -> Option<&'a TableType> {
    let node = source.get(key_path);
    let table = type_at(source, key_path)?.table().filter(|_| !node.is_some_and(Node::is_list))?;
    let tag = table.tag.as_ref().and_then(|tag| node?.text(tag));
    Some(tag.and_then(|tag| table.variant(tag)).unwrap_or(table))
}

/// None for a key that the schema lacks, or that only a game knows.
pub fn key_at<'a>(source: &'a Source, key_path: &KeyPath) -> Option<&'a Key> {
    let table = table_at(source, &key_path.parent())?;
    table.declared(key_path.last()).or(table.other_keys.as_ref().filter(|other| !matches!(other.ty, Type::Any)))
}

/// The keys of a table that have a value to offer. The rest, such as `[[box]]`, are added in other ways.
pub fn offered_keys<'a>(source: &'a Source, table: &KeyPath) -> impl Iterator<Item = &'a Key> + use<'a> {
    table_at(source, table).into_iter().flat_map(|table| &table.keys).filter(|key| !values_for(key).is_empty())
}

/// Whether its keys are of the user's choosing.
pub fn is_open(source: &Source, table: &KeyPath) -> bool {
    table_at(source, table).is_none_or(|table| table.other_keys.is_some())
}

pub fn help(source: &Source, key_path: &KeyPath) -> Option<String> {
    key_at(source, key_path).map(plain_help).filter(|help| !help.is_empty())
}

/// The manual's words for a key, without their links.
pub fn plain_help(key: &Key) -> String {
    let mut help = key.help.clone();
    while let Some((before, after)) = help.split_once("](")
        && let Some(((start, text), (_, rest))) = before.rsplit_once('[').zip(after.split_once(')'))
    {
        help = [start, text, rest].concat();
    }
    help
}

/// The behaviours that a table has without a table of their keys: its kind's, its scripts', and those that are `true`.
pub fn behaviours_with_no_table(source: &Source, key_path: &KeyPath) -> Vec<String> {
    let Some(table) = source.get(key_path).filter(|table| table.is_table()) else { return Vec::new() };
    let kind = table.text("class").or((key_path.parent().0 == ["kinds"]).then(|| key_path.last()));
    let inherited =
        kind.and_then(|kind| source.vocabulary.behaviours.get(kind)).into_iter().flatten().map(String::as_str);
    let scripts = table.get("script").into_iter().flat_map(|files| files.children.iter().chain([files]));
    let scripts = scripts.filter_map(|file| Path::new(file.as_text()?).file_stem()?.to_str());
    let switched_on = table.children.iter().map(|child| child.key.as_str()).filter(|key| table.flag(key) == Some(true));
    let is_bare = |name: &&str| table.get(name).is_none() || table.flag(name) == Some(true);
    let is_behaviour =
        |name: &&str| key_at(source, &key_path.join(name)).is_some_and(|key| key.declared_in == "behaviours");
    let names: BTreeSet<_> = inherited.chain(scripts).chain(switched_on).filter(is_bare).filter(is_behaviour).collect();
    names.into_iter().map(str::to_owned).collect()
}

/// The names that the level has for a key's value.
pub fn names_for(source: &Source, key_path: &KeyPath) -> Vec<String> {
    let figure = source.get(&key_path.parent()).and_then(|table| table.text("figure")).unwrap_or_default();
    let types = key_at(source, key_path).map_or(&[][..], |key| key.ty.alternatives());
    let table = types.iter().find_map(|ty| if let Type::Name(table) = ty { Some(*table) } else { None });
    let mut names = match table.or((key_path.last() == "class").then_some("kinds")) {
        Some("curve") => source.vocabulary.entries("curve").to_vec(),
        Some(table) => [source.names(&KeyPath::of(&[table])), source.vocabulary.entries(table).to_vec()].concat(),
        None if types.iter().any(|ty| matches!(ty, Type::Target)) => {
            [&source.vocabulary.names[..], &["self", "other"].map(str::to_owned)].concat()
        }
        None if key_path.last() == "pose" => source.names(&KeyPath::of(&["figures", figure, "poses"])),
        None if ["target", "watch", "portal"].contains(&key_path.last()) => {
            all_names(source).into_iter().map(str::to_owned).collect()
        }
        None => Vec::new(),
    };
    let mut seen = BTreeSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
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

//! The keys that each kind of table may have, from `keys.toml`. Only the loader says what is right; this is for offering.

use std::sync::LazyLock;

use crate::app::editor::source::{Address, Node, Source};

pub(super) static SCHEMA: LazyLock<Source> =
    LazyLock::new(|| Source::parse(include_str!("keys.toml").to_owned()).expect("it is tested"));

/// Tables whose keys are names, and the kind of what they name.
const NAMED: [(&str, &str); 6] = [
    ("materials", "material"),
    ("palettes", "palette"),
    ("states", "state"),
    ("figures", "figure"),
    ("parts", "part"),
    ("poses", "pose"),
];

/// What a table is. An entity is also of its class, and an action of its verb.
fn kinds(source: &Source, table: &Address) -> Vec<String> {
    let (parent, node) = (table.parent(), source.get(table));
    let kind = match NAMED.iter().find(|(names, _)| *names == parent.last()) {
        _ if table.0.is_empty() => "level",
        _ if node.is_some_and(Node::is_list) => "list",
        Some((_, kind)) => kind,
        None if source.get(&parent).is_some_and(Node::is_list) => parent.last(),
        None => table.last(),
    };
    let variety =
        node.and_then(|node| node.text("class").or(node.text("do"))).map(|variety| format!("{kind}:{variety}"));
    variety.into_iter().chain([kind.to_owned()]).collect()
}

fn entries(source: &Source, table: &Address) -> Vec<&'static Node> {
    let groups =
        |kind: String| SCHEMA.root().children.iter().filter(move |group| group.key.split(' ').any(|own| own == kind));
    let mut entries: Vec<&Node> = Vec::new();
    for entry in kinds(source, table).into_iter().flat_map(groups).flat_map(|group| &group.children) {
        entries.extend((!entries.iter().any(|known| known.key == entry.key)).then_some(entry));
    }
    entries
}

fn entry(source: &Source, address: &Address) -> Option<&'static Node> {
    if kinds(source, &address.parent()).contains(&"palette".to_owned()) && address.last().len() == 1 {
        return SCHEMA.get(&Address::of(&["role", "any"]));
    }
    entries(source, &address.parent()).into_iter().find(|entry| entry.key == address.last())
}

/// Each with what it is for.
pub fn keys(source: &Source, table: &Address) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    entries(source, table).into_iter().map(|entry| (entry.key.as_str(), SCHEMA.remark(entry)))
}

/// Whether its keys are of the user's choosing.
pub fn is_open(source: &Source, table: &Address) -> bool {
    entries(source, table).is_empty() || kinds(source, table).contains(&"palette".to_owned())
}

pub fn help(source: &Source, address: &Address) -> Option<&'static str> {
    entry(source, address).map(|entry| SCHEMA.remark(entry))
}

/// Values to offer: one to start from, or several to choose among.
pub fn examples(source: &Source, address: &Address) -> &'static [Node] {
    entry(source, address).map_or(&[], |entry| &entry.children)
}

//! Names, and what refers to them: a trigger's actions, a portal's exit, a joint's ends, and what follows a curve.

use std::collections::HashSet;

use super::source::{KeyPath, Node, Source};

/// The behaviours that follow a curve, each with the key that names it.
pub const RIDERS: [(&str, &str); 3] = [("train", "path"), ("lift", "by"), ("patrol", "path")];

/// A `[[trigger]]` or a rider with no place goes with what has its name.
fn is_joined(kind: &str, table: &Node) -> bool {
    let is_rider = || RIDERS.iter().any(|(rider, _)| table.text("class") == Some(rider) && table.get(rider).is_some());
    (kind == "trigger" || kind == "entity" && is_rider()) && table.get("at").is_none()
}

/// Several things may share one.
fn names(source: &Source) -> impl Iterator<Item = &str> {
    let loose = source.loose_things().filter(|(key_path, table)| !is_joined(&key_path.0[0], table));
    let pieces = source.pieces().iter().filter(|piece| piece.name.is_some());
    let pieces = pieces.filter(|piece| piece.table().is_some_and(|table| !is_joined(piece.kind, table)));
    loose.filter_map(|(_, table)| table.text("name")).chain(pieces.filter_map(|piece| piece.name.as_deref()))
}

/// Each once.
pub fn all_names(source: &Source) -> Vec<&str> {
    let mut seen = HashSet::new();
    names(source).filter(|name| seen.insert(*name)).collect()
}

/// Those that a new thing cannot have.
pub fn taken_names(source: &Source) -> HashSet<String> {
    names(source).map(str::to_owned).chain(source.vocabulary.entries("kinds").iter().cloned()).collect()
}

/// Each key of a table whose value may be a name, with what would mean nothing without it.
pub fn references_in(source: &Source, key_path: &KeyPath, table: &Node) -> Vec<[KeyPath; 2]> {
    let (kind, is_joined) = (key_path.0[0].as_str(), is_joined(&key_path.0[0], table));
    let alone = |key: KeyPath| [key.clone(), key];
    let mut all = vec![alone(key_path.join("watch")), [key_path.join("shows").join("portal"), key_path.join("shows")]];
    all.extend(is_joined.then(|| [key_path.join("name"), key_path.clone()]));
    all.extend(source.tables(&key_path.join("actions")).into_iter().map(|(action, _)| [action.join("target"), action]));
    all.extend(source.tables(&key_path.join("pins")).into_iter().map(|(pin, _)| alone(pin.join("follows"))));
    for (rider, key) in RIDERS {
        all.push([key_path.join(rider).join(key), if is_joined { key_path.clone() } else { key_path.join(rider) }]);
    }
    match kind {
        "joint" => all.extend(["body", "to"].map(|end| [key_path.join(end), key_path.clone()])),
        "camera" => all.extend([[key_path.join("path"), key_path.clone()], alone(key_path.join("look_path"))]),
        _ => {}
    }
    all.retain(|[key, _]| source.get(key).and_then(Node::as_text).is_some());
    all
}

/// The references to some names, in the order of the text.
pub fn references(source: &Source, names: &HashSet<&str>) -> Vec<[KeyPath; 2]> {
    let kinds = source.names(&KeyPath::of(&["kinds"])).into_iter().map(|kind| KeyPath::of(&["kinds", &kind]));
    let kinds = kinds.filter_map(|kind| source.get(&kind).map(|table| (kind, table)));
    let tables = kinds.chain(source.things_that_say(|word| names.contains(word)));
    let all = tables.flat_map(|(key_path, table)| references_in(source, &key_path, table));
    all.filter(|[key, _]| source.get(key).and_then(Node::as_text).is_some_and(|name| names.contains(name))).collect()
}

/// The references that lead nowhere, now that things have lost these names. A name that another thing has too leaves none.
fn dangling(source: &Source, mut lost: HashSet<&str>) -> Vec<[KeyPath; 2]> {
    names(source).for_each(|name| _ = lost.remove(name));
    references(source, &lost)
}

/// Makes references follow a thing that has been renamed. `new` is TOML.
pub fn rename(source: &mut Source, old: &str, new: &str) -> Result<(), String> {
    dangling(source, [old].into()).iter().try_for_each(|[key, _]| source.set(key, new))
}

/// Removes the references to things that are gone, or have lost their names. Returns how many there were.
pub fn forget_names<'a>(source: &mut Source, names: impl IntoIterator<Item = &'a str>) -> Result<usize, String> {
    let lost = HashSet::from_iter(names);
    let mut wholes =
        Vec::from_iter((!lost.is_empty()).then(|| dangling(source, lost)).into_iter().flatten().map(|[_, it]| it));
    wholes.dedup();
    wholes.iter().rev().try_for_each(|whole| source.remove(whole)).map(|()| wholes.len())
}

//! Names, and what refers to them: a trigger's actions, a portal's exit and a joint's ends.

use std::collections::HashSet;

use super::source::{KeyPath, Node, Source};

/// The tables at the top of a level that place something.
pub const THING_KINDS: [&str; 23] = [
    "box",
    "pyramid",
    "frustum",
    "dome",
    "sphere",
    "disc",
    "mesh",
    "model",
    "text3d",
    "joint",
    "cloth",
    "fluid",
    "light",
    "sun",
    "sprite",
    "flame",
    "storm",
    "smoke",
    "sky_camera",
    "camera",
    "entity",
    "map",
    "trigger",
];

fn all_tables(source: &Source) -> impl Iterator<Item = (KeyPath, &Node)> {
    THING_KINDS.into_iter().flat_map(|kind| source.tables(&KeyPath::of(&[kind])))
}

/// A `[[trigger]]` with no place goes with what has its name.
fn is_joined(key_path: &KeyPath, table: &Node) -> bool {
    key_path.0[0] == "trigger" && table.get("at").is_none()
}

/// Each once, though several things may share it.
pub fn all_names(source: &Source) -> Vec<String> {
    let mut seen = HashSet::new();
    let names = all_tables(source)
        .filter(|(key_path, table)| !is_joined(key_path, table))
        .filter_map(|(_, table)| table.text("name"));
    names.filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}

/// Each key whose value is a name, with what would mean nothing without it.
fn references(source: &Source, name: &str) -> Vec<[KeyPath; 2]> {
    let of_table = |(key_path, table): (KeyPath, &Node)| {
        let joined = is_joined(&key_path, table).then(|| [key_path.join("name"), key_path.clone()]);
        let actions =
            source.tables(&key_path.join("actions")).into_iter().map(|(action, _)| [action.join("target"), action]);
        let ends = ["body", "to"].map(|end| [key_path.join(end), key_path.clone()]);
        let ends = ends.into_iter().filter(|[_, whole]| whole.0[0] == "joint");
        let pins = source.tables(&key_path.join("pins")).into_iter().map(|(pin, _)| pin.join("follows"));
        let pins = pins.map(|follows| [follows.clone(), follows]);
        joined.into_iter().chain(actions).chain(ends).chain(pins).chain([
            [key_path.join("watch"), key_path.join("watch")],
            [key_path.join("shows").join("portal"), key_path.join("shows")],
        ])
    };
    all_tables(source)
        .flat_map(of_table)
        .filter(|[key, _]| source.get(key).and_then(Node::as_text) == Some(name))
        .collect()
}

/// The references that lead nowhere, now that a thing has lost this name. There are none if another thing has it too.
fn dangling(source: &Source, name: &str) -> Vec<[KeyPath; 2]> {
    if all_names(source).iter().any(|other| other == name) { Vec::new() } else { references(source, name) }
}

/// Makes references follow a thing that has been renamed. `new` is TOML.
pub fn rename(source: &mut Source, old: &str, new: &str) -> Result<(), String> {
    dangling(source, old).iter().try_for_each(|[key, _]| source.set(key, new))
}

/// Removes the references to a thing that is gone, or has lost its name.
pub fn forget_name(source: &mut Source, name: &str) -> Result<(), String> {
    dangling(source, name).iter().rev().try_for_each(|[_, whole]| source.remove(whole))
}

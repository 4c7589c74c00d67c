//! What can be said of the walker's triggers without playing them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::quake::is_brush_map;
use crate::level::keys::quoted;
use crate::level::{Entity, Level, Value};

fn text<'a>(keys: &'a BTreeMap<String, Value>, key: &str) -> Option<&'a str> {
    keys.get(key)?.as_text()
}

/// Each action of each `trigger`, with its verb.
fn actions(level: &Level) -> impl Iterator<Item = (&Entity, &str, &BTreeMap<String, Value>)> {
    level.entities.iter().filter(|entity| entity.class == "trigger").flat_map(|entity| {
        let list = if let Some(Value::List(actions)) = entity.properties.get("actions") { &actions[..] } else { &[] };
        let tables = list.iter().filter_map(|action| if let Value::Table(keys) = action { Some(keys) } else { None });
        tables.filter_map(move |keys| Some((entity, text(keys, "do")?, keys)))
    })
}

/// The levels that the triggers of the one at `path` lead to, each with its trigger.
pub fn exits<'a>(level: &'a Level, path: &Path) -> Vec<(&'a Entity, PathBuf)> {
    if is_brush_map(level) {
        let changes = level.entities.iter().filter(|entity| entity.class == "trigger_changelevel");
        let next = |entity: &'a Entity| Some((entity, format!("{}.map", text(&entity.properties, "map")?)));
        return changes.filter_map(next).map(|(entity, name)| (entity, path.with_file_name(name))).collect();
    }
    let exits = actions(level).filter(|&(_, verb, _)| verb == "exit");
    exits.filter_map(|(entity, _, keys)| Some((entity, path.with_file_name(text(keys, "to")?)))).collect()
}

/// Each action whose target is of the wrong kind, with its trigger. It does nothing, as in a console map.
pub fn idle_actions(level: &Level) -> impl Iterator<Item = (&Entity, String)> {
    let effects = level.entities.iter().filter(|entity| ["shake", "fade"].contains(&entity.class.as_str()));
    let classes: HashMap<_, _> = effects.filter_map(|it| Some((text(&it.properties, "name")?, &*it.class))).collect();
    actions(level).filter_map(move |(entity, verb, keys)| {
        let target = text(keys, "target")?;
        let is = classes.get(target).copied().or(level.names.contains_key(target).then_some("thing"))?;
        let wanted = match verb {
            "start_shake" | "stop_shake" => "shake",
            "fade_in" | "fade_out" => "fade",
            _ => "thing",
        };
        let cause = || format!("{} does nothing: it is for a {wanted}, and {} is a {is}", quoted(verb), quoted(target));
        (is != wanted).then(|| (entity, cause()))
    })
}

//! New things that only a game has: entities of kinds, maps and triggers.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DVec3, Vec3};

use super::clipboard::remove_all;
use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::level::LevelEditor;
use crate::app::editor::level::gizmo::Tool;
use crate::app::editor::level::subject::{Subject, shift_rigidly};
use crate::app::editor::level::things::Thing;
use crate::app::editor::names::all_names;
use crate::app::editor::source::{KeyPath, Source, fresh_name};
use crate::formats::toml_writer::{Entries, inline_table, list, list_in_lines, numbers, quote};
use crate::level::schema::game::LOOK_KINDS;

/// Each with its value as TOML.
type Keys<'a> = &'a [(&'a str, &'a str)];

const FIRST_ROWS: [&str; 5] = ["#######", "#.....#", "#.....#", "#.....#", "#######"];
/// For a level that has no such kinds: in the world, and on the canvas.
const FIRST_KINDS: [(&str, [Keys<'_>; 2]); 2] = [
    (
        "wall",
        [
            &[("box", r##"{ size = [2, 3, 2], color = "#8a8078" }"##)],
            &[("sprite", r##"{ rectangle = [8, 8], color = "#8a8078" }"##), ("solid", "true")],
        ],
    ),
    (
        "floor",
        [
            &[("box", r##"{ size = [2, 0.2, 2], color = "#4a5058" }"##)],
            &[("sprite", r##"{ rectangle = [8, 8], color = "#2a3038" }"##)],
        ],
    ),
];

fn entries(pairs: Keys<'_>) -> Entries {
    pairs.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect()
}

impl LevelEditor {
    /// Adds a table whose `at` is so far from the cursor, in the world's axes; and picks it.
    fn add_at(
        &mut self,
        document: &mut Document,
        (kind, mut keys): (&str, Entries),
        offset: Vec3,
        then: impl FnOnce(&mut Source, &KeyPath) -> Result<(), String>,
    ) -> Result<(), String> {
        let up = document.level().up();
        let at: DVec3 = self.foot(up) + (up.to_level(offset).as_dvec3() * 1e4).round() / 1e4;
        let at = list(numbers(at).into_iter().take(if self.scroller.is_some() { 2 } else { 3 }));
        keys.insert(usize::from(kind == "entity"), ("at".to_owned(), at));
        let key_path = document.edit(&format!("a new {kind}"), |source| {
            let key_path = source.push(&KeyPath::of(&[kind]), &keys)?;
            then(source, &key_path).map(|()| key_path)
        })?;
        self.select(document, Some(key_path));
        self.tool = Tool::Move;
        Ok(())
    }

    pub fn add_kind(&mut self, document: &mut Document, kind: &str) -> Feedback {
        if kind == "player" && document.level().entities.iter().any(|entity| entity.class == kind) {
            return Err("the level has a player already".to_owned());
        }
        self.add_at(document, ("entity", entries(&[("class", &quote(kind))])), Vec3::ZERO, |_, _| Ok(()))?;
        Ok(Some("enter edits its keys, and its kind's".to_owned()))
    }

    /// Makes what is picked the look of a new kind, and puts an entity of that in its place.
    pub fn make_kind(&mut self, document: &mut Document, name: &str) -> Feedback {
        let things = self.kind_parts()?;
        let (proxy, up) = (Subject::of_things(things.clone()).ok_or("it is gone")?.proxy, document.level().up());
        let (base, upward) = (self.base_of(&proxy, up), up.axis().abs().as_dvec3());
        let origin = if proxy.is_flat { base.round() } else { self.snapped(base) * (1.0 - upward) + base * upward };
        let entity = document.edit("a new kind", |source| {
            let (kind, mut looks) = (KeyPath::of(&["kinds", name]), BTreeMap::<_, Vec<_>>::new());
            source.check_free(&kind)?;
            for thing in &things {
                shift_rigidly(source, thing, -origin)?;
                let mut keys = source.get(&thing.key_path).ok_or("it is gone")?.entries_in_lines();
                keys.retain(|(key, _)| !["name", "group"].contains(&key.as_str()));
                // With no `at`, a kind's part would be stood on the origin.
                keys.extend(keys.iter().all(|(key, _)| key != "at").then(|| ("at".to_owned(), "[0, 0, 0]".to_owned())));
                for (_, lines) in keys.iter_mut().filter(|(_, value)| value.starts_with("[\n")) {
                    *lines = lines.replace('\n', "\n    ");
                }
                looks.entry(thing.table_kind()).or_default().push(inline_table(&keys));
            }
            remove_all(source, &things)?;
            source.define(
                &kind,
                &looks.into_iter().map(|(key, tables)| (key.to_owned(), list_in_lines(tables))).collect(),
            )?;
            let at = list(numbers(origin).into_iter().take(if proxy.is_flat { 2 } else { 3 }));
            source.push(&KeyPath::of(&["entity"]), &entries(&[("class", &quote(name)), ("at", &at)]))
        })?;
        self.select(document, Some(entity));
        Ok(Some(format!("n now offers `{name}`, and y copies this one")))
    }

    /// Those of the picked things that a kind can be made of.
    pub fn kind_parts(&self) -> Result<Vec<Rc<Thing>>, String> {
        let things = self.picked.iter().filter(|thing| LOOK_KINDS.contains(&thing.table_kind()));
        Some(Vec::from_iter(things.cloned()))
            .filter(|all| !all.is_empty())
            .ok_or_else(|| "pick the objects, lights and art for the kind".to_owned())
    }

    pub fn add_trigger(&mut self, document: &mut Document) -> Feedback {
        let (size, rise) = if self.scroller.is_some() { ("16", -8.0) } else { ("2", 1.0) };
        let keys = entries(&[("size", size), ("actions", r#"[{ do = "say", text = "Hello." }]"#)]);
        self.add_at(document, ("trigger", keys), Vec3::Y * rise, |_, _| Ok(()))?;
        Ok(Some("enter edits what sets it off and what it does; t links it to a target".to_owned()))
    }

    /// A room round the cursor.
    pub fn add_map(&mut self, document: &mut Document) -> Feedback {
        let is_flat = self.scroller.is_some();
        let taken = all_names(document.source());
        let names = FIRST_KINDS.map(|(name, _)| fresh_name(name, |name| taken.contains(&name)));
        let keys = entries(&[("floor", &quote(&names[1])), ("legend", &format!("{{ \"#\" = {} }}", quote(&names[0])))]);
        // Above any floor that is there.
        let corner = if is_flat { Vec3::new(-28.0, -20.0, 0.0) } else { Vec3::new(-7.0, 0.01, -5.0) };
        self.add_at(document, ("map", keys), corner, |source, map| {
            source.set_lines(&map.join("rows"), &FIRST_ROWS.map(quote))?;
            for (name, (_, keys)) in names.iter().zip(FIRST_KINDS) {
                if !source.vocabulary.entries("kinds").iter().any(|known| known == name) {
                    source.define(&KeyPath::of(&["kinds", name]), &entries(keys[usize::from(is_flat)]))?;
                }
            }
            Ok(())
        })?;
        Ok(Some("b paints it".to_owned()))
    }
}

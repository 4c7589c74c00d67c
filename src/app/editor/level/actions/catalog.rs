//! New things, from `catalog.toml`, from model files and from the level's own art.

use std::collections::HashSet;
use std::sync::LazyLock;

use glam::{DVec3, Vec3};

use crate::app::editor::art::Asset;
use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::level::LevelEditor;
use crate::app::editor::level::changes::Change;
use crate::app::editor::level::gizmo::Tool;
use crate::app::editor::names::taken_names;
use crate::app::editor::shapes::rounded;
use crate::app::editor::source::{KeyPath, Node, Source, Text, fresh_name};
use crate::formats::toml_writer::{Entries, inline_table, list, list_in_lines, number, numbers, quote};
use crate::level::Up;
use crate::level::schema::AXES;

static CATALOG: LazyLock<Text> =
    LazyLock::new(|| Text::parse(include_str!("catalog.toml").to_owned()).expect("it is tested"));

/// A model that is outside this many of the player's heights is scaled to one.
const FITTING_SIZES: std::ops::Range<f64> = 0.1..12.0;

/// The keys of the catalog that are lengths, and the player's height that they suit.
const LENGTHS: [&str; 9] = ["at", "anchor", "eye", "size", "radius", "points", "vertices", "profile", "velocity"];
const USUAL_HEIGHT: f32 = 1.6;

/// What can be added.
pub fn entries() -> &'static [Node] {
    &CATALOG.root.children
}

/// Whether all of an entry is flat art.
pub fn is_on_canvas(entry: &Node) -> bool {
    tables_of(entry).all(|(_, table)| table.pair("at").is_some())
}

/// The tables of an entry, each with its kind.
fn tables_of(entry: &Node) -> impl Iterator<Item = (&str, &Node)> {
    entry.children.iter().flat_map(|kind| kind.children.iter().map(|table| (kind.key.as_str(), table)))
}

/// A value of the catalog, which is Y-up, in a level's coordinates, where a metre is `unit` long.
fn turned(node: &Node, key: &str, up: Up, unit: f64) -> String {
    // A cloth's `points` is a count.
    let scale = if LENGTHS.contains(&key) && (key != "points" || node.is_list()) { unit } else { 1.0 };
    let vector = node
        .children
        .iter()
        .map(Node::as_number)
        .collect::<Option<Vec<_>>>()
        .filter(|numbers| numbers.len() == 3 && key != "faces");
    let axes = Vec3::AXES.map(|axis| up.to_level(axis).as_dvec3());
    match vector.map(|numbers| numbers.into_iter().zip(axes).map(|(length, axis)| axis * length).sum::<DVec3>()) {
        _ if node.is_table() => inline_table(
            &node
                .children
                .iter()
                .map(|child| (child.key.clone(), turned(child, &child.key, up, unit)))
                .collect::<Entries>(),
        ),
        Some(vector) => list(numbers(if key == "size" { vector.abs() } else { vector } * scale)),
        None if let Some([first, second]) =
            node.children.as_array().and_then(|[a, b]| Some([a.as_number()?, b.as_number()?])) =>
        {
            list(numbers([first * scale, second * scale]))
        }
        None if let Some(length) = node.as_number().filter(|_| scale != 1.0) => number(length * scale),
        None if key == "wall" => {
            let axis = AXES.iter().find(|(name, _)| node.as_text() == Some(name)).map(|&(_, axis)| up.to_level(axis));
            quote(AXES.iter().find(|(_, other)| Some(*other) == axis).map_or("+x", |(name, _)| name))
        }
        None if key == "points" && node.is_list() => {
            list_in_lines(node.children.iter().map(|item| turned(item, "vertices", up, unit)))
        }
        None if node.is_list() => list(node.children.iter().map(|item| turned(item, key, up, unit))),
        None => node.inline(),
    }
}

impl LevelEditor {
    /// The cursor, on the grid but at its own height.
    pub(in super::super) fn foot(&self, up: Up) -> DVec3 {
        let (up, cursor) = (up.to_level(Vec3::Y).as_dvec3(), self.cursor.unwrap_or_default().as_dvec3());
        let snapped = |step: f64| (cursor / step).round() * step;
        match self.scroller {
            Some(_) => cursor.floor(),
            None if self.is_cursor_pinned => rounded(cursor, 4),
            None => {
                snapped(if self.grid.is_on { self.grid.size } else { 0.01 }) * (1.0 - up.abs())
                    + snapped(0.01) * up.abs()
            }
        }
    }

    /// `corner` is where flat art is counted from in a level that is not flat.
    pub fn add(&mut self, document: &mut Document, entry: &Node, corner: DVec3) -> Feedback {
        let up = document.level().up();
        let foot = self.foot(up);
        let is_flat = self.scroller.is_some();
        let unit =
            if is_on_canvas(entry) { 1.0 } else { f64::from(self.eye.height / USUAL_HEIGHT).log2().round().exp2() };
        let has_player = document.level().entities.iter().any(|entity| entity.class == "player");
        let key_path = document.edit(&format!("a new {}", entry.key), |source| {
            if entry.key == "player" && has_player {
                return Err("the level has a player already: o finds it".to_owned());
            }
            let (mut taken, mut renamed) = (HashSet::new(), Vec::new());
            if tables_of(entry).any(|(_, table)| table.get("name").is_some()) {
                taken = taken_names(source);
            }
            for name in tables_of(entry).filter_map(|(_, table)| table.text("name")) {
                let fresh = fresh_name(name, |name| taken.contains(name));
                renamed.push((quote(name), quote(&fresh)));
                taken.insert(fresh);
            }
            let mut added = Vec::new();
            for (kind, table) in tables_of(entry) {
                let value = |child: &Node| match (table.vector(&child.key), table.pair(&child.key)) {
                    (Some(at), _) if ["at", "anchor"].contains(&child.key.as_str()) => {
                        list(numbers(foot + rounded(up.to_level(at.as_vec3()).as_dvec3(), 4) * unit))
                    }
                    (_, Some(at)) if child.key == "at" => {
                        list(numbers(if is_flat { foot.truncate() } else { corner.truncate() + at.as_dvec2() }))
                    }
                    _ if kind == "light" && child.key == "intensity" => {
                        number(child.as_number().unwrap_or(1.0) * unit * unit)
                    }
                    _ if child.key == "class" => turned(child, "", up, unit),
                    _ => renamed
                        .iter()
                        .fold(turned(child, &child.key, up, unit), |value, (old, new)| value.replace(old, new)),
                };
                let mut keys: Entries = table.children.iter().map(|child| (child.key.clone(), value(child))).collect();
                keys.extend((kind == "room" && unit != 1.0).then(|| ("thickness".to_owned(), number(unit / 2.0))));
                added.push(source.push(&KeyPath::of(&[kind]), &keys)?);
            }
            Ok(added.into_iter().next())
        })?;
        self.select(document, key_path);
        self.tool = Tool::Move;
        Ok(entry.text("next").map(str::to_owned))
    }

    /// Adds a table at the cursor, and returns its key path.
    fn place(&self, source: &mut Source, kind: &str, mut entries: Entries, up: Up) -> Result<KeyPath, String> {
        let at = numbers(self.foot(up)).into_iter().take(if self.scroller.is_some() { 2 } else { 3 });
        entries.push(("at".to_owned(), list(at)));
        source.push(&KeyPath::of(&[kind]), &entries)
    }

    /// Stands it on the cursor, at a size that suits the player.
    pub fn add_model(&mut self, document: &mut Document, file: &str, is_ragdoll: bool) -> Feedback {
        let (up, mut entries) = (document.level().up(), vec![("file".to_owned(), quote(file))]);
        entries.extend(is_ragdoll.then(|| ("ragdoll".to_owned(), "true".to_owned())));
        let key_path = document.preview(|source| self.place(source, "model", entries.clone(), up))?;
        self.select(document, Some(key_path.clone()));
        if let Some(thing) = self.selected().filter(|thing| thing.frame.is_some()) {
            let (upward, height) = (up.to_level(Vec3::Y).as_dvec3(), f64::from(self.eye.height));
            let size = DVec3::AXES.into_iter().map(|axis| thing.extent_along(axis)).fold(0.0, f64::max) / height;
            let scale = if FITTING_SIZES.contains(&size) || size == 0.0 {
                1.0
            } else {
                format!("{:.1e}", 1.0 / size).parse().unwrap_or(1.0)
            };
            let base =
                thing.center().as_dvec3() - upward * thing.extent_along(upward) / 2.0 - thing.at.unwrap_or_default();
            document.edit("a new model", |source| {
                self.place(
                    source,
                    "model",
                    entries.into_iter().chain((scale != 1.0).then(|| ("scale".to_owned(), number(scale)))).collect(),
                    up,
                )?;
                Change::Shift((-base * scale * 100.0).round() / 100.0).apply(source, thing)
            })?;
        }
        document.commit("a new model");
        self.tool = Tool::Move;
        Ok(None)
    }

    /// `looks` has the sprite's pose and palette.
    pub fn add_art(&mut self, document: &mut Document, asset: &Asset, looks: Entries) -> Feedback {
        let up = document.level().up();
        let key_path = document.edit("a new sprite", |source| {
            self.place(source, "sprite", [vec![asset.reference(source)], looks].concat(), up)
        })?;
        self.select(document, Some(key_path));
        self.tool = Tool::Move;
        Ok(Some("it is in the level; b goes back to drawing it".to_owned()))
    }
}

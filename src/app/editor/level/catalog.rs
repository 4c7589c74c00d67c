//! New things, from `catalog.toml`, from model files and from the level's own art.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use glam::{DVec3, Vec3};

use super::changes::Change;
use super::{LevelEditor, Tool, all_names};
use crate::app::editor::art::Subject;
use crate::app::editor::document::Document;
use crate::app::editor::prompt::Prompt;
use crate::app::editor::source::{
    Address, Entries, Node, Source, fresh_name, inline_table, list, number, numbers, quote,
};
use crate::app::editor::{Next, Outcome};
use crate::app::widgets::Row;
use crate::level::Up;

static CATALOG: LazyLock<Source> =
    LazyLock::new(|| Source::parse(include_str!("catalog.toml").to_owned()).expect("it is tested"));

const MODEL_EXTENSIONS: [&str; 6] = ["obj", "gltf", "glb", "stl", "ply", "map"];
const MOST_ENTRIES_READ: usize = 2000;
/// A model that is outside this many of the player's heights is scaled to one.
const FITTING_SIZES: std::ops::Range<f64> = 0.1..12.0;

/// The tables of an entry, each with its kind.
fn tables_of(entry: &Node) -> impl Iterator<Item = (&str, &Node)> {
    entry.children.iter().flat_map(|kind| kind.children.iter().map(|table| (kind.key.as_str(), table)))
}

pub(super) fn ask(document: &Document) -> Outcome {
    let (mut prompt, is_flat) = (Prompt::menu("New"), document.level().background.is_some());
    for entry in &CATALOG.root().children {
        if !is_flat || tables_of(entry).all(|(_, table)| table.pair("at").is_some()) {
            prompt.add(Row::new(&entry.key, entry.text("about").unwrap_or_default()), move |editor| {
                let corner = editor.level.lens(&editor.document, editor.layout()).view.scroll;
                editor.level.add(&mut editor.document, entry, corner.as_dvec2().extend(0.0))
            });
        }
        if entry.key == "flame" {
            prompt.add(Row::new("pixel art", "a stencil or a figure of this level"), |editor| {
                editor.ask_for_art_to_place()
            });
            (!is_flat).then(|| {
                prompt.add(Row::new("model", "from a file: glTF, OBJ, STL, PLY"), |editor| {
                    ask_for_model(&editor.document)
                })
            });
        }
    }
    prompt.ask()
}

/// A value of the catalog, which is Y-up, in a level's coordinates.
fn turned(node: &Node, key: &str, up: Up) -> String {
    let vector = node
        .children
        .iter()
        .map(Node::as_number)
        .collect::<Option<Vec<_>>>()
        .filter(|numbers| numbers.len() == 3 && key != "faces");
    let axes = Vec3::AXES.map(|axis| up.to_level(axis).as_dvec3());
    match vector.map(|numbers| numbers.into_iter().zip(axes).map(|(length, axis)| axis * length).sum::<DVec3>()) {
        _ if node.is_table() => inline_table(
            &node.children.iter().map(|child| (child.key.clone(), turned(child, &child.key, up))).collect(),
        ),
        Some(vector) => list(numbers(if key == "size" { vector.abs() } else { vector })),
        None if node.is_list() => list(node.children.iter().map(|item| turned(item, key, up))),
        None => CATALOG.inline(node),
    }
}

fn model_files(folder: &Path, depth: u32) -> Vec<PathBuf> {
    let paths =
        std::fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_ENTRIES_READ).map(|entry| entry.path());
    let found = |path: PathBuf| match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()) {
        _ if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) => Vec::new(),
        Some(extension) if MODEL_EXTENSIONS.contains(&extension.as_str()) => vec![path],
        _ if depth > 0 && path.is_dir() => model_files(&path, depth - 1),
        _ => Vec::new(),
    };
    paths.flat_map(found).take(MOST_ENTRIES_READ).collect()
}

fn ask_for_model(document: &Document) -> Outcome {
    let folder = document.path().with_file_name(".").join(document.source().root().text("folder").unwrap_or("."));
    let mut names: Vec<_> = model_files(&folder, 1)
        .iter()
        .filter_map(|path| Some(path.strip_prefix(&folder).ok()?.to_str()?.replace('\\', "/")))
        .collect();
    names.sort();
    let type_in = || {
        Prompt::field("A model", "Its file, from the level's folder", "", |editor, name| {
            editor.level.add_model(&mut editor.document, name.trim())
        })
        .ask()
    };
    if names.is_empty() {
        return type_in();
    }
    let mut prompt = Prompt::menu("Which model?");
    for name in names {
        prompt.add(Row::new(&name, ""), move |editor| editor.level.add_model(&mut editor.document, &name));
    }
    prompt.add(Row::new("another file", ""), move |_| type_in());
    prompt.ask()
}

impl LevelEditor {
    /// The mark, on the grid but at its own height.
    fn foot(&self, up: Up) -> DVec3 {
        let (up, mark) = (up.to_level(Vec3::Y).as_dvec3(), self.mark.unwrap_or_default().as_dvec3());
        let snapped = |step: f64| (mark / step).round() * step;
        match self.scroller {
            Some(_) => mark.floor(),
            None => {
                snapped(if self.grid.is_on { self.grid.size } else { 0.01 }) * (1.0 - up.abs())
                    + snapped(0.01) * up.abs()
            }
        }
    }

    /// `corner` is where flat art is counted from in a level that is not flat.
    fn add(&mut self, document: &mut Document, entry: &Node, corner: DVec3) -> Outcome {
        let up = document.level().up();
        let foot = self.foot(up);
        let is_flat = self.scroller.is_some();
        let address = document.edit(&format!("a new {}", entry.key), |source| {
            if entry.key == "player"
                && source
                    .tables(&Address::of(&["entity"]))
                    .iter()
                    .any(|(_, entity)| entity.text("class") == Some("player"))
            {
                return Err("the level has a player already: o finds it".to_owned());
            }
            let (mut taken, mut renamed) = (all_names(source), Vec::new());
            for name in tables_of(entry).filter_map(|(_, table)| table.text("name")) {
                taken.push(fresh_name(name, |name| taken.iter().any(|other| other == name)));
                renamed.extend(taken.last().map(|fresh| (quote(name), quote(fresh))));
            }
            let mut added = Vec::new();
            for (kind, table) in tables_of(entry) {
                let value = |child: &Node| match (table.vector(&child.key), table.pair(&child.key)) {
                    (Some(at), _) if child.key == "at" => list(numbers(
                        foot + up.to_level(at.as_vec3()).as_dvec3().map(|length| (length * 1e4).round() / 1e4),
                    )),
                    (_, Some(at)) if child.key == "at" => {
                        list(numbers(if is_flat { foot.truncate() } else { corner.truncate() + at.as_dvec2() }))
                    }
                    _ if child.key == "class" => turned(child, "", up),
                    _ => {
                        renamed.iter().fold(turned(child, &child.key, up), |value, (old, new)| value.replace(old, new))
                    }
                };
                added.push(source.push(
                    &Address::of(&[kind]),
                    &table.children.iter().map(|child| (child.key.clone(), value(child))).collect(),
                )?);
            }
            Ok(added.into_iter().next())
        })?;
        self.select(document, address);
        self.tool = Tool::Move;
        Ok(entry.text("next").map_or(Next::Nothing, |next| Next::Say(next.to_owned())))
    }

    /// Adds a table at the mark, and returns its address.
    fn place(&self, source: &mut Source, kind: &str, mut entries: Entries, up: Up) -> Result<Address, String> {
        let at = numbers(self.foot(up)).into_iter().take(if self.scroller.is_some() { 2 } else { 3 });
        entries.push(("at".to_owned(), list(at)));
        source.push(&Address::of(&[kind]), &entries)
    }

    /// Stands it on the mark, at a size that suits the player.
    fn add_model(&mut self, document: &mut Document, file: &str) -> Outcome {
        let (up, entries) = (document.level().up(), vec![("file".to_owned(), quote(file))]);
        let address = document.try_out(|source| self.place(source, "model", entries.clone(), up))?;
        self.select(document, Some(address.clone()));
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
        document.settle("a new model");
        self.tool = Tool::Move;
        Ok(Next::Nothing)
    }

    /// `looks` has the sprite's pose and palette.
    pub(in crate::app::editor) fn add_art(
        &mut self,
        document: &mut Document,
        subject: &Subject,
        looks: Entries,
    ) -> Outcome {
        let up = document.level().up();
        let address = document.edit("a new sprite", |source| {
            self.place(source, "sprite", [vec![subject.reference(source)], looks].concat(), up)
        })?;
        self.select(document, Some(address));
        self.tool = Tool::Move;
        Ok(Next::Say("it is in the level; b goes back to drawing it".to_owned()))
    }
}

//! The panel that edits any table: the keys that it has, then those that it could have.

use super::document::Document;
use super::layout::Layout;
use super::names::forget_names;
use super::schema;
use super::source::{KeyPath, Node, Source, THING_KINDS, plain};
use crate::app::widgets::{Area, List, Row, TITLE};
use crate::formats::toml_writer::number;
use crate::grid::Grid;
use crate::input::{Event, Key};

pub const KEYS: [(&str, &str); 5] =
    [("up down", "choose"), ("letters", "search"), ("enter", "change it"), ("del", "remove it"), ("esc", "back")];
/// The level's own panel leaves these to the things and to the art.
const NOT_SETTINGS: [&str; 5] = ["format", "stencils", "figures", "palettes", "glyphs"];
/// A list with more items, such as a mesh's vertices, is one row.
const MOST_ITEMS: usize = 64;
const FOCUSED_WIDTH: u32 = 46;

/// What a row of the panel stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Value(KeyPath),
    /// Adds to a table, or to a list of them.
    NewKey(KeyPath),
    NewItem(KeyPath),
}

pub struct Properties {
    key_path: KeyPath,
    title: String,
    lines: Vec<Line>,
    list: List,
    hint: String,
    revision: u64,
}

/// The colour that a value spells, if it does.
pub fn swatch(text: &str) -> Option<[u8; 3]> {
    let digits: Vec<_> =
        text.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    match digits.len() {
        3 => Some([0, 1, 2].map(|channel| digits[channel] * 17)),
        6 | 8 => Some([0, 2, 4].map(|channel| digits[channel] << 4 | digits[channel + 1])),
        _ => None,
    }
}

fn is_list_of_tables(node: &Node) -> bool {
    node.is_list() && node.children.len() <= MOST_ITEMS && node.children.iter().all(Node::is_table)
}

/// A table shows only its keys, since its values have rows of their own.
fn row_of(label: String, node: &Node) -> Row {
    let short = |item: &Node| item.as_number().map(|exact| number(format!("{exact:.3e}").parse().unwrap_or(exact)));
    let value = match node.children.iter().map(short).collect::<Option<Vec<_>>>() {
        _ if node.is_table() => {
            format!("({})", node.children.iter().map(|child| child.key.as_str()).collect::<Vec<_>>().join(", "))
        }
        _ if node.children.len() > MOST_ITEMS || is_list_of_tables(node) => format!("({})", node.children.len()),
        Some(numbers) if node.is_list() => numbers.join(" "),
        _ => plain(node),
    };
    Row { swatch: swatch(&value), ..Row::new(label, value) }
}

fn own_children<'a>(key_path: &KeyPath, table: &'a Node) -> impl Iterator<Item = &'a Node> + use<'a> {
    let is_top = key_path.0.is_empty();
    let is_elsewhere = |key: &str| NOT_SETTINGS.contains(&key) || THING_KINDS.contains(&key) && key != "camera";
    table.children.iter().filter(move |child| !is_top || !is_elsewhere(&child.key))
}

/// The panel while the keys are elsewhere: a row for each key that a table has.
pub fn summary(source: &Source, key_path: &KeyPath) -> List {
    let children = source.get(key_path).into_iter().flat_map(|table| own_children(key_path, table));
    List { rows: children.map(|child| row_of(child.key.clone(), child)).collect(), ..List::default() }
}

/// The rows for what is there, and those for what could be.
#[derive(Default)]
struct Rows {
    present: Vec<(Line, Row)>,
    offered: Vec<(Line, Row)>,
}

fn dim(label: String, value: &str) -> Row {
    Row { is_dim: true, ..Row::new(label, value) }
}

impl Rows {
    fn offer_keys(&mut self, source: &Source, table: &KeyPath, prefix: &str) {
        for key in schema::offered_keys(source, table).filter(|key| source.get(&table.join(&key.name)).is_none()) {
            self.offered.push((
                Line::Value(table.join(&key.name)),
                dim(format!("{prefix}{}", key.name), &schema::plain_help(key)),
            ));
        }
    }

    fn add_table(&mut self, source: &Source, key_path: &KeyPath, prefix: &str) {
        let Some(table) = source.get(key_path) else { return };
        for behaviour in schema::behaviours_with_no_table(source, key_path) {
            self.offer_keys(source, &key_path.join(&behaviour), &format!("{prefix}{behaviour}."));
        }
        self.offer_keys(source, key_path, prefix);
        if table.is_list() {
            self.offered.push((Line::NewItem(key_path.clone()), dim(format!("{prefix}+"), "add one")));
        } else if prefix.is_empty() || schema::is_open(source, key_path) {
            self.offered.push((Line::NewKey(key_path.clone()), dim(format!("{prefix}+"), "another key")));
        }
        for child in own_children(key_path, table) {
            let (inner, label) = (key_path.join(&child.key), format!("{prefix}{}", child.key));
            self.present.push((Line::Value(inner.clone()), row_of(label.clone(), child)));
            match child.as_text() {
                Some(name) if child.key == "material" && prefix.is_empty() => {
                    self.add_table(source, &KeyPath::of(&["materials", name]), "material.")
                }
                _ if child.is_table() || is_list_of_tables(child) => {
                    self.add_table(source, &inner, &format!("{label}."))
                }
                _ => {}
            }
        }
    }
}

impl Properties {
    /// Starts at the row of `key`.
    pub fn new(document: &Document, key_path: KeyPath, title: &str, key: Option<&str>) -> Self {
        let lines = Vec::from_iter(key.map(|key| Line::Value(key_path.join(key))));
        let mut properties = Self {
            key_path,
            title: title.to_owned(),
            lines,
            list: List::filtered(Vec::new()),
            hint: String::new(),
            revision: 0,
        };
        properties.follow(document);
        properties
    }

    /// Returns whether the table is still there.
    pub fn follow(&mut self, document: &Document) -> bool {
        let source = document.source();
        if std::mem::replace(&mut self.revision, document.revision) != document.revision {
            let (chosen, mut rows) = (self.lines.get(self.list.chosen).cloned(), Rows::default());
            rows.add_table(source, &self.key_path, "");
            if let Some(class) = source.get(&self.key_path).and_then(|table| table.text("class")) {
                rows.add_table(source, &KeyPath::of(&["kinds", class]), "kind.");
            }
            (self.lines, self.list.rows) = rows.present.into_iter().chain(rows.offered).unzip();
            let found = self.lines.iter().position(|line| Some(line) == chosen.as_ref());
            self.list.chosen = found.unwrap_or(self.list.chosen.min(self.lines.len().saturating_sub(1)));
        }
        self.hint = match self.list.current().map(|index| &self.lines[index]) {
            Some(Line::Value(key_path)) => {
                let shared = key_path
                    .0
                    .get(1)
                    .filter(|_| ["materials", "kinds"].contains(&key_path.0[0].as_str()))
                    .map(|name| format!(" (for all that is of `{name}`)"));
                format!(
                    "{}: {}{}",
                    key_path.last(),
                    schema::help(source, key_path).as_deref().unwrap_or("Enter changes it"),
                    shared.unwrap_or_default()
                )
            }
            _ => "Enter adds one".to_owned(),
        };
        source.get(&self.key_path).is_some()
    }

    pub fn hint(&self) -> String {
        self.hint.clone()
    }

    /// The title and the list. With the keys, the panel is wider.
    fn areas(layout: Layout) -> [Area; 2] {
        let mut whole = Area { size: layout.view.size.with_x(layout.title.size.x), ..layout.view };
        let mut list = whole.cut_right(layout.side.size.x.max(FOCUSED_WIDTH));
        [list.cut_top(1), list]
    }

    pub fn is_left_by(&self, event: Event, layout: Layout) -> bool {
        let is_outside =
            layout.view.click(event).is_some() && Self::areas(layout).iter().all(|area| area.click(event).is_none());
        is_outside || matches!(event, Event::Key(Key::Escape, _))
    }

    /// Returns the row that the event chooses, if it does.
    pub fn take(&mut self, event: Event, layout: Layout, document: &mut Document) -> Result<Option<Line>, String> {
        if let (Event::Key(Key::Delete, _), Some(Line::Value(key_path))) =
            (event, self.list.current().map(|index| &self.lines[index]))
        {
            document.edit(&format!("removing {}", key_path.last()), |source| remove(source, key_path))?;
            self.list.filter = Some(String::new());
        }
        let Some(index) = self.list.take(event, Self::areas(layout)[1]) else { return Ok(None) };
        self.list.filter = Some(String::new());
        Ok(Some(self.lines[index].clone()))
    }

    pub fn draw(&self, grid: &mut Grid, layout: Layout) {
        let [title, list] = Self::areas(layout);
        title.fill(grid, &[self.list.titled(&self.title)], TITLE);
        self.list.draw(grid, list, true);
    }
}

/// Removes a key. With a name go the references to it.
fn remove(source: &mut Source, key_path: &KeyPath) -> Result<(), String> {
    let name = source.get(key_path).and_then(Node::as_text).filter(|_| key_path.last() == "name").map(str::to_owned);
    source.remove(key_path)?;
    forget_names(source, name.as_deref()).map(drop)
}

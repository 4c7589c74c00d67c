//! Copying, pasting, deleting and grouping.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use glam::DVec3;

use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::layout::Layout;
use crate::app::editor::level::LevelEditor;
use crate::app::editor::level::subject::{Subject, shift_rigidly};
use crate::app::editor::level::things::Thing;
use crate::app::editor::names::{forget_names, references_in, taken_names};
use crate::app::editor::source::{KeyPath, Node, Source, fresh_name};
use crate::formats::toml_writer::{numbers, quote};

pub(super) fn counted(things: &[Rc<Thing>]) -> String {
    if let [only] = things { only.label() } else { format!("{} things", things.len()) }
}

/// Gives each name that is taken a free one, and the same one each time.
struct Renamer {
    taken: HashSet<String>,
    renamed: HashMap<String, String>,
}

impl Renamer {
    fn rename(&mut self, source: &mut Source, key_path: &KeyPath) -> Result<(), String> {
        let Some(old) = source.get(key_path).and_then(Node::as_text) else { return Ok(()) };
        let new =
            self.renamed.entry(old.to_owned()).or_insert_with(|| fresh_name(old, |name| self.taken.contains(name)));
        self.taken.insert(new.clone());
        if new == old { Ok(()) } else { source.set(key_path, &quote(new)) }
    }
}

/// Adds copies of tables, moved. What they say of each other, they say of the copies.
fn paste(
    source: &mut Source,
    tables: &[(Rc<Thing>, Node)],
    by: DVec3,
    groups: HashSet<String>,
) -> Result<Vec<KeyPath>, String> {
    let [mut names, mut groups] = [taken_names(source), groups].map(|taken| Renamer { taken, renamed: HashMap::new() });
    let mut copies = Vec::new();
    for (thing, table) in tables {
        let key_path = source.push(&KeyPath::of(&[&thing.key_path.0[0]]), &table.entries_in_lines())?;
        names.rename(source, &key_path.join("name"))?;
        groups.rename(source, &key_path.join("group"))?;
        let copy = Thing { key_path: key_path.clone(), ..Thing::clone(thing) };
        copy.at.map_or(Ok(()), |_| shift_rigidly(source, &copy, by))?;
        copies.push(key_path);
    }
    for copy in &copies {
        for [key, whole] in source.get(copy).map_or(Vec::new(), |table| references_in(source, copy, table)) {
            let Some(new) =
                source.get(&key).and_then(|old| names.renamed.get(old.as_text()?)).filter(|_| key.last() != "name")
            else {
                continue;
            };
            source.set(&key, &quote(new))?;
            if let Some(goal) =
                source.get(&whole).and_then(|action| action.vector("to")).filter(|_| key.last() == "target")
            {
                source.set_items(&whole.join("to"), &numbers(goal + by))?;
            }
        }
    }
    Ok(copies)
}

impl LevelEditor {
    fn groups(&self) -> HashSet<String> {
        self.things.all.iter().filter_map(|thing| thing.group.clone()).collect()
    }

    fn copies(&self, source: &Source) -> Result<Vec<(Rc<Thing>, Node)>, String> {
        let things = self.picked.iter().filter(|thing| !["camera", "destination"].contains(&thing.table_kind()));
        let copies: Vec<_> = things.filter_map(|it| Some((it.clone(), source.get(&it.key_path)?.clone()))).collect();
        match self.picked.first().map(|thing| thing.table_kind()).filter(|_| copies.is_empty()) {
            Some("camera") => Err("a level has one camera".to_owned()),
            Some(_) => Err("a > is a part of its trigger: copy that".to_owned()),
            None if copies.is_empty() => Err("pick something to copy".to_owned()),
            None => Ok(copies),
        }
    }

    pub fn copy(&mut self, document: &Document) -> Feedback {
        self.clipboard = self.copies(document.source())?;
        Ok(Some(format!("copied {}; P pastes at the dot", counted(&self.picked))))
    }

    /// Stands what was copied on the dot.
    pub fn paste(&mut self, document: &mut Document) -> Feedback {
        let subject = Subject::of_things(self.clipboard.iter().map(|(thing, _)| thing.clone()).collect());
        let (proxy, up) =
            (subject.ok_or("nothing has been copied: Y copies what is picked")?.proxy, document.level().up());
        let by = self.foot(up) - self.base_of(&proxy, up);
        // By whole steps, so that what was on the grid stays there.
        let upward = up.axis().abs().as_dvec3() * f64::from(u8::from(!proxy.is_flat));
        let by = if proxy.is_flat { by.round() } else { self.snapped(by) * (1.0 - upward) + by * upward };
        let copies = document.edit("paste", |source| paste(source, &self.clipboard, by, self.groups()))?;
        self.select(document, copies);
        Ok(None)
    }

    /// The middle of its underside.
    pub(super) fn base_of(&self, thing: &Thing, up: crate::level::Up) -> DVec3 {
        let upward = if thing.is_flat { DVec3::ZERO } else { up.axis().as_dvec3() };
        crate::app::editor::shapes::rounded(thing.center().as_dvec3() - upward * thing.extent_along(upward) / 2.0, 3)
    }

    /// Puts a copy beside it.
    pub fn duplicate(&mut self, document: &mut Document, layout: Layout) -> Feedback {
        let (tables, subject) = (self.copies(document.source())?, Subject::of_things(self.picked.clone()));
        let proxy = subject.ok_or("pick something to copy")?.proxy;
        let right = if proxy.is_flat { DVec3::X } else { self.eye.key_axes(self.projection(document, layout).up)[0] };
        let (step, width) = (if proxy.is_flat { 1.0 } else { self.grid.size }, proxy.extent_along(right));
        let by = right * step * (width / step - 1e-3).ceil().max(1.0);
        let copies = document.edit("copy", |source| paste(source, &tables, by, self.groups()))?;
        self.select(document, copies);
        Ok(Some("copied; the copy is picked".to_owned()))
    }

    pub fn delete(&mut self, document: &mut Document) -> Feedback {
        if self.picked.is_empty() {
            return Err("pick something to delete".to_owned());
        }
        let (things, label) = (self.picked.clone(), counted(&self.picked));
        let links = match document.edit(&format!("deleting {label}"), |source| remove_all(source, &things))? {
            0 => String::new(),
            count => format!(", and {count} link{} to it", if count == 1 { "" } else { "s" }),
        };
        self.select(document, None);
        Ok(Some(format!("deleted {label}{links}; u brings it back")))
    }

    /// Makes a group of what is picked; or if it is one already, breaks that up.
    pub fn group(&mut self, document: &mut Document) -> Feedback {
        let source = document.source();
        let things: Vec<_> = self.picked.iter().filter(|thing| !NOT_GROUPED.contains(&thing.table_kind())).collect();
        let group_of = |thing: &Rc<Thing>| source.get(&thing.key_path).and_then(|table| table.text("group"));
        let first = things.first().and_then(|thing| group_of(thing));
        let is_group = first.is_some() && things.iter().all(|thing| group_of(thing) == first);
        if things.len() < 2 && !is_group {
            return Err("pick several things to group: v keeps one picked, and V picks by a frame".to_owned());
        }
        let taken = self.groups();
        let name = fresh_name("group", |name| taken.contains(name));
        document.edit(if is_group { "ungrouping" } else { "grouping" }, |source| {
            let mut keys = things.iter().map(|thing| thing.key_path.join("group"));
            keys.try_for_each(|key| if is_group { source.remove(&key) } else { source.set(&key, &quote(&name)) })
        })?;
        let last = self.selection.clone();
        self.select(document, last);
        Ok(Some(
            if is_group { "ungrouped" } else { "grouped: they are picked together, until G breaks them up" }.to_owned(),
        ))
    }
}

/// They have no `group` key.
const NOT_GROUPED: [&str; 6] = ["camera", "destination", "joint", "sky_camera", "map", "trigger"];

/// They are in the order of the text. Returns how many links went with them.
pub(super) fn remove_all(source: &mut Source, things: &[Rc<Thing>]) -> Result<usize, String> {
    things.iter().rev().try_for_each(|thing| source.remove(&thing.key_path))?;
    forget_names(source, things.iter().filter_map(|thing| thing.name.as_deref()))
}

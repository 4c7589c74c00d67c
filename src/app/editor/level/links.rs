//! Names, and what refers to them: a trigger's actions and a portal's exit.

use glam::{DVec3, Vec3};

use super::things::Thing;
use super::{LevelEditor, THING_KINDS};
use crate::app::editor::document::Document;
use crate::app::editor::prompt::Prompt;
use crate::app::editor::source::{Address, Node, Source, fresh_name, inline_table, list, numbers, quote};
use crate::app::editor::{Next, Outcome};
use crate::app::widgets::Row;

/// The kind of target that each is for.
const VERBS: [(&str, &str, &str); 7] = [
    ("object", "move", "slides it somewhere, as a door or a lift"),
    ("object", "teleport", "puts it somewhere at once"),
    ("object", "hide", "stops drawing it"),
    ("shake", "start_shake", "shakes the eye"),
    ("shake", "stop_shake", "ends that"),
    ("fade", "fade_in", "from black"),
    ("fade", "fade_out", "to black"),
];

fn all_tables(source: &Source) -> impl Iterator<Item = (Address, &Node)> {
    THING_KINDS.into_iter().flat_map(|kind| source.tables(&Address::of(&[kind])))
}

pub fn all_names(source: &Source) -> Vec<String> {
    all_tables(source).filter_map(|(_, table)| table.text("name")).map(str::to_owned).collect()
}

/// Each key whose value is a name, with what would mean nothing without it.
fn references(source: &Source, name: &str) -> Vec<[Address; 2]> {
    let of_table = |(address, _): (Address, &Node)| {
        let actions =
            source.tables(&address.join("actions")).into_iter().map(|(action, _)| [action.join("target"), action]);
        actions.chain([
            [address.join("watch"), address.join("watch")],
            [address.join("shows").join("portal"), address.join("shows")],
        ])
    };
    all_tables(source)
        .flat_map(of_table)
        .filter(|[key, _]| source.get(key).and_then(Node::as_text) == Some(name))
        .collect()
}

/// `new` is TOML.
pub fn rename(source: &mut Source, old: &str, new: &str) -> Result<(), String> {
    references(source, old).iter().try_for_each(|[key, _]| source.set(key, new))
}

pub fn forget_name(source: &mut Source, name: &str) -> Result<(), String> {
    let is_still_used = all_names(source).iter().any(|other| other == name);
    references(source, name).iter().rev().filter(|_| !is_still_used).try_for_each(|[_, whole]| source.remove(whole))
}

/// Its name as TOML. It is given one if it has none.
fn name_of(source: &mut Source, thing: &Thing) -> Result<String, String> {
    let names = all_names(source);
    let name = thing
        .name
        .clone()
        .unwrap_or_else(|| fresh_name(&thing.kind.replace(' ', "_"), |name| names.iter().any(|taken| taken == name)));
    if thing.name.is_none() {
        source.set(&thing.address.join("name"), &quote(&name))?;
    }
    Ok(quote(&name))
}

impl LevelEditor {
    pub(super) fn start_link(&mut self) -> Outcome {
        let thing =
            self.selected().filter(|thing| thing.kind == "trigger" || ["box", "disc"].contains(&thing.table_kind()));
        self.linking =
            Some(thing.ok_or("first pick a trigger; or a box or a disc, to make a portal of it")?.address.clone());
        Ok(Next::Nothing)
    }

    /// If a link is being made, makes it to what is picked.
    pub(super) fn finish_link(&mut self, document: &mut Document) -> Outcome {
        let Some(from) = self.linking.as_ref().and_then(|address| self.things.at(address)).cloned() else {
            return Ok(Next::Nothing);
        };
        let Some(to) = self.selected().filter(|to| to.address != from.address).cloned() else {
            return Err("pick the other end: click it, or use tab or o; esc makes no link".to_owned());
        };
        if from.kind != "trigger" {
            document.edit("a portal", |source| {
                let names = [name_of(source, &to)?, name_of(source, &from)?];
                let leads_to = |name| inline_table(&vec![("portal".to_owned(), name)]);
                [&from, &to]
                    .into_iter()
                    .zip(names)
                    .try_for_each(|(thing, name)| source.set(&thing.address.join("shows"), &leads_to(name)))
            })?;
            self.linking = None;
            return Ok(Next::Say("each now leads to the other".to_owned()));
        }
        let kind = if THING_KINDS[..8].contains(&to.table_kind()) { "object" } else { &to.kind };
        if !VERBS.iter().any(|verb| verb.0 == kind) {
            return Err(format!("a trigger acts on an object, a shake or a fade, and not on a {kind}: pick another"));
        }
        self.selection = self.linking.take();
        let mut prompt = Prompt::menu(format!("What does it do to {}?", to.label()));
        for (_, verb, about) in VERBS.into_iter().filter(|verb| verb.0 == kind) {
            let (from, to) = (from.address.clone(), to.clone());
            prompt.add(Row::new(verb, about), move |editor| {
                editor.level.add_action(&mut editor.document, &from, verb, &to)
            });
        }
        prompt.ask()
    }

    fn add_action(&mut self, document: &mut Document, trigger: &Address, verb: &str, target: &Thing) -> Outcome {
        let up: DVec3 = document.level().up().to_level(Vec3::Y).as_dvec3();
        let rise = (target.extent_along(up) / self.grid.size - 1e-3).ceil().max(1.0) * self.grid.size;
        let goal = target.at.filter(|_| ["move", "teleport"].contains(&verb)).map(|at| list(numbers(at + up * rise)));
        let action = document.edit("a link", |source| {
            let entries = [("do", Some(quote(verb))), ("target", Some(name_of(source, target)?)), ("to", goal.clone())];
            source.push(
                &trigger.join("actions"),
                &entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect(),
            )
        })?;
        self.select(document, Some(if goal.is_some() { action } else { trigger.clone() }));
        self.tool = super::Tool::Move;
        Ok(Next::Say(
            if goal.is_some() {
                "linked. The > is where it goes: move that, or p to try it"
            } else {
                "linked; p tries it"
            }
            .to_owned(),
        ))
    }
}

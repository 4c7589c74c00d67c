//! Linking a trigger to its target, a portal to its exit, and the camera or an object to a curve.

use glam::{DVec2, DVec3, Vec3};

use crate::app::editor::document::{Document, Feedback};
use crate::app::editor::level::LevelEditor;
use crate::app::editor::level::changes::Change;
use crate::app::editor::level::gizmo::Tool;
use crate::app::editor::level::things::Thing;
use crate::app::editor::names::taken_names;
use crate::app::editor::shapes::{Cage, rounded};
use crate::app::editor::source::{KeyPath, Source, fresh_name};
use crate::formats::toml_writer::{inline_table, list, numbers, quote};
use crate::level::schema::{NAME_SHARERS, OBJECT_KINDS};

/// Each with the kind of target that it is for. A `[[trigger]]` has a game's actions, which are for any target.
const VERBS: [(&str, &str, &str); 12] = [
    ("game", "move", "slides it somewhere"),
    ("game", "teleport", "puts it somewhere at once"),
    ("game", "hide", "takes it out of sight, and out of the way"),
    ("game", "show", "brings it back"),
    ("game", "remove", "takes it away for good"),
    ("object", "move", "slides it somewhere, as a door or a lift"),
    ("object", "teleport", "puts it somewhere at once"),
    ("object", "hide", "stops drawing it"),
    ("shake", "start_shake", "shakes the eye"),
    ("shake", "stop_shake", "ends that"),
    ("fade", "fade_in", "from black"),
    ("fade", "fade_out", "to black"),
];

/// Two things, once the second is picked.
pub enum Link {
    /// With what to tell the user.
    Made(&'static str),
    /// The user has yet to choose how it follows the curve.
    Rider { rider: Box<Thing>, curve: Box<Thing> },
    /// The user has yet to choose one of the `verbs`, each of which comes with its help.
    Trigger { trigger: KeyPath, target: Box<Thing>, verbs: Vec<(&'static str, &'static str)> },
}

/// Its name as TOML. It is given one if it has none.
fn name_of(source: &mut Source, thing: &Thing) -> Result<String, String> {
    let taken = taken_names(source);
    let is_taken = |name: &str| taken.contains(name);
    let name = thing.name.clone().unwrap_or_else(|| fresh_name(&thing.kind.replace(' ', "_"), is_taken));
    if thing.name.is_none() {
        source.set(&thing.key_path.join("name"), &quote(&name))?;
    }
    Ok(quote(&name))
}

impl LevelEditor {
    pub(in super::super) fn start_link(&mut self) -> Feedback {
        let can_link = |it: &&Thing| {
            ["trigger", "entity", "camera"].contains(&it.table_kind()) || OBJECT_KINDS.contains(&it.table_kind())
        };
        let thing = self.selected().filter(can_link);
        self.linking = Some(
            thing
                .ok_or("first pick a trigger; a box or a disc, for a portal; or what is to follow a curve")?
                .key_path
                .clone(),
        );
        self.held.clear();
        Ok(None)
    }

    /// If a link is being made, makes it to what is picked.
    pub fn finish_link(&mut self, document: &mut Document) -> Result<Option<Link>, String> {
        let Some(from) = self.linking.as_ref().and_then(|key_path| self.things.at(key_path)).map(|it| Thing::clone(it))
        else {
            return Ok(None);
        };
        let Some(to) = self.selected().filter(|to| to.key_path != from.key_path).cloned() else {
            return Err("pick the other end: click it, or use tab or o; esc makes no link".to_owned());
        };
        if from.kind != "trigger" && to.kind == "curve" {
            self.pick(Some(from.key_path.clone()));
            self.linking = None;
            if from.kind != "camera" {
                return Ok(Some(Link::Rider { rider: from.into(), curve: to.into() }));
            }
            document.edit("a fly-through", |source| {
                let name = name_of(source, &to)?;
                source.set(&from.key_path.join("path"), &name).and_then(|()| source.remove(&from.key_path.join("eye")))
            })?;
            return Ok(Some(Link::Made("the camera flies along it; / has a way to watch that")));
        }
        if from.kind != "trigger" {
            if !["box", "disc"].contains(&from.table_kind()) {
                return Err(format!("a {} can only follow a curve: pick one, or esc makes no link", from.kind));
            }
            if !OBJECT_KINDS.contains(&to.table_kind()) {
                return Err(format!("a {} follows a curve, or is a portal to another: pick one of those", from.kind));
            }
            document.edit("a portal", |source| {
                let names = [name_of(source, &to)?, name_of(source, &from)?];
                let leads_to = |name| inline_table(&[("portal".to_owned(), name)]);
                [&from, &to]
                    .into_iter()
                    .zip(names)
                    .try_for_each(|(thing, name)| source.set(&thing.key_path.join("shows"), &leads_to(name)))
            })?;
            self.linking = None;
            return Ok(Some(Link::Made("each now leads to the other")));
        }
        let is_named_in_level = OBJECT_KINDS.contains(&to.table_kind()) || NAME_SHARERS.contains(&to.table_kind());
        let kind = match (from.table_kind(), to.table_kind()) {
            ("trigger", table) if is_named_in_level || table == "entity" && to.kind != "player" => "game",
            ("trigger", _) => return Err(format!("a trigger cannot act on a {}: pick another", to.kind)),
            _ if is_named_in_level => "object",
            _ => &to.kind,
        };
        let verbs: Vec<_> =
            VERBS.into_iter().filter(|verb| verb.0 == kind).map(|(_, verb, help)| (verb, help)).collect();
        if verbs.is_empty() {
            return Err(format!("a trigger acts on an object, a light or an effect, not on a {kind}: pick another"));
        }
        let trigger = self.linking.take();
        self.pick(trigger);
        Ok(Some(Link::Trigger { trigger: from.key_path, target: Box::new(to), verbs }))
    }

    /// Gives a thing the behaviour that has a `key` for the curve, and brings the curve's start to it.
    pub fn add_rider(
        &mut self,
        document: &mut Document,
        rider: &Thing,
        curve: &Thing,
        (behaviour, key): (&str, &str),
    ) -> Feedback {
        let is_game = document.level().rules.is_some();
        document.edit("a link", |source| {
            let keys = inline_table(&[(key.to_owned(), name_of(source, curve)?)]);
            let start = source
                .get(&curve.key_path)
                .and_then(|it| Cage::of(it, "curve", source.vocabulary.up))
                .map(|it| it.point(0));
            Change::Shift(rider.at.zip(start).map_or(DVec3::ZERO, |(at, start)| rounded(at - start, 4)))
                .apply(source, curve)?;
            // Only a game has behaviours.
            if !is_game {
                source.set(&KeyPath::of(&["vars"]), "{}")?;
            }
            if rider.table_kind() == "entity" {
                return source.set(&rider.key_path.join(behaviour), &keys);
            }
            let entries = [("class", quote(behaviour)), ("name", name_of(source, rider)?), (behaviour, keys)];
            source
                .push(&KeyPath::of(&["entity"]), &entries.map(|(key, value)| (key.to_owned(), value)).to_vec())
                .map(drop)
        })?;
        Ok(Some("the curve now starts from it; p tries it".to_owned()))
    }

    pub fn add_action(&mut self, document: &mut Document, trigger: &KeyPath, verb: &str, target: &Thing) -> Feedback {
        let up: DVec3 = document.level().up().to_level(Vec3::Y).as_dvec3();
        let rise = (target.extent_along(up) / self.grid.size - 1e-3).ceil().max(1.0) * self.grid.size;
        let goal = target.at.filter(|_| ["move", "teleport"].contains(&verb)).map(|at| match target.is_flat {
            true => list(numbers(at.truncate() - DVec2::Y * rise.round())),
            false => list(numbers(at + up * rise)),
        });
        let action = document.edit("a link", |source| {
            let entries = [("do", Some(quote(verb))), ("target", Some(name_of(source, target)?)), ("to", goal.clone())];
            source.push(
                &trigger.join("actions"),
                &entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect(),
            )
        })?;
        self.select(document, Some(if goal.is_some() { action } else { trigger.clone() }));
        self.tool = Tool::Move;
        Ok(Some(
            if goal.is_some() {
                "linked. The > is where it goes: move that, or p to try it"
            } else {
                "linked; p tries it"
            }
            .to_owned(),
        ))
    }
}

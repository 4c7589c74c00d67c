//! What a tool acts on: one thing, several, or some elements of one.

use std::collections::HashSet;
use std::rc::Rc;

use glam::{DAffine3, DQuat, DVec3};

use super::changes::Change;
use super::things::{Thing, frame_of};
use crate::app::editor::names::{RIDERS, references, references_in};
use crate::app::editor::shapes::{self, Cage, Element, Shape, rounded};
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::numbers;
use crate::level::geometry::Room;
use crate::level::schema::NAME_SHARERS;
use crate::scene::Bounds;

#[derive(Clone)]
pub struct Subject {
    /// It stands for all of it, where the handles are.
    pub proxy: Thing,
    what: What,
}

#[derive(Clone)]
enum What {
    Things(Vec<Rc<Thing>>),
    Elements(Box<Cage>, Vec<Element>),
}

/// Where a table and the picked elements of it are, once they have been changed.
pub struct Reshaped {
    pub key_path: KeyPath,
    pub places: Vec<DVec3>,
}

impl Subject {
    pub fn of_things(things: Vec<Rc<Thing>>) -> Option<Self> {
        let first = things.iter().find(|thing| thing.at.is_some()).or(things.first())?;
        let mut proxy = Thing::clone(first);
        if things.len() > 1 {
            let bounds = things.iter().filter(|it| it.at.is_some()).map(|it| it.bounds()).reduce(Bounds::union);
            (proxy.frame, proxy.rotation, proxy.icon) = (bounds.map(frame_of), DQuat::IDENTITY, None);
            proxy.kind = "selection".to_owned();
        }
        Some(Self { proxy, what: What::Things(things) })
    }

    pub fn of_elements(thing: &Thing, cage: Cage, elements: Vec<Element>) -> Option<Self> {
        let at = Bounds::around(elements.iter().map(|element| element.at.as_vec3()))?.center();
        let frame = match &cage.shape {
            Shape::Room(room) => {
                (cage.place * shapes::doorway_frame(room, &room.doorways[elements[0].index])).as_affine3a()
            }
            _ => glam::Affine3A::from_translation(at) * glam::Affine3A::from_scale(glam::Vec3::ZERO),
        };
        let proxy = Thing { frame: Some(frame), icon: None, is_flat: false, ..thing.clone() };
        Some(Self { proxy, what: What::Elements(cage.into(), elements) })
    }

    pub fn apply(&self, change: Change, source: &mut Source) -> Result<Option<Reshaped>, String> {
        match &self.what {
            What::Things(things) => change_things(change, things, &self.proxy, source).map(|()| None),
            What::Elements(cage, elements) => change_elements(change, cage, elements, &self.proxy, source).map(Some),
        }
    }
}

fn change_elements(
    change: Change,
    cage: &Cage,
    elements: &[Element],
    proxy: &Thing,
    source: &mut Source,
) -> Result<Reshaped, String> {
    let key_path = proxy.key_path.clone();
    if change.is_nothing() {
        return Ok(Reshaped { key_path, places: elements.iter().map(|element| element.at).collect() });
    }
    if let Shape::Room(room) = &cage.shape {
        let (mut places, mut parted) = (Vec::new(), Vec::new());
        for index in elements.iter().map(|element| element.index) {
            let (twins, doorway) =
                (shapes::twins_of(source, &key_path, (room, cage.place), index), &room.doorways[index]);
            let at = key_path.join("doorways").join(index);
            let sill = change_doorway(change, source, &at, (room, cage.place.inverse()), index)?;
            places.push(cage.place.transform_point3(sill));
            // The far side of the hole follows it along its wall, and closes when it leaves that.
            if (sill - room.place_of(doorway)).dot(doorway.wall).abs() > 1e-6 {
                parted.extend(twins);
                continue;
            }
            let along = Change::Shift(cage.place.transform_vector3(sill - room.place_of(doorway)));
            let change = if matches!(change, Change::Shift(_)) { along } else { change };
            for twin in twins {
                change_doorway(change, source, &twin.key_path, (&twin.room, twin.to_own), twin.index)?;
            }
        }
        return shapes::remove_twins(source, parted).map(|()| Reshaped { places, key_path });
    }
    let is_held = cage.points_of(elements);
    let held = (0..is_held.len()).filter(|&index| is_held[index]).map(|index| cage.point(index));
    let center = elements.iter().map(|element| element.at).sum::<DVec3>() / elements.len() as f64;
    let transform = change.transform(held, center)?;
    let places = elements.iter().map(|element| transform.transform_point3(element.at)).collect();
    Ok(Reshaped { key_path: cage.move_points(source, &key_path, &is_held, transform)?, places })
}

/// `to_own` leads into the room's space, and the sill that is returned is in that.
fn change_doorway(
    change: Change,
    source: &mut Source,
    key_path: &KeyPath,
    (room, to_own): (&Room, DAffine3),
    index: usize,
) -> Result<DVec3, String> {
    let (doorway, own) = (&room.doorways[index], |vector| to_own.transform_vector3(vector));
    match change {
        Change::Shift(by) => shapes::move_doorway(source, key_path, room, doorway, own(by)),
        Change::Turn { degrees, .. } => shapes::turn_doorway(source, key_path, room, doorway, degrees.signum()),
        Change::Stretch { outward, by, .. } => {
            shapes::resize_doorway(source, key_path, room, doorway, own(outward), by)
        }
        Change::Scale(_) => Ok(room.place_of(doorway)),
    }
}

fn change_things(change: Change, things: &[Rc<Thing>], proxy: &Thing, source: &mut Source) -> Result<(), String> {
    let placed = || things.iter().filter(|thing| thing.at.is_some());
    let mut moves = Vec::new();
    match (change, things) {
        (Change::Shift(by), [only]) => {
            change.apply(source, only)?;
            moves.push((&**only, by));
        }
        (Change::Shift(by), _) => {
            placed().try_for_each(|thing| shift_rigidly(source, thing, by))?;
            moves.extend(placed().map(|thing| (&**thing, by)));
        }
        (Change::Turn { .. }, _) => {
            let is_near = |at: DVec3| at.as_vec3().distance(proxy.center()) <= 1.01 * proxy.radius();
            // What is written in the level's coordinates has its origin far off.
            let is_about_origin = things.len() == 1
                && (proxy.outline.is_empty() && proxy.table_kind() != "patch" || proxy.at.is_some_and(is_near));
            let pivot = proxy.at.filter(|_| is_about_origin).unwrap_or(rounded(proxy.center().as_dvec3(), 3));
            let transform = change.transform(std::iter::empty(), pivot)?;
            for thing in things {
                // Among others, what cannot turn still goes round.
                change.apply(source, thing).or_else(|cause| if things.len() == 1 { Err(cause) } else { Ok(()) })?;
                let by = thing.at.filter(|_| !thing.is_flat).map(|at| rounded(transform.transform_point3(at), 4) - at);
                if let Some(by) = by.filter(|by| by.length() > 1e-4) {
                    shift_rigidly(source, thing, by)?;
                    moves.push((&**thing, by));
                }
            }
        }
        (_, [only]) => change.apply(source, only)?,
        _ => return Err("several things cannot be resized at once: pick one".to_owned()),
    }
    move_links(source, &moves)
}

/// With the axis of its copies and of its orbit.
pub fn shift_rigidly(source: &mut Source, thing: &Thing, by: DVec3) -> Result<(), String> {
    for (key, turn) in [("repeat", "turn"), ("orbit", "speed")] {
        let table = source.get(&thing.key_path.join(key)).filter(|table| table.get(turn).is_some() && !thing.is_flat);
        if let Some(center) = table.map(|table| table.vector("center").unwrap_or_default()) {
            source.set_items(&thing.key_path.join(key).join("center"), &numbers(center + by))?;
        }
    }
    Change::Shift(by).apply(source, thing)
}

fn shift_key(source: &mut Source, key_path: &KeyPath, by: DVec3) -> Result<(), String> {
    let Some(old) =
        source.get(key_path).and_then(|it| it.children.iter().map(Node::as_number).collect::<Option<Vec<_>>>())
    else {
        return Ok(());
    };
    let new = old.iter().zip(by.to_array()).map(|(old, by)| crate::formats::toml_writer::number(old + by));
    if old.is_empty() { Ok(()) } else { source.set_items(key_path, &Vec::from_iter(new)) }
}

/// What points at things that have moved goes with them: where a trigger sends them, their joints, and the curves that
/// start from them.
pub fn move_links(source: &mut Source, moves: &[(&Thing, DVec3)]) -> Result<(), String> {
    // A light that shares an object's name does not move that name's place.
    let mut named: Vec<_> = moves.iter().filter_map(|&(thing, by)| Some((thing.name.as_deref()?, thing, by))).collect();
    named.retain(|(name, thing, _)| {
        let has_it = |(_, table): &&(KeyPath, &Node)| table.text("name") == Some(name);
        !NAME_SHARERS.contains(&thing.table_kind())
            || source.things_that_say(|it| it == *name).iter().filter(has_it).count() == 1
    });
    let mut moved: HashSet<_> = moves.iter().map(|(thing, _)| thing.key_path.0.clone()).collect();
    // Each table that may name a curve, with where it was and how far it has gone.
    let mut riders: Vec<_> = moves
        .iter()
        .filter(|it| it.0.table_kind() == "entity")
        .map(|&(it, by)| (it.key_path.clone(), it.at, by))
        .collect();
    let links = if named.is_empty() { Vec::new() } else { references(source, &named.iter().map(|it| it.0).collect()) };
    for [key, whole] in links {
        let name = source.get(&key).and_then(Node::as_text);
        let Some(&(_, thing, by)) = named.iter().find(|it| Some(it.0) == name) else { continue };
        match key.last() {
            "target" if moved.insert(whole.0.clone()) => shift_key(source, &whole.join("to"), by)?,
            "body" if moved.insert(whole.0.clone()) => {
                ["at", "anchor"].iter().try_for_each(|place| shift_key(source, &whole.join(place), by))?;
            }
            "name" => riders.push((whole, thing.at, by)),
            _ => {}
        }
    }
    for (rider, at, by) in riders {
        let keys = source.get(&rider).map_or(Vec::new(), |table| references_in(source, &rider, table));
        let keys = keys.into_iter().filter(|[key, _]| RIDERS.contains(&(key.parent().last(), key.last())));
        let names: Vec<_> = keys.filter_map(|[key, _]| Some(source.get(&key)?.as_text()?.to_owned())).collect();
        let starts_there = |(_, table): &(KeyPath, &Node)| {
            let start = Cage::of(table, "curve", source.vocabulary.up).map(|cage| cage.point(0));
            names.iter().any(|name| table.text("name") == Some(name))
                && start.zip(at).is_some_and(|(start, at)| start.distance(at) < 1e-3)
        };
        let curves = if names.is_empty() { Vec::new() } else { source.tables(&KeyPath::of(&["curve"])) };
        let curve =
            curves.into_iter().find(starts_there).map(|(key_path, it)| (key_path, it.vector("at").unwrap_or_default()));
        if let Some((key_path, old)) = curve.filter(|(key_path, _)| moved.insert(key_path.0.clone())) {
            source.set_items(&key_path.join("at"), &numbers(old + by))?;
        }
    }
    Ok(())
}

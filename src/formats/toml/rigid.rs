//! `body` and `[[joint]]`.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};

use super::document::{Field, Result, Table};
use super::tops::Tops;
use crate::level::keys::{Node, quoted, read_body, read_joint};
use crate::level::rigid::{MOST_BODIES, MOST_JOINTS, PlacedJoint};
use crate::level::{Level, Named, RigidBody, Value};
use crate::scene::Object;

/// Reads an object's `body`.
pub(super) fn body_of(table: Table<'_>) -> Result<Option<RigidBody>> {
    let body = table.get_with("body", |field| read_body(field, None))?.flatten();
    match table.any_of(&["spin", "swing", "orbit"]) {
        Some(motion) if body.is_some_and(|body| !body.is_kinematic) => {
            Err(motion.error(format_args!("a body with {} needs `kinematic = true`", quoted(motion.key))))
        }
        _ => Ok(body),
    }
}

/// The seconds after which something goes limp, from its `ragdoll`.
pub(super) fn read_ragdoll(field: Field<'_>) -> Result<Option<f32>> {
    match field.node.as_flag() {
        Some(flag) => Ok(flag.then_some(0.0)),
        None => field.read().map(Some),
    }
}

/// `field` is the `ragdoll` that asks for one.
pub(super) fn check_skin<'o>(mut objects: impl Iterator<Item = &'o Object>, field: Field<'_>) -> Result<()> {
    if objects.any(Object::is_skinned) {
        return Ok(());
    }
    Err(field.error("a ragdoll needs a model with a skin, and this has none: `body` makes it fall in one piece"))
}

/// Makes each of a table's copies an entity with a body. `copies` has their objects and places.
pub(super) fn name_bodies(
    table: Table<'_>,
    level: &mut Level,
    body: RigidBody,
    copies: impl Iterator<Item = Named>,
) -> Result<()> {
    let own: Option<&str> = table.get("name")?;
    for (index, named) in copies.enumerate() {
        level.body_count += 1;
        check_count(level.body_count, table.whole)?;
        let name = own.map_or_else(|| format!("#{}", level.body_count), |own| later_copy(own, index));
        if level.names.insert(name.clone(), Named { body: Some(body), ..named }).is_some() {
            let culprit = table.field("name").unwrap_or(table.whole);
            return Err(culprit.error(format_args!("another object is called {} already", quoted(&name))));
        }
    }
    Ok(())
}

pub(super) fn check_count(bodies: usize, culprit: Field<'_>) -> Result<()> {
    if bodies > MOST_BODIES {
        return Err(culprit.error(format_args!("the level is over the limit of {MOST_BODIES} rigid bodies")));
    }
    Ok(())
}

/// Copies are called `plank`, `plank#2` and so on.
fn later_copy(name: &str, by: usize) -> String {
    let numbered = name.rsplit_once('#').and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
    let (stem, number) = numbered.unwrap_or((name, 1));
    if by == 0 { name.to_owned() } else { format!("{stem}#{}", number as usize + by) }
}

/// Those of copies too.
pub(super) fn joint_names(tops: &Tops<'_>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for field in tops.each("joint")? {
        let table = field.table()?;
        let (name, copies) = (table.get("name")?, 0..repeat_of(table)?.0.min(MOST_JOINTS - names.len()));
        names.extend(copies.filter_map(|index| Some(later_copy(name?, index))));
    }
    Ok(names)
}

/// A joint's count and step.
fn repeat_of(joint: Table<'_>) -> Result<(usize, Vec3)> {
    let Some(repeat) = joint.table("repeat")? else { return Ok((1, Vec3::ZERO)) };
    Ok((repeat.value("count")?, repeat.value("step")?))
}

/// The level has its entities by now.
pub(super) fn add_joints(tops: &Tops<'_>, level: &mut Level) -> Result<()> {
    let fields = tops.each("joint")?;
    let named = if fields.is_empty() { BTreeMap::new() } else { all_named(level) };
    for field in fields {
        let table = field.table()?;
        let (body, to) = (table.require("body")?, table.field("to"));
        if let Some(to) = to.filter(|to| to.text().ok() == Some("world") && !named.contains_key("world")) {
            return Err(to.error("nothing is called `world`: a joint with no `to` holds its body to the world"));
        }
        let other = to.map(|to| to.lookup("name", &named)).transpose()?;
        let joint = read_joint(table, level.up().axis(), other.map(|other| other.at))?;
        let (count, step) = repeat_of(table)?;
        if count > MOST_JOINTS - level.joints.len() {
            return Err(field.error(format_args!("the level is over the limit of {MOST_JOINTS} joints")));
        }
        if !body.lookup("name", &named)?.has_body {
            return Err(body.error(format_args!("{} is no rigid body: give it a `body`", quoted(body.text()?))));
        }
        if let Some(to) = to.filter(|to| to.text().ok() == body.text().ok()) {
            return Err(to.error("a body cannot be joined to itself"));
        }
        // One chassis takes all the wheels.
        let is_shared = to.map(Field::text).transpose()?.is_some_and(|to| !named.contains_key(&later_copy(to, 1)));
        for index in 0..count {
            let copy_of = |field: Field<'_>, index| match later_copy(field.text()?, index) {
                name if named.contains_key(&name) => Ok(name),
                name => Err(field.error(format_args!("copy {} of the joint finds no {}", index + 1, quoted(&name)))),
            };
            level.joints.push(PlacedJoint {
                joint: joint.transformed(Affine3A::from_translation(step * index as f32)),
                body: copy_of(body, index)?,
                to: to.map(|to| copy_of(to, if is_shared { 0 } else { index })).transpose()?,
                name: table.get("name")?.map(|name| later_copy(name, index)),
                id: table.id(),
            });
        }
    }
    Ok(())
}

/// What a joint can be attached to.
struct Attachable {
    at: Vec3,
    has_body: bool,
}

fn all_named(level: &Level) -> BTreeMap<String, Attachable> {
    let of_things = |named: &Named| Attachable { at: named.at, has_body: named.body.is_some() };
    let mut all: BTreeMap<_, _> = level.names.iter().map(|(name, named)| (name.clone(), of_things(named))).collect();
    for (index, entity) in level.entities.iter().enumerate() {
        let Some(name) = entity.properties.get("name").and_then(Value::as_text) else { continue };
        let at = entity.properties.get("at").and_then(Value::as_vector).unwrap_or_default();
        let setup = level.rules.as_ref().and_then(|rules| rules.placed.get(&index));
        all.entry(name.to_owned()).or_insert(Attachable { at, has_body: false }).has_body |=
            setup.is_some_and(|setup| setup.rigid_body.is_some());
    }
    all
}

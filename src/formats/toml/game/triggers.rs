//! `[[trigger]]`: short for an entity with the behaviour `trigger`.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::context::Context;
use super::entities::{Placer, Template, body_of, is_walkers};
use super::looks::Weight;
use super::setup::{Draft, centered_box, read_size};
use crate::formats::toml::document::{Field, Result, Table};
use crate::level::keys::{quoted, suggestion};
use crate::level::rules::{Attachment, Setup};
use crate::level::{Entity, Value};

/// What can only happen to something that is somewhere.
const NEEDS_A_PLACE: [&str; 4] = ["enter", "leave", "touch", "use"];
const MOST_JOINS: usize = 100_000;

pub(super) fn add_all<'a>(
    fields: &[Field<'a>],
    placer: &mut Placer<'a, '_>,
    context: &mut Context<'_, '_>,
) -> Result<()> {
    let (mut by_name, mut joins) = (HashMap::<String, Vec<usize>>::new(), 0);
    for (index, entity) in context.level.entities.iter().enumerate() {
        if let Some(name) =
            entity.properties.get("name").and_then(Value::as_text).filter(|_| !is_walkers(&entity.class))
        {
            by_name.entry(name.to_owned()).or_default().push(index);
        }
    }
    for &field in fields {
        let (table, attachment) = read(field, placer, context)?;
        let name: Option<&str> = table.get("name")?;
        let is_known = name.is_some_and(|name| by_name.contains_key(name) || context.level.names.contains_key(name));
        if let Some(place) = table.any_of(&["at", "size"]).filter(|_| is_known) {
            let name = quoted(name.unwrap_or_default());
            return Err(place.error(format_args!("it goes with what is called {name}, so it has no `{}`", place.key)));
        }
        if !is_known && !table.has("at") {
            check_needs_no_place(table, &attachment, by_name.keys().chain(context.level.names.keys()))?;
        }
        if !name.is_some_and(|name| by_name.contains_key(name)) {
            by_name.extend(name.map(|name| (name.to_owned(), vec![context.level.entities.len()])));
            add_entity(table, name, placer, context)?;
        }
        let last = [context.level.entities.len() - 1];
        let entities = name.map_or(&last[..], |name| &by_name[name]);
        joins += entities.len();
        if joins > MOST_JOINS {
            return Err(field.error(format_args!("the level is over the limit of {MOST_JOINS} triggers")));
        }
        for &index in entities {
            let plain = plain_setup(&context.level.entities[index], context);
            let setup = context.rules.placed.entry(index).or_insert_with(|| Arc::new(plain));
            Arc::make_mut(setup).behaviours.push(attachment.clone());
        }
    }
    Ok(())
}

fn read<'a>(
    field: Field<'a>,
    placer: &Placer<'a, '_>,
    context: &mut Context<'_, '_>,
) -> Result<(Table<'a>, Attachment)> {
    let (behaviour, own) = (&placer.known["trigger"], field.ty.table().into_iter().flat_map(|ty| ty.key_names()));
    let table = field.table_with("key", own.chain(behaviour.keys.key_names()))?;
    let given = table.with_type(&behaviour.keys).fields().filter(|field| behaviour.keys.declared(field.key).is_some());
    let keys = given.map(|field| Ok((field.key.to_owned(), context.value(field)?))).collect::<Result<_>>()?;
    let mut draft = Draft::default();
    draft.push(behaviour, field, keys, context);
    let attachment = draft.attachments(context).next().expect("it was just given one")?;
    Ok((table, attachment))
}

fn check_needs_no_place<'n>(
    table: Table<'_>,
    attachment: &Attachment,
    names: impl Iterator<Item = &'n String>,
) -> Result<()> {
    let on = attachment.keys.get("on").and_then(Value::as_text).filter(|on| NEEDS_A_PLACE.contains(on));
    match (on, table.field("name")) {
        (None, _) => Ok(()),
        (Some(on), None) => {
            Err(table.whole.error(format_args!("a trigger on `{on}` needs an `at`, or the `name` of something")))
        }
        (Some(_), Some(name)) => {
            let mut names: Vec<_> = names.map(String::as_str).collect();
            names.sort_unstable();
            let advice = suggestion(name.text()?, names);
            Err(name.error(format_args!("nothing is called {}, and this has no `at`; {advice}", quoted(name.text()?))))
        }
    }
}

fn add_entity(
    table: Table<'_>,
    name: Option<&str>,
    placer: &mut Placer<'_, '_>,
    context: &mut Context<'_, '_>,
) -> Result<()> {
    let mut entity = Entity::new("trigger");
    entity.properties.extend(name.map(|name| ("name".to_owned(), name.into())));
    let (mut setup, at) = (plain_setup(&entity, context), table.get_with("at", |at| context.point(at))?);
    if at.is_some() {
        let is_flat = context.level.background.is_some();
        let side = context.rules.maps.first().map_or(if is_flat { 8.0 } else { 1.0 }, |map| map.cell);
        let usual = if is_flat { Vec3::splat(side).with_z(1.0) } else { Vec3::splat(side) };
        setup.body = Some(centered_box(table.get_with("size", |size| read_size(size, context))?.unwrap_or(usual)));
    }
    let template = Template { entity, setup: Some(Arc::new(setup)), look: None, weight: Weight::default() };
    placer.add(&template, at, table.whole, context)
}

/// For an entity that has had no behaviours. Things that it is the entity of stay as solid as they were.
fn plain_setup(entity: &Entity, context: &Context<'_, '_>) -> Setup {
    let level = &*context.level;
    let named = entity.properties.get("name").and_then(|name| level.names.get(name.as_text()?));
    let body = named.and_then(|named| body_of(named, level));
    Setup { body, is_solid: named.is_some() && level.background.is_none(), ..Setup::default() }
}

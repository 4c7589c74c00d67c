//! `[game]` and `[vars]`.

use super::context::Context;
use super::scripts::Behaviours;
use super::setup::Draft;
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::entities::value;
use crate::formats::toml::tops::Tops;
use crate::level::Value;
use crate::level::keys::{Node, printable, quoted};
use crate::level::schema::game::{IDENTIFIER_RULE, is_identifier};

pub(super) fn read(top: Table<'_>, context: &mut Context<'_, '_>) -> Result<()> {
    for field in top.named("vars")? {
        context.rules.variables.insert(field.key.to_owned(), read_variable(field)?);
    }
    let Some(game) = top.table("game")? else { return Ok(()) };
    if let Some(title) = game.get::<&str>("title")? {
        context.rules.title = Some(printable(title));
    }
    if let Some(music) = game.field("music") {
        context.rules.music = Some(context.sound(music)?);
    }
    Ok(())
}

/// Those of the game itself.
pub(super) fn read_behaviours(tops: &Tops<'_>, known: &Behaviours, context: &mut Context<'_, '_>) -> Result<()> {
    let mut draft = Draft::default();
    for game in tops.each("game")? {
        let own = game.ty.table().into_iter().flat_map(|ty| ty.key_names());
        draft.add_behaviours(game.table_with("key", own.chain(known.keys().map(String::as_str)))?, known, context)?;
    }
    context.rules.game = draft.attachments(context).collect::<Result<_>>()?;
    Ok(())
}

fn read_variable(field: Field<'_>) -> Result<Value> {
    let name = field.key;
    if !is_identifier(name) {
        return Err(field.error(format_args!("no expression could say {}: {IDENTIFIER_RULE}", quoted(name))));
    }
    if field.node.as_f64().is_some() {
        field.read::<f64>()?;
    } else if !field.is_text() && field.node.as_flag().is_none() {
        return Err(field.expected("a number, a boolean or text"));
    }
    value(field)
}

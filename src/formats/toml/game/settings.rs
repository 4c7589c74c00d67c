//! `[game]` and `[vars]`.

use super::context::Context;
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::entities::value;
use crate::level::Value;
use crate::level::keys::{Node, printable, quoted};

/// Luau's own words.
const KEYWORDS: [&str; 21] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not", "or",
    "repeat", "return", "then", "true", "until", "while",
];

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

fn read_variable(field: Field<'_>) -> Result<Value> {
    let name = field.key;
    let is_word = name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && name.starts_with(|first: char| !first.is_ascii_digit());
    if !is_word || KEYWORDS.contains(&name) {
        let rule = "a variable's name is letters, digits and `_`, starts with no digit, and is not a word of Luau";
        return Err(field.error(format_args!("no expression could say {}: {rule}", quoted(name))));
    }
    if field.node.as_f64().is_some() {
        field.read::<f64>()?;
    } else if !field.is_text() && field.node.as_flag().is_none() {
        return Err(field.expected("a number, a boolean or text"));
    }
    value(field)
}

//! `[[entity]]`: a class, and whatever else the game wants.

use std::collections::BTreeMap;

use toml::de::DeValue;

use super::document::{Field, Result};
use super::tops::Tops;
use crate::level::keys::Node;
use crate::level::{Entity, Value};

/// Those of an included file have no line, as it would be taken for one of the level's.
pub(super) fn read_all(tops: &Tops<'_>) -> Result<Vec<Entity>> {
    let (top, mut entities) = (tops.own(), Vec::new());
    for included in tops.all().split_last().map_or(&[][..], |(_, included)| included) {
        for field in included.each_of(&["entity"])? {
            entities.push(read(field, None)?);
        }
    }
    let text = top.whole.node.source().text;
    let (mut line, mut counted) = (1, 0);
    for field in top.each_of(&["entity"])? {
        let start = field.node.span().start;
        line += text[counted..start].matches('\n').count();
        counted = start;
        entities.push(read(field, Some(line))?);
    }
    Ok(entities)
}

fn read(field: Field<'_>, line: Option<usize>) -> Result<Entity> {
    let class = field.table()?.value::<&str>("class")?.to_owned();
    let mut properties = entries(field)?;
    properties.remove("class");
    Ok(Entity { class, properties, line })
}

fn entries(table: Field<'_>) -> Result<BTreeMap<String, Value>> {
    table.unchecked_table()?.fields().map(|field| Ok((field.key.to_owned(), value(field)?))).collect()
}

/// As it is written, whatever its type.
pub(super) fn value(field: Field<'_>) -> Result<Value> {
    Ok(match field.node.value() {
        DeValue::Boolean(flag) => Value::Bool(*flag),
        DeValue::Integer(_) => Value::Integer(field.integer_in(i64::MIN, i64::MAX)?),
        DeValue::Float(_) => Value::Float(field.node.as_f64().ok_or_else(|| field.expected("a number"))?),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        DeValue::Array(_) => Value::List(field.list()?.into_iter().map(value).collect::<Result<_>>()?),
        DeValue::Table(_) => Value::Table(entries(field)?),
    })
}

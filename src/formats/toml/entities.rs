//! `[[entity]]`: a class, and whatever else the game wants.

use std::collections::BTreeMap;

use toml::de::DeValue;

use super::fields::{Field, Result, Table};
use crate::level::{Entity, Value};

pub(super) fn read_all(top: &Table<'_>) -> Result<Vec<Entity>> {
    let (mut line, mut counted) = (1, 0);
    let next = |field: &Field<'_>| {
        line += field.source.text[std::mem::replace(&mut counted, field.span.start)..field.span.start]
            .matches('\n')
            .count();
        read(field, line)
    };
    top.each_of(&["entity"])?.iter().map(next).collect()
}

fn read(field: &Field<'_>, line: usize) -> Result<Entity> {
    let class = field.open_table()?.require("class", |class| class.text())?.to_owned();
    let mut properties = entries(field)?;
    properties.remove("class");
    Ok(Entity { class, properties, line: Some(line) })
}

fn entries(table: &Field<'_>) -> Result<BTreeMap<String, Value>> {
    table.open_table()?.fields().map(|field| Ok((field.key.to_owned(), value(&field)?))).collect()
}

fn value(field: &Field<'_>) -> Result<Value> {
    Ok(match field.value {
        DeValue::Boolean(flag) => Value::Bool(*flag),
        DeValue::Integer(_) => Value::Integer(field.integer()?),
        DeValue::Float(float) => Value::Float(float.as_str().parse().map_err(|_| field.expected("a number"))?),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        DeValue::Array(_) => Value::List(field.list()?.iter().map(value).collect::<Result<_>>()?),
        DeValue::Table(_) => Value::Table(entries(field)?),
    })
}

//! An entity's keys, read so that a fault names its place.

use std::collections::BTreeMap;
use std::path::Path;

use glam::Vec3;

use crate::level::{Entity, Value};

pub type Result<T> = std::result::Result<T, String>;

const LARGEST: f32 = 1e18;

#[derive(Clone, Copy)]
pub struct Keys<'a> {
    path: &'a Path,
    entity: &'a Entity,
    values: &'a BTreeMap<String, Value>,
}

/// Text from a file in backticks, with nothing that a terminal would obey.
pub fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(60).flat_map(char::escape_debug).collect::<String>())
}

impl<'a> Keys<'a> {
    pub fn of(entity: &'a Entity, path: &'a Path) -> Self {
        Self { path, entity, values: &entity.properties }
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> String {
        let line = self.entity.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: in this {}, {cause}", self.path.display(), self.entity.class)
    }

    /// Refuses any other key: it would be a slip.
    pub fn only(self, known: &[&str]) -> Result<Self> {
        match self.values.keys().find(|key| *key != "console" && !known.contains(&key.as_str())) {
            Some(key) => {
                let mut known = known.to_vec();
                known.sort_by(|a, b| strsim::jaro_winkler(key, b).total_cmp(&strsim::jaro_winkler(key, a)));
                Err(self.fault(format_args!("{} is not a key; expected one of {}", quoted(key), known.join(", "))))
            }
            None => Ok(self),
        }
    }

    pub fn get<T>(&self, key: &str, what: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<Option<T>> {
        self.values
            .get(key)
            .map(|value| read(value).ok_or_else(|| self.fault(format_args!("`{key}` should be {what}"))))
            .transpose()
    }

    /// What `read` finds under a key that has to be there.
    pub fn require<T>(&self, key: &str, read: impl FnOnce(&Self, &str) -> Result<Option<T>>) -> Result<T> {
        read(self, key)?.ok_or_else(|| self.fault(format_args!("`{key}` is missing")))
    }

    pub fn number(&self, key: &str) -> Result<Option<f32>> {
        self.get(key, "a number", |value| value.as_number().filter(|number| number.abs() <= LARGEST))
    }

    pub fn number_in(&self, key: &str, least: f32, most: f32) -> Result<Option<f32>> {
        self.get(key, &format!("from {least} to {most}"), |value| {
            value.as_number().filter(|number| (least..=most).contains(number))
        })
    }

    pub fn vector(&self, key: &str) -> Result<Option<Vec3>> {
        self.get(key, "three numbers", |value| value.as_vector().filter(|vector| vector.abs().max_element() <= LARGEST))
    }

    pub fn text(&self, key: &str) -> Result<Option<&'a str>> {
        self.get(key, "text in quotes", Value::as_text)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.get(key, "true or false", |value| if let Value::Bool(flag) = value { Some(*flag) } else { None })
    }

    pub fn tables(&self, key: &str) -> Result<Vec<Self>> {
        let table =
            |item: &'a Value| if let Value::Table(values) = item { Some(Self { values, ..*self }) } else { None };
        let read =
            |value: &'a Value| if let Value::List(items) = value { items.iter().map(table).collect() } else { None };
        Ok(self.get(key, "a list of tables", read)?.unwrap_or_default())
    }
}

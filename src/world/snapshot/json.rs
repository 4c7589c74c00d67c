//! How entities, values and events are written in a save. The public types stay free of the format.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::level::Value;
use crate::world::entity::{Entity, EntityId, Visibility};
use crate::world::event::WorldEvent;

pub(super) type Properties = BTreeMap<String, Property>;

/// A value as plain JSON, where it has a form there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "this is not a property's value")]
pub(super) enum Property {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    List(Vec<Property>),
    Table {
        table: Properties,
    },
    /// JSON has no infinity and no NaN.
    NotFinite {
        float: String,
    },
}

impl From<&Value> for Property {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Integer(number) => Self::Integer(*number),
            Value::Float(number) if number.is_finite() => Self::Float(*number),
            Value::Float(number) => Self::NotFinite { float: number.to_string() },
            Value::Text(text) => Self::Text(text.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Table(table) => Self::Table { table: convert_all(table) },
        }
    }
}

impl From<&Property> for Value {
    fn from(property: &Property) -> Self {
        match property {
            Property::Bool(flag) => Self::Bool(*flag),
            Property::Integer(number) => Self::Integer(*number),
            Property::Float(number) => Self::Float(*number),
            Property::NotFinite { float } => Self::Float(float.parse().unwrap_or(f64::NAN)),
            Property::Text(text) => Self::Text(text.clone()),
            Property::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Property::Table { table } => Self::Table(convert_all(table)),
        }
    }
}

pub(super) fn convert_all<'a, A, B: From<&'a A>>(table: &'a BTreeMap<String, A>) -> BTreeMap<String, B> {
    table.iter().map(|(key, value)| (key.clone(), value.into())).collect()
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Visibility", rename_all = "snake_case")]
pub(in crate::world) enum VisibilityName {
    Visible,
    ShadowOnly,
    Hidden,
}

/// All of an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct EntityState {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<EntityId>,
    class: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prefab: Option<String>,
    /// Column by column. A number that is not finite is null.
    transform: [Option<f32>; 12],
    #[serde(with = "VisibilityName")]
    visibility: Visibility,
    is_solid: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    properties: Properties,
}

impl EntityState {
    pub fn new(entity: &Entity, name: Option<String>, parent: Option<EntityId>) -> Self {
        let Entity { class, prefab, transform, visibility, is_solid, properties } = entity;
        Self {
            name,
            parent,
            class: class.clone(),
            prefab: prefab.as_deref().map(str::to_owned),
            transform: transform.to_cols_array().map(|number| number.is_finite().then_some(number)),
            visibility: *visibility,
            is_solid: *is_solid,
            properties: convert_all(properties),
        }
    }

    pub fn entity(&self) -> Entity {
        Entity {
            class: self.class.clone(),
            prefab: self.prefab.as_deref().map(Into::into),
            transform: Affine3A::from_cols_array(&self.transform.map(|number| number.unwrap_or(f32::NAN))),
            visibility: self.visibility,
            is_solid: self.is_solid,
            properties: convert_all(&self.properties),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Event {
    Spawned(EntityId),
    Removed(EntityId),
    Say { player: Option<EntityId>, text: String },
    Exit { player: Option<EntityId>, level: Option<PathBuf> },
    Contact { entity: EntityId, other: Option<EntityId>, point: Vec3, normal: Vec3, impulse: f32, speed: f32 },
    Splash { entity: EntityId, liquid: Option<EntityId>, point: Vec3, speed: f32 },
    Message { name: String, entity: Option<EntityId>, value: Property },
}

impl From<&WorldEvent> for Event {
    fn from(event: &WorldEvent) -> Self {
        match event.clone() {
            WorldEvent::Spawned(id) => Self::Spawned(id),
            WorldEvent::Removed(id) => Self::Removed(id),
            WorldEvent::Say { player, text } => Self::Say { player, text },
            WorldEvent::Exit { player, level } => Self::Exit { player, level },
            WorldEvent::Contact { entity, other, point, normal, impulse, speed } => {
                Self::Contact { entity, other, point, normal, impulse, speed }
            }
            WorldEvent::Splash { entity, liquid, point, speed } => Self::Splash { entity, liquid, point, speed },
            WorldEvent::Message { name, entity, value } => Self::Message { name, entity, value: (&value).into() },
        }
    }
}

impl From<&Event> for WorldEvent {
    fn from(event: &Event) -> Self {
        match event.clone() {
            Event::Spawned(id) => Self::Spawned(id),
            Event::Removed(id) => Self::Removed(id),
            Event::Say { player, text } => Self::Say { player, text },
            Event::Exit { player, level } => Self::Exit { player, level },
            Event::Contact { entity, other, point, normal, impulse, speed } => {
                Self::Contact { entity, other, point, normal, impulse, speed }
            }
            Event::Splash { entity, liquid, point, speed } => Self::Splash { entity, liquid, point, speed },
            Event::Message { name, entity, value } => Self::Message { name, entity, value: (&value).into() },
        }
    }
}

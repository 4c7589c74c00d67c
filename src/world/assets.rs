//! What a world is made from and never changes: its level's scenery and entities, and the prefabs.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use foldhash::fast::RandomState;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::entities::Node;
use super::entity::{Entity, EntityId};
use crate::level::triggers::is_brush_map;
use crate::level::{self, Level, Parts, Value};
use crate::scene::Group;

/// An entity's objects are drawn and collide under this id plus its index. It is above any id that a level file gives.
pub(super) const FIRST_ENTITY_ID: u32 = 1 << 30;

pub(super) fn object_id(entity: EntityId) -> u32 {
    FIRST_ENTITY_ID + entity.index
}

/// Finds one of a level's entities again after the level has been edited.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Origin {
    /// The things that have this name.
    Named(String),
    /// An `[[entity]]`, by its class and the number of that class before it.
    Nth(String, u32),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => write!(f, "{name:?}"),
            Self::Nth(class, before) => write!(f, "{class:?} number {}", u64::from(*before) + 1),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Assets {
    pub level: Arc<Level>,
    /// All that belongs to no entity, and those of its objects that stand still.
    pub scenery: Parts,
    pub still: Group,
    /// The entities that the level starts with.
    pub originals: Vec<(Origin, Node)>,
    pub prefabs: HashMap<Arc<str>, Parts, RandomState>,
}

impl Assets {
    pub fn new(level: Arc<Level>) -> Self {
        let scenery = Parts::unnamed(&level);
        let still = scenery.objects.iter().filter(|index| scenery.moving.binary_search(index).is_err());
        Self {
            still: still.map(|&index| scenery.object_at(index, 0.0)).collect(),
            originals: originals(&level),
            prefabs: level
                .names
                .iter()
                .map(|(name, named)| (name.as_str().into(), Parts::named(&level, named)))
                .collect(),
            scenery,
            level,
        }
    }

    pub fn parts_of(&self, entity: &Entity) -> Option<&Parts> {
        self.prefabs.get(entity.prefab.as_ref()?)
    }
}

/// An entity for each name, and then one for each `[[entity]]` that did not join the things of its name.
fn originals(level: &Level) -> Vec<(Origin, Node)> {
    let is_quake = is_brush_map(level);
    let (mut owners, mut counts, mut others) = (HashMap::new(), HashMap::<&str, u32>::new(), Vec::new());
    for source in &level.entities {
        match text(source, if is_quake { "model" } else { "name" }) {
            Some(name) if level.names.contains_key(name) && !owners.contains_key(name) => {
                _ = owners.insert(name, source)
            }
            _ => {
                let count = counts.entry(&source.class).or_default();
                let name = text(source, if is_quake { "targetname" } else { "name" });
                let entity = from_source(source).at(level.up().to_world(place_of(source).unwrap_or_default()));
                others.push((Origin::Nth(source.class.clone(), *count), entity, name));
                *count += 1;
            }
        }
    }
    let mut names: Vec<_> = level.names.iter().collect();
    names.sort_by_key(|(_, named)| named.objects.start);
    let named = names.into_iter().map(|(name, named)| {
        let entity = owners.get(name.as_str()).map_or(Entity::new(""), |source| from_source(source));
        (Origin::Named(name.clone()), entity.with_prefab(name).at(level.up().to_world(named.at)), Some(name.as_str()))
    });
    let node = |((origin, entity, name), index): ((_, _, Option<&str>), u32)| {
        (origin, Node { name: name.map(str::to_owned), origin: Some(index), is_pristine: true, ..Node::new(entity) })
    };
    named.chain(others).zip(0..).map(node).collect()
}

fn from_source(source: &level::Entity) -> Entity {
    Entity { properties: source.properties.clone(), ..Entity::new(&source.class) }
}

fn text<'a>(source: &'a level::Entity, key: &str) -> Option<&'a str> {
    source.properties.get(key)?.as_text()
}

/// Its `at`; or its `origin`, which a Quake map writes as text.
fn place_of(source: &level::Entity) -> Option<Vec3> {
    let origin = || {
        let numbers: Option<Vec<f32>> =
            text(source, "origin")?.split_whitespace().map(|word| word.parse().ok()).collect();
        Some(Vec3::from_array(numbers?.try_into().ok()?)).filter(|origin| origin.is_finite())
    };
    source.properties.get("at").and_then(Value::as_vector).or_else(origin)
}

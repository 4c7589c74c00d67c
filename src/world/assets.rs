//! What a world is made from and never changes: its level's scenery and entities, and the prefabs.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use foldhash::fast::RandomState;
use glam::{Affine3A, Mat3A, Vec3};
use serde::{Deserialize, Serialize};

use super::entities::{Node, Rigid};
use super::entity::{AttachedJoint, Entity, EntityId, JOINT};
use super::kinds::Kinds;
use super::poses::Poses;
use crate::level::rigid::PlacedJoint;
use crate::level::rules::Setup;
use crate::level::triggers::{PLAYER, is_brush_map, point_of};
use crate::level::{self, Level, Parts, Value};
use crate::scene::{Bounds, Group};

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
    /// One of a map's, by its class, its cell and the number of that class before it there.
    Cell(String, [i64; 3], u32),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => write!(f, "{name:?}"),
            Self::Nth(class, before) => write!(f, "{class:?} number {}", u64::from(*before) + 1),
            Self::Cell(class, [column, row, _], _) => write!(f, "{class:?} in cell [{column}, {row}]"),
        }
    }
}

type Original = (Origin, Node);
/// What an original is made from. The text is its name.
type Start<'a> = (Origin, Entity, Option<&'a str>, Option<Arc<Setup>>);

#[derive(Clone, Debug)]
pub(super) struct Assets {
    pub level: Arc<Level>,
    /// All that belongs to no entity, and those of its objects that stand still.
    pub scenery: Parts,
    pub still: Group,
    /// The entities that the level starts with.
    pub originals: Vec<Original>,
    /// The setup of each of those.
    placed: Vec<Option<Arc<Setup>>>,
    pub kinds: Kinds,
    pub prefabs: HashMap<Arc<str>, Parts, RandomState>,
    /// Two that share this have the same level, and the same prefab for any name that both know.
    pub edition: Arc<()>,
}

impl Assets {
    pub fn new(level: Arc<Level>) -> Self {
        let scenery = Parts::unnamed(&level);
        let still = scenery.objects.iter().filter(|index| scenery.moving.binary_search(index).is_err());
        let named = level.names.iter().map(|(name, named)| (prefab_for(name, &level), Parts::named(&level, named)));
        let mut prefabs = named.collect();
        let kinds = Kinds::new(&level, &mut prefabs);
        let (originals, placed) = originals(&level, &kinds).into_iter().unzip();
        Self {
            still: still.map(|&index| scenery.object_at(index, 0.0)).collect(),
            originals,
            placed,
            prefabs,
            edition: Arc::default(),
            kinds,
            scenery,
            level,
        }
    }

    pub fn gravity(&self) -> Vec3 {
        self.level.gravity_in_world(self.kinds.unit)
    }

    pub fn parts_of(&self, entity: &Entity) -> Option<&Parts> {
        self.prefabs.get(entity.prefab.as_ref()?)
    }

    pub fn poses_of(&self, entity: &Entity) -> Option<&Poses> {
        self.kinds.poses.get(entity.prefab.as_ref()?)
    }

    pub fn setup_of(&self, node: &Node) -> Option<&Arc<Setup>> {
        let placed = node.origin.and_then(|origin| self.placed[origin as usize].as_ref());
        placed.or_else(|| self.kinds.setups.get(&node.entity.class))
    }

    /// From the entity's origin.
    pub fn local_body(&self, node: &Node) -> Option<Bounds> {
        self.setup_of(node).and_then(|setup| setup.body).or_else(|| self.parts_of(&node.entity)?.bounds())
    }

    /// In the world, for an entity that is at `transform`.
    pub fn body_of(&self, node: &Node, transform: Affine3A) -> Option<Bounds> {
        let (body, at) = (self.local_body(node)?, Vec3::from(transform.translation));
        if transform.matrix3 == Mat3A::IDENTITY {
            return Some(Bounds { min: body.min + at, max: body.max + at });
        }
        // One that is about as wide as it is deep stands for something round, which takes no more room as it turns.
        let (size, axes) = (body.size(), [transform.x_axis, transform.y_axis, transform.z_axis]);
        if size.x.max(size.z) > 1.25 * size.x.min(size.z) || transform.y_axis.with_y(0.0).length_squared() > 1e-6 {
            return Some(body.transformed(transform));
        }
        let half = size * Vec3::from(axes.map(|axis| axis.length())) / 2.0;
        let center = transform.transform_point3(body.center());
        Some(Bounds { min: center - half, max: center + half })
    }

    /// The way that an entity on the canvas faces.
    pub fn flat_facing(&self, node: &Node) -> Vec3 {
        let turned = node.actor.as_ref().and_then(|actor| actor.facing);
        turned.or_else(|| self.setup_of(node)?.toward?.with_z(0.0).try_normalize()).unwrap_or(Vec3::X)
    }
}

/// The prefab of the things that have a name. It has that name too, unless that is the figures'.
fn prefab_for(name: &str, level: &Level) -> Arc<str> {
    if name == PLAYER && level.rules.is_some() { format!("{name} (named)").into() } else { name.into() }
}

/// An entity for each name, and then one for each `[[entity]]` that did not join the things of its name.
/// Each comes with the setup that the level's rules give it.
fn originals(level: &Level, kinds: &Kinds) -> Vec<(Original, Option<Arc<Setup>>)> {
    let is_quake = is_brush_map(level);
    let (mut owners, mut counts, mut others) = (HashMap::new(), HashMap::<_, u32>::new(), Vec::new());
    for (index, source) in level.entities.iter().enumerate() {
        let placed = level.rules.as_ref().and_then(|rules| rules.placed.get(&index));
        let setup = placed.or(kinds.setups.get(&source.class)).cloned();
        match text(source, if is_quake { "model" } else { "name" }) {
            // In a level with rules, this is the class of the players' figures, and the start is no entity.
            _ if level.rules.is_some() && source.class == PLAYER => {}
            Some(name) if level.names.contains_key(name) && !owners.contains_key(name) => {
                _ = owners.insert(name, (source, setup))
            }
            _ => {
                let cell = cell_of(source).filter(|_| level.rules.is_some());
                let count = counts.entry((source.class.as_str(), cell)).or_default();
                let name = text(source, if is_quake { "targetname" } else { "name" });
                let at = place_of(source, kinds.is_flat).unwrap_or_default();
                let mut entity = from_source(source).at(level.up().to_world(at));
                // A brush map leaves out the items that are only for other skills.
                if kinds.setups.contains_key(&source.class) && (!is_quake || placed.is_some()) {
                    entity = entity.with_prefab(&source.class);
                }
                setup.iter().for_each(|setup| kinds.apply(setup, &mut entity));
                let origin = match cell {
                    Some(cell) => Origin::Cell(source.class.clone(), cell, *count),
                    None => Origin::Nth(source.class.clone(), *count),
                };
                others.push((origin, entity, name, setup));
                *count += 1;
            }
        }
    }
    let mut names: Vec<_> = level.names.iter().collect();
    names.sort_by_key(|(_, named)| named.objects.start);
    let named = names.into_iter().map(|(name, named)| {
        let (source, setup) = owners.remove(name.as_str()).unzip();
        let (mut entity, setup) = (source.map_or(Entity::new(""), from_source), setup.flatten());
        // Objects say for themselves whether they are solid, and sprites do not.
        entity.is_solid = !kinds.is_flat || setup.as_ref().is_some_and(|setup| setup.is_solid);
        entity.prefab = Some(prefab_for(name, level));
        (Origin::Named(name.clone()), entity.at(level.up().to_world(named.at)), Some(name.as_str()), setup)
    });
    let node = |((origin, entity, name, setup), index): (Start<'_>, u32)| {
        let of_things = if let Origin::Named(name) = &origin { level.names[name].body } else { None };
        let body = setup.as_ref().and_then(|setup| setup.rigid_body).or(of_things);
        let rigid = body.map(|body| Rigid::boxed(body.turned(level.up().world_from_level().matrix3)));
        let (name, original) = (name.map(str::to_owned), Some(index));
        ((origin, Node { name, origin: original, is_pristine: true, rigid, ..Node::new(entity) }), setup)
    };
    let mut originals: Vec<_> = named.chain(others).zip(0..).map(node).collect();
    let joints = joints(level, originals.iter().map(|((_, node), _)| node));
    for (index, (number, node)) in (originals.len() as u32..).zip((0..).zip(joints)) {
        let origin = Origin::Nth(format!("[[{JOINT}]]"), number);
        originals.push(((origin, Node { origin: Some(index), is_pristine: true, ..node }), None));
    }
    originals
}

/// The level's joints, between the entities that it starts with.
fn joints<'a>(level: &Level, entities: impl Iterator<Item = &'a Node>) -> Vec<Node> {
    let mut named = HashMap::new();
    for (index, node) in (0..).zip(entities).filter(|_| !level.joints.is_empty()) {
        named.entry(node.name.as_deref()).or_insert((EntityId { index, generation: 0 }, node.entity.transform));
    }
    let find = |name: &str| named.get(&Some(name)).copied();
    let attach = |placed: &PlacedJoint| {
        let joint = placed.joint.transformed(level.up().world_from_level());
        let attached = AttachedJoint::new(joint, find(&placed.body)?, placed.to.as_deref().and_then(find));
        let entity = Entity::new(JOINT).at(joint.at);
        Some(Node { name: placed.name.clone(), joint: Some(Box::new(attached)), ..Node::new(entity) })
    };
    level.joints.iter().filter_map(attach).collect()
}

/// Where a map has put it: the column, the row and which map.
fn cell_of(source: &level::Entity) -> Option<[i64; 3]> {
    let Value::List(numbers) = source.properties.get("cell")? else { return None };
    let number = |index: usize| numbers.get(index).and_then(Value::as_integer);
    Some([number(0)?, number(1)?, number(2).unwrap_or(0)])
}

fn from_source(source: &level::Entity) -> Entity {
    Entity { properties: source.properties.clone(), ..Entity::new(&source.class) }
}

fn text<'a>(source: &'a level::Entity, key: &str) -> Option<&'a str> {
    source.properties.get(key)?.as_text()
}

/// Its `at`; or its `origin`, which a Quake map writes as text.
fn place_of(source: &level::Entity, is_flat: bool) -> Option<Vec3> {
    let origin = || {
        let numbers: Option<Vec<f32>> =
            text(source, "origin")?.split_whitespace().map(|word| word.parse().ok()).collect();
        Some(Vec3::from_array(numbers?.try_into().ok()?)).filter(|origin| origin.is_finite())
    };
    source.properties.get("at").and_then(if is_flat { point_of } else { Value::as_vector }).or_else(origin)
}

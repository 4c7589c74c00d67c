//! An entity as plain data, and its id.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::level::{Joint, Value};

/// The class of the entities that are joints.
pub(super) const JOINT: &str = "joint";
/// That of a ragdoll's bodies.
#[cfg(feature = "collision")]
pub(super) const BONE: &str = "ragdoll_bone";

/// Names one entity for as long as it lives. Once that is removed, the id finds nothing, even if another takes its place.
///
/// A [snapshot](super::Snapshot) keeps ids, so a property can hold one: see [`Self::from_value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl EntityId {
    /// It finds nothing.
    #[cfg(feature = "cli")]
    pub(crate) const NONE: Self = Self { index: u32::MAX, generation: 0 };

    /// The id that `Value::from` made this value of. It is a whole number.
    pub fn from_value(value: &Value) -> Option<Self> {
        let bits = value.as_integer()?.cast_unsigned();
        Some(Self { index: bits as u32, generation: (bits >> 32) as u32 })
    }
}

impl From<EntityId> for Value {
    fn from(id: EntityId) -> Self {
        Self::Integer((u64::from(id.generation) << 32 | u64::from(id.index)).cast_signed())
    }
}

impl Serialize for EntityId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.index, self.generation).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for EntityId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(|(index, generation)| Self { index, generation })
    }
}

/// How much of an entity is drawn. A child shows no more than its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visibility {
    /// All of it.
    #[default]
    Visible,
    /// Only its objects' shadows. Its lights are off.
    ShadowOnly,
    /// Nothing.
    Hidden,
}

impl Visibility {
    pub(super) fn under(self, parent: Self) -> Self {
        if self == Self::Hidden || parent == Self::Visible { self } else { parent }
    }
}

/// A thing in a [`World`](super::World). The world keeps its name and its parent, and all else is here.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// What kind of thing it is, for the game.
    pub class: String,
    /// The name of the [prefab](super::World::add_prefab) that it looks like and collides as. While the world has none of
    /// that name, it has no shape.
    pub prefab: Option<Arc<str>>,
    /// From its own space to its parent's, or else to the world's, where Y is up.
    pub transform: Affine3A,
    /// How much of it is drawn.
    pub visibility: Visibility,
    /// Whether things collide with its solid objects, and with its children's. Hiding it does not change this.
    pub is_solid: bool,
    /// Whatever the game wants to keep with it.
    pub properties: BTreeMap<String, Value>,
}

impl Entity {
    /// A visible, solid entity at the origin, with no prefab.
    pub fn new(class: impl Into<String>) -> Self {
        Self {
            class: class.into(),
            prefab: None,
            transform: Affine3A::IDENTITY,
            visibility: Visibility::Visible,
            is_solid: true,
            properties: BTreeMap::new(),
        }
    }

    /// Sets the prefab.
    #[must_use]
    pub fn with_prefab(self, name: &str) -> Self {
        Self { prefab: Some(name.into()), ..self }
    }

    /// Sets a property.
    #[must_use]
    pub fn with_property(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.properties.insert(key.into(), value.into());
        self
    }

    /// Sets the position.
    #[must_use]
    pub fn at(mut self, position: Vec3) -> Self {
        self.set_position(position);
        self
    }

    /// The translation of its transform.
    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    /// Moves it, and leaves its rotation and scale.
    pub fn set_position(&mut self, position: Vec3) {
        self.transform.translation = position.into();
    }
}

/// A [`Joint`] in a world, with what it joins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttachedJoint {
    /// As it was added. Its points and its axis play no further part.
    pub joint: Joint,
    /// The rigid body that it holds.
    pub body: EntityId,
    /// What it holds that to; with `None`, the world.
    pub to: Option<EntityId>,
    /// Where it is fixed on each of the two, in that one's own space. A frame's X is the joint's axis.
    pub frames: [Affine3A; 2],
}

impl AttachedJoint {
    /// Each entity comes with its transform in the world.
    pub(super) fn new(joint: Joint, body: (EntityId, Affine3A), to: Option<(EntityId, Affine3A)>) -> Self {
        let turn = Quat::from_rotation_arc(Vec3::X, joint.axis.normalize_or(Vec3::Y));
        let anchor = if joint.has_length() { joint.anchor } else { joint.at };
        let [first, second] = [joint.at, anchor].map(|point| Affine3A::from_rotation_translation(turn, point));
        let frames = [body.1.inverse() * first, to.map_or(second, |(_, transform)| transform.inverse() * second)];
        Self { joint, body: body.0, to: to.map(|(id, _)| id), frames }
    }

    pub(super) fn entities(&self) -> impl Iterator<Item = EntityId> {
        [self.body].into_iter().chain(self.to)
    }
}

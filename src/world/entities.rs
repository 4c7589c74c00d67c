//! The store of entities: a generational arena, with a hierarchy and an index of names.
//!
//! The lowest free slot is always taken first. So the ids to come depend only on what a snapshot holds, and not on
//! the order in which entities were removed, as they would with a free list such as slotmap's.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

use glam::{Affine3A, Quat};

use super::actor::Actor;
use super::entity::{AttachedJoint, Entity, EntityId, Visibility};
use super::error::WorldError;
use crate::level::RigidBody;

/// Finding where an entity is takes a step for each ancestor.
pub(super) const MOST_ANCESTORS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub entity: Entity,
    pub name: Option<String>,
    pub parent: Option<EntityId>,
    pub children: BTreeSet<EntityId>,
    /// Which of the level's entities it began as.
    pub origin: Option<u32>,
    /// Whether it is still as the level has it.
    pub is_pristine: bool,
    /// Apart, since a level with no rules has none. A pristine entity has none either.
    pub actor: Option<Box<Actor>>,
    pub rigid: Option<Box<Rigid>>,
    pub joint: Option<Box<AttachedJoint>>,
    /// Whether it is drawn as a ragdoll, and not as its prefab.
    pub is_limp: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Rigid {
    pub body: RigidBody,
    /// Its transform in the world before the last step, if that moved it. Frames are drawn between the two.
    pub earlier: Option<Affine3A>,
}

impl Rigid {
    pub fn boxed(body: RigidBody) -> Box<Self> {
        Box::new(Self { body, earlier: None })
    }
}

impl Node {
    pub fn new(entity: Entity) -> Self {
        Self {
            entity,
            name: None,
            parent: None,
            children: BTreeSet::new(),
            origin: None,
            is_pristine: false,
            actor: None,
            rigid: None,
            joint: None,
            is_limp: false,
        }
    }
}

#[derive(Clone, Debug, Default)]
struct Slot {
    generation: u32,
    is_dirty: bool,
    node: Option<Node>,
}

/// An entity as its ancestors leave it.
#[derive(Clone, Copy)]
pub(super) struct Resolved {
    pub transform: Affine3A,
    pub visibility: Visibility,
    pub is_solid: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entities {
    slots: Vec<Slot>,
    free: BinaryHeap<Reverse<u32>>,
    names: HashMap<String, BTreeSet<EntityId>>,
    /// The slots that have changed since `take_dirty`.
    dirty: Vec<u32>,
    /// How many entities are pristine. It never rises while a world runs.
    pub pristine: usize,
    /// The slots of the entities that have rigid bodies, and of those that are joints.
    pub rigid_bodies: BTreeSet<u32>,
    pub joints: BTreeSet<u32>,
}

impl Entities {
    /// Entities under given ids, with no parents. An id with no node is the next that its slot gives out.
    pub fn with_ids(mut nodes: Vec<(EntityId, Option<Node>)>) -> Result<Self, WorldError> {
        nodes.sort_by_key(|(id, _)| *id);
        let mut entities = Self::default();
        for (index, (id, node)) in (0..).zip(nodes) {
            if id.index != index {
                return Err(WorldError::new(format!("entity {} is missing or repeated", index.min(id.index))));
            }
            entities.slots.push(Slot { generation: id.generation, ..Slot::default() });
            match node {
                Some(node) => entities.fill(id, node),
                None => entities.free.push(Reverse(index)),
            }
        }
        Ok(entities)
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn insert(&mut self, node: Node) -> EntityId {
        let index = self.free.pop().map_or(self.slots.len() as u32, |Reverse(index)| index);
        if index as usize == self.slots.len() {
            self.slots.push(Slot::default());
        }
        let id = EntityId { index, generation: self.slots[index as usize].generation };
        self.fill(id, node);
        id
    }

    fn fill(&mut self, id: EntityId, node: Node) {
        if let Some(name) = &node.name {
            self.names.entry(name.clone()).or_default().insert(id);
        }
        self.pristine += usize::from(node.is_pristine);
        self.rigid_bodies.extend(node.rigid.as_ref().map(|_| id.index));
        self.joints.extend(node.joint.as_ref().map(|_| id.index));
        self.slots[id.index as usize].node = Some(node);
        self.mark_dirty(id.index);
    }

    /// Fills or empties a slot as a host says to, whatever is there.
    #[cfg(feature = "cli")]
    pub fn put(&mut self, id: EntityId, node: Option<Node>) {
        if let Some((old, _)) = self.at_index(id.index) {
            self.remove(old);
        }
        let Some(node) = node else { return };
        self.free.extend((self.slot_count()..id.index).map(Reverse));
        self.free.retain(|free| free.0 != id.index);
        self.slots.resize(self.slots.len().max(id.index as usize + 1), Slot::default());
        self.slots[id.index as usize].generation = id.generation;
        self.fill(id, node);
    }

    /// Removes an entity and its descendants, and returns their ids.
    pub fn remove(&mut self, id: EntityId) -> Vec<EntityId> {
        self.detach(id);
        let family = self.with_descendants(id);
        for &id in &family {
            self.set_name(id, None);
            self.rigid_bodies.remove(&id.index);
            self.joints.remove(&id.index);
            let slot = &mut self.slots[id.index as usize];
            (slot.node, slot.generation) = (None, slot.generation.wrapping_add(1));
            self.free.push(Reverse(id.index));
        }
        family
    }

    /// Each comes after its parent.
    pub fn with_descendants(&self, id: EntityId) -> Vec<EntityId> {
        let (mut family, mut next) = (Vec::from_iter(self.get(id).map(|_| id)), 0);
        while let Some(node) = family.get(next).and_then(|&id| self.get(id)) {
            family.extend(&node.children);
            next += 1;
        }
        family
    }

    pub fn get(&self, id: EntityId) -> Option<&Node> {
        self.slots.get(id.index as usize).filter(|slot| slot.generation == id.generation)?.node.as_ref()
    }

    /// Takes the entity to have changed.
    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut Node> {
        self.get(id)?;
        self.mark_dirty(id.index);
        let node = self.slots[id.index as usize].node.as_mut()?;
        self.pristine -= usize::from(std::mem::take(&mut node.is_pristine));
        Some(node)
    }

    pub fn set_rigid_body(&mut self, id: EntityId, body: Option<RigidBody>) {
        let Some(node) = self.get_mut(id) else { return };
        node.rigid = body.map(Rigid::boxed);
        self.rigid_bodies.remove(&id.index);
        self.rigid_bodies.extend(body.map(|_| id.index));
    }

    /// The entity counts as changed only if it did already.
    pub fn set_joint(&mut self, id: EntityId, joint: AttachedJoint) {
        if let Some(node) = self.node_mut(id) {
            node.joint = Some(Box::new(joint));
            self.joints.insert(id.index);
        }
    }

    #[cfg(feature = "collision")]
    pub fn set_limp(&mut self, id: EntityId, is_limp: bool) {
        self.get_mut(id).into_iter().for_each(|node| node.is_limp = is_limp);
    }

    /// Makes one if need be. The solids need not hear of it, so the slot stays clean.
    pub fn actor_mut(&mut self, id: EntityId) -> Option<&mut Actor> {
        Some(self.node_mut(id)?.actor.get_or_insert_default())
    }

    pub fn existing_actor_mut(&mut self, id: EntityId) -> Option<&mut Actor> {
        self.node_mut(id)?.actor.as_deref_mut()
    }

    fn node_mut(&mut self, id: EntityId) -> Option<&mut Node> {
        self.slots.get_mut(id.index as usize).filter(|slot| slot.generation == id.generation)?.node.as_mut()
    }

    pub fn at_index(&self, index: u32) -> Option<(EntityId, &Node)> {
        let slot = self.slots.get(index as usize)?;
        Some((EntityId { index, generation: slot.generation }, slot.node.as_ref()?))
    }

    pub fn iter(&self) -> impl Iterator<Item = (EntityId, &Node)> {
        (0..self.slot_count()).filter_map(|index| self.at_index(index))
    }

    /// The ids that the empty slots will give out.
    pub fn free_ids(&self) -> impl Iterator<Item = EntityId> {
        let empty = (0..).zip(&self.slots).filter(|(_, slot)| slot.node.is_none());
        empty.map(|(index, slot)| EntityId { index, generation: slot.generation })
    }

    pub fn find(&self, name: &str) -> Option<EntityId> {
        self.names.get(name)?.first().copied()
    }

    pub fn set_name(&mut self, id: EntityId, name: Option<&str>) {
        let Some(node) = self.get_mut(id) else { return };
        if let Some(old) = std::mem::replace(&mut node.name, name.map(str::to_owned))
            && let Some(ids) = self.names.get_mut(&old)
        {
            ids.remove(&id);
            if ids.is_empty() {
                self.names.remove(&old);
            }
        }
        if let Some(name) = name {
            self.names.entry(name.to_owned()).or_default().insert(id);
        }
    }

    pub fn set_parent(&mut self, id: EntityId, parent: Option<EntityId>) -> Result<(), WorldError> {
        if [Some(id), parent].into_iter().flatten().any(|id| self.get(id).is_none()) {
            return Err(WorldError::new("there is no such entity"));
        }
        let ancestors: Vec<_> = std::iter::successors(parent, |&id| self.get(id)?.parent).collect();
        if ancestors.contains(&id) {
            return Err(WorldError::new("an entity cannot be its own ancestor"));
        }
        if parent.is_some() && ancestors.len() + self.height(id) > MOST_ANCESTORS {
            return Err(WorldError::new(format!("an entity can have at most {MOST_ANCESTORS} ancestors")));
        }
        self.detach(id);
        if let Some(node) = parent.and_then(|parent| self.slots[parent.index as usize].node.as_mut()) {
            node.children.insert(id);
        }
        if let Some(node) = self.get_mut(id) {
            node.parent = parent;
        }
        Ok(())
    }

    fn detach(&mut self, id: EntityId) {
        if let Some(parent) = self.get(id).and_then(|node| node.parent)
            && let Some(node) = &mut self.slots[parent.index as usize].node
        {
            node.children.remove(&id);
        }
    }

    /// The generations below an entity.
    fn height(&self, id: EntityId) -> usize {
        let children = self.get(id).into_iter().flat_map(|node| &node.children);
        children.map(|&child| 1 + self.height(child)).max().unwrap_or(0)
    }

    pub fn resolve(&self, node: &Node) -> Resolved {
        let Entity { transform, visibility, is_solid, .. } = node.entity;
        let (mut resolved, mut node) = (Resolved { transform, visibility, is_solid }, node);
        while let Some(parent) = node.parent.and_then(|id| self.get(id)) {
            resolved.transform = parent.entity.transform * resolved.transform;
            resolved.visibility = resolved.visibility.under(parent.entity.visibility);
            resolved.is_solid &= parent.entity.is_solid;
            node = parent;
        }
        resolved
    }

    /// Where an entity was `lag` of a step ago, if the solver has moved it or one of its ancestors.
    pub fn between_steps(&self, node: &Node, lag: f32) -> Option<Affine3A> {
        let mut family = std::iter::successors((lag > 0.0).then_some(node), |node| self.get(node.parent?));
        let (mover, earlier) = family.find_map(|node| Some((node, node.rigid.as_ref()?.earlier?)))?;
        let now = self.resolve(mover).transform;
        let turn = Quat::from_mat3a(&(earlier.matrix3 * now.matrix3.inverse())).normalize();
        let back = Affine3A::from_rotation_translation(
            Quat::IDENTITY.lerp(turn, lag),
            now.translation.lerp(earlier.translation, lag).into(),
        );
        let between = back * Affine3A::from_translation((-now.translation).into()) * self.resolve(node).transform;
        between.is_finite().then_some(between)
    }

    pub fn mark_dirty(&mut self, index: u32) {
        if !std::mem::replace(&mut self.slots[index as usize].is_dirty, true) {
            self.dirty.push(index);
        }
    }

    pub fn mark_all_dirty(&mut self) {
        (0..self.slot_count()).for_each(|index| self.mark_dirty(index));
    }

    pub fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Takes the descendants of what has changed to have changed too.
    pub fn spread_dirty(&mut self) {
        let mut next = 0;
        while let Some(&index) = self.dirty.get(next) {
            if let Some((_, node)) = self.at_index(index).filter(|(_, node)| !node.children.is_empty()) {
                for child in Vec::from_iter(node.children.iter().copied()) {
                    self.mark_dirty(child.index);
                }
            }
            next += 1;
        }
    }

    pub fn dirty(&self) -> &[u32] {
        &self.dirty
    }

    /// The slots that have changed since the last call, with their descendants'.
    pub fn take_dirty(&mut self) -> Vec<u32> {
        self.spread_dirty();
        for &index in &self.dirty {
            self.slots[index as usize].is_dirty = false;
        }
        std::mem::take(&mut self.dirty)
    }

    #[cfg(feature = "cli")]
    pub fn has_dirty(&self) -> bool {
        !self.dirty.is_empty()
    }
}

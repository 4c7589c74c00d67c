//! Keeps a collision world in step with the entities.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use super::assets::{Assets, FIRST_ENTITY_ID};
use super::entities::Entities;
use super::entity::Visibility;
use crate::physics::{SolidHandle, SolidKey, Solids};
use crate::scene::Object;

#[derive(Clone, Debug)]
pub(super) struct Collision {
    pub solids: Solids,
    /// For each slot, those of the objects that it had when it was last updated.
    handles: Vec<SmallVec<[Option<SolidHandle>; 1]>>,
    /// The slots whose objects move by themselves, and those that have portals.
    animated: BTreeSet<u32>,
    with_portals: BTreeSet<u32>,
}

fn key(slot: u32, part: usize) -> SolidKey {
    ((FIRST_ENTITY_ID + slot) as usize, part as u32)
}

/// The objects of the entity in a slot.
fn objects_in(slot: u32, assets: &Assets, entities: &Entities, time: f64) -> impl Iterator<Item = Object> {
    let found = entities.at_index(slot).and_then(|(_, node)| Some((node, assets.parts_of(&node.entity)?)));
    found.into_iter().flat_map(move |(node, parts)| {
        let resolved = entities.resolve(node);
        let placement = parts.placement(resolved.transform);
        parts.objects.iter().map(move |&index| {
            let object = parts.object_at(index, time).transformed(placement);
            Object { is_solid: object.is_solid && resolved.is_solid, ..object }
        })
    })
}

impl Collision {
    /// The scenery's objects go by their indices in the level.
    pub fn new(assets: &Assets, entities: &Entities) -> Self {
        let in_scenery = |&index: &usize| (index, ((index, 0), assets.scenery.object_at(index, 0.0)));
        let mut objects: Vec<_> = assets.scenery.objects.iter().map(in_scenery).collect();
        for (id, node) in entities.iter() {
            let indices = assets.parts_of(&node.entity).map_or(&[][..], |parts| &parts.objects);
            let keys = (0..).map(|part| key(id.index, part));
            objects.extend(indices.iter().copied().zip(keys.zip(objects_in(id.index, assets, entities, 0.0))));
        }
        // In the level's order, so that naming an object changes no walk.
        objects.sort_by_key(|&(index, _)| index);
        let solids = Solids::of_objects(objects.into_iter().map(|(_, solid)| solid));
        Self { solids, handles: Vec::new(), animated: BTreeSet::new(), with_portals: BTreeSet::new() }
    }

    /// Removes the solids of the slots from `count` on.
    pub fn truncate(&mut self, count: u32) {
        for (slot, handles) in (count..).zip(self.handles.drain(self.handles.len().min(count as usize)..)) {
            (0..handles.len()).for_each(|part| self.solids.remove_part(key(slot, part)));
        }
        self.animated.split_off(&count);
        self.with_portals.split_off(&count);
    }

    /// Brings the `dirty` slots, and all that moves by itself, to `time`. `carries` is given a slot, or `None` for
    /// the scenery, and says whether what stands on it goes along.
    pub fn update(
        &mut self,
        (assets, entities): (&Assets, &Entities),
        mut dirty: Vec<u32>,
        time: f64,
        carries: impl Fn(Option<u32>) -> bool,
    ) {
        self.solids.forget_motion();
        for &index in &assets.scenery.moving {
            let handle = self.solids.handle_of((index, 0));
            self.solids.set_part((index, 0), handle, &assets.scenery.object_at(index, time), carries(None));
        }
        dirty.extend(&self.animated);
        dirty.sort_unstable();
        dirty.dedup();
        self.handles.resize(entities.slot_count() as usize, SmallVec::new());
        for slot in dirty {
            let (handles, mut count) = (&mut self.handles[slot as usize], 0);
            for object in objects_in(slot, assets, entities, time) {
                if count == handles.len() {
                    handles.push(self.solids.handle_of(key(slot, count)));
                }
                handles[count] = self.solids.set_part(key(slot, count), handles[count], &object, carries(Some(slot)));
                count += 1;
            }
            (count..handles.len()).for_each(|part| self.solids.remove_part(key(slot, part)));
            handles.truncate(count);
            let parts = entities.at_index(slot).and_then(|(_, node)| assets.parts_of(&node.entity));
            set_member(&mut self.animated, slot, parts.is_some_and(|parts| !parts.moving.is_empty()));
            set_member(&mut self.with_portals, slot, parts.is_some_and(|parts| !parts.portals.is_empty()));
        }
    }

    pub fn passage(
        &self,
        (assets, entities): (&Assets, &Entities),
        from: Vec3,
        to: Vec3,
        time: f64,
    ) -> Option<Affine3A> {
        let in_scenery = assets.scenery.portals.iter().map(|&index| assets.scenery.object_at(index, time));
        let is_shown = |&&slot: &&u32| {
            entities.at_index(slot).is_some_and(|(_, node)| entities.resolve(node).visibility == Visibility::Visible)
        };
        let of_entities =
            self.with_portals.iter().filter(is_shown).flat_map(|&slot| objects_in(slot, assets, entities, time));
        in_scenery.chain(of_entities).find_map(|object| object.passage(from, to))
    }
}

fn set_member(set: &mut BTreeSet<u32>, slot: u32, is_member: bool) {
    if is_member {
        set.insert(slot);
    } else {
        set.remove(&slot);
    }
}

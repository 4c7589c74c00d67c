//! Keeps a collision world in step with the entities.

use std::collections::BTreeSet;

use glam::Affine3A;
use smallvec::SmallVec;

use super::assets::{Assets, FIRST_ENTITY_ID};
use super::entities::{Entities, Resolved};
use super::entity::Visibility;
use crate::level::Parts;
use crate::physics::{FlatSolids, SolidHandle, SolidKey, Solids};
use crate::scene::{Object, Vista};

#[derive(Clone, Debug)]
pub(super) struct Collision {
    pub solids: Solids,
    /// In a flat game, these count instead.
    pub flat: Option<FlatSolids>,
    /// For each slot, those of the objects that it had when it was last updated.
    handles: Vec<SmallVec<[Option<SolidHandle>; 1]>>,
    /// The slots whose objects move by themselves, and those that have portals.
    animated: BTreeSet<u32>,
    with_portals: BTreeSet<u32>,
}

pub(super) fn key(slot: u32, part: usize) -> SolidKey {
    ((FIRST_ENTITY_ID + slot) as usize, part as u32)
}

/// An entity's objects, in the world.
pub(super) fn objects_of(parts: &Parts, transform: Affine3A, time: f64) -> impl Iterator<Item = Object> {
    let placement = parts.placement(transform);
    parts.objects.iter().map(move |&index| parts.object_at(index, time).transformed(placement))
}

/// The entity in a slot, if it has a prefab.
fn find<'a>(slot: u32, assets: &'a Assets, entities: &Entities) -> Option<(&'a Parts, Resolved)> {
    let (_, node) = entities.at_index(slot)?;
    Some((assets.parts_of(&node.entity)?, entities.resolve(node)))
}

impl Collision {
    /// The scenery's objects go by their indices in the level.
    pub fn new(assets: &Assets, entities: &Entities) -> Self {
        let in_scenery = |&index: &usize| (index, ((index, 0), assets.scenery.object_at(index, 0.0)));
        let mut objects: Vec<_> = assets.scenery.objects.iter().map(in_scenery).collect();
        for slot in 0..entities.slot_count() {
            let solid = find(slot, assets, entities).filter(|(_, resolved)| resolved.is_solid);
            let Some((parts, resolved)) = solid else { continue };
            let solids = (0..).map(|part| key(slot, part)).zip(objects_of(parts, resolved.transform, 0.0));
            objects.extend(parts.objects.iter().copied().zip(solids));
        }
        // In the level's order, so that naming an object changes no walk.
        objects.sort_by_key(|&(index, _)| index);
        let solids = Solids::of_objects(objects.into_iter().map(|(_, solid)| solid));
        let flat = assets.level.rules.as_ref().filter(|_| assets.kinds.is_flat).map(|rules| {
            let tiles = rules.maps.iter().flat_map(|map| &map.flat_solids);
            FlatSolids::new(tiles.map(|&(bounds, is_one_way)| (bounds.into(), is_one_way)), assets.kinds.unit)
        });
        Self { solids, flat, handles: Vec::new(), animated: BTreeSet::new(), with_portals: BTreeSet::new() }
    }

    /// Removes the solids of the slots from `count` on.
    pub fn truncate(&mut self, count: u32) {
        for (slot, handles) in (count..).zip(self.handles.drain(self.handles.len().min(count as usize)..)) {
            (0..handles.len()).for_each(|part| self.solids.remove_part(key(slot, part)));
        }
        self.flat.iter_mut().for_each(|flat| flat.truncate(count));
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
        if let Some(flat) = &mut self.flat {
            flat.forget_motion();
            for slot in dirty {
                let solid = entities.at_index(slot).and_then(|(_, node)| {
                    let resolved = Some(entities.resolve(node)).filter(|resolved| resolved.is_solid)?;
                    let is_one_way = assets.setup_of(node).is_some_and(|setup| setup.is_one_way);
                    Some((assets.body_of(node, resolved.transform)?.into(), is_one_way))
                });
                flat.set(slot, solid, carries(Some(slot)));
            }
            return;
        }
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
            let found = find(slot, assets, entities);
            let solid = found.filter(|(_, resolved)| resolved.is_solid);
            let (handles, count) =
                (&mut self.handles[slot as usize], solid.map_or(0, |(parts, _)| parts.objects.len()));
            (count..handles.len()).for_each(|part| self.solids.remove_part(key(slot, part)));
            handles.truncate(count);
            handles.extend((handles.len()..count).map(|part| self.solids.handle_of(key(slot, part))));
            if let Some((parts, resolved)) = solid {
                for (part, object) in objects_of(parts, resolved.transform, time).enumerate() {
                    handles[part] = self.solids.set_part(key(slot, part), handles[part], &object, carries(Some(slot)));
                }
            }
            set_member(&mut self.animated, slot, solid.is_some_and(|(parts, _)| !parts.moving.is_empty()));
            set_member(&mut self.with_portals, slot, found.is_some_and(|(parts, _)| !parts.portals.is_empty()));
        }
    }

    /// Those that are in sight.
    pub fn portals<'a>(
        &'a self,
        (assets, entities): (&'a Assets, &'a Entities),
        time: f64,
    ) -> impl Iterator<Item = Object> + 'a {
        let in_scenery = assets.scenery.portals.iter().map(move |&index| assets.scenery.object_at(index, time));
        let found = self.with_portals.iter().filter_map(|&slot| find(slot, assets, entities));
        let shown = found.filter(|(_, resolved)| resolved.visibility == Visibility::Visible);
        let of_entities = shown.flat_map(move |(parts, resolved)| objects_of(parts, resolved.transform, time));
        in_scenery
            .chain(of_entities)
            .filter(|object| object.is_visible && matches!(object.vista, Some(Vista::Portal(_))))
    }
}

fn set_member(set: &mut BTreeSet<u32>, slot: u32, is_member: bool) {
    if is_member {
        set.insert(slot);
    } else {
        set.remove(&slot);
    }
}

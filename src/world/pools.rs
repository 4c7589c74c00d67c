//! Keeps the volumes of a world's liquids where its scenery and its entities now have them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::assets::Assets;
use super::entities::Entities;
use super::entity::{EntityId, Visibility};
use crate::scene::{Bounds, Liquid, Volume};

/// A volume in the world.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pool {
    pub volume: Volume,
    /// None for scenery.
    pub owner: Option<EntityId>,
}

#[derive(Debug, Default)]
struct Pools {
    list: Vec<Pool>,
    tree: RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>,
}

impl Pools {
    fn new(list: Vec<Pool>) -> Arc<Self> {
        let entries = list.iter().zip(0..).map(|(pool, index)| GeomWithData::new(pool.volume.envelope().into(), index));
        Arc::new(Self { tree: RTree::bulk_load(entries.collect()), list })
    }

    /// The last first.
    fn near(&self, bounds: Bounds) -> impl Iterator<Item = &Pool> {
        let found = self.tree.locate_in_envelope_intersecting(AABB::from_corners(bounds.min.into(), bounds.max.into()));
        let mut indices: Vec<_> = found.map(|entry| entry.data).collect();
        indices.sort_unstable();
        indices.into_iter().rev().map(|index| &self.list[index])
    }
}

/// How an upright line, such as a player, stands in the liquids.
#[derive(Clone, Copy, Debug)]
pub(super) struct Immersion {
    /// How much of its length is in them, and the height of the top of that.
    pub depth: f32,
    pub surface: f32,
    /// That which it is most in.
    pub liquid: Liquid,
    pub owner: Option<EntityId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Liquids {
    still: Arc<Pools>,
    /// Those of the scenery that moves, and then those of the entities.
    moving: Arc<Pools>,
    /// Whether a prefab or the scenery that moves has any.
    pub may_change: bool,
    /// The slots of the entities that have any.
    slots: BTreeSet<u32>,
    /// The boxes of the volumes that have come, gone or moved in this step.
    pub changed: Vec<Bounds>,
}

impl Liquids {
    pub fn new(assets: &Assets, entities: &Entities) -> Self {
        let scenery = &assets.scenery;
        let (moving, still): (Vec<usize>, _) = scenery.liquids.iter().partition(|it| scenery.moving.contains(it));
        let volumes = still.into_iter().flat_map(|index| Vec::from_iter(scenery.object_at(index, 0.0).volumes()));
        let mut liquids = Self {
            still: Pools::new(volumes.map(|volume| Pool { volume, owner: None }).collect()),
            may_change: !moving.is_empty() || assets.prefabs.values().any(|parts| !parts.liquids.is_empty()),
            ..Self::default()
        };
        if liquids.may_change {
            liquids.update((assets, entities), &Vec::from_iter(0..entities.slot_count()), 0.0, false);
        }
        liquids
    }

    pub fn is_empty(&self) -> bool {
        self.still.list.is_empty() && self.moving.list.is_empty()
    }

    /// Brings the `dirty` slots, and all that moves by itself, to `time`. Only if that has `passed` does it count as a change.
    pub fn update(&mut self, (assets, entities): (&Assets, &Entities), dirty: &[u32], time: f64, passed: bool) {
        self.changed.clear();
        if !self.may_change {
            return;
        }
        let parts_at = |slot: u32| {
            let (id, node) = entities.at_index(slot)?;
            Some((id, node, assets.parts_of(&node.entity).filter(|parts| !parts.liquids.is_empty())?))
        };
        let mut is_stale = !passed || assets.scenery.liquids.iter().any(|it| assets.scenery.moving.contains(it));
        for &slot in dirty {
            is_stale |= self.slots.remove(&slot) | (parts_at(slot).is_some() && self.slots.insert(slot));
        }
        let owners = || self.slots.iter().filter_map(|&slot| parts_at(slot));
        if !is_stale && owners().all(|(.., parts)| parts.moving.is_empty()) {
            return;
        }

        let in_scenery = assets.scenery.liquids.iter().filter(|it| assets.scenery.moving.contains(it));
        let mut objects: Vec<_> = in_scenery.map(|&index| (None, assets.scenery.object_at(index, time))).collect();
        for (id, node, parts) in owners() {
            let resolved = entities.resolve(node);
            let place = |&index: &usize| parts.object_at(index, time).transformed(parts.placement(resolved.transform));
            let shown = parts.liquids.iter().filter(|_| resolved.visibility == Visibility::Visible);
            objects.extend(shown.map(|index| (Some(id), place(index))));
        }
        let pools =
            objects.iter().flat_map(|(owner, object)| object.volumes().map(|volume| Pool { volume, owner: *owner }));
        let (after, before) = (Vec::from_iter(pools), &self.moving.list);
        if after != *before {
            let differs = |index: &usize| passed && before.get(*index) != after.get(*index);
            let pairs =
                (0..before.len().max(after.len())).filter(differs).flat_map(|it| [before.get(it), after.get(it)]);
            self.changed = pairs.flatten().map(|pool| pool.volume.bounds).collect();
            self.moving = Pools::new(after);
        }
    }

    /// Those whose boxes meet a box. Where two overlap, the first of them counts.
    pub fn near(&self, bounds: Bounds) -> Vec<&Pool> {
        if self.is_empty() || !bounds.size().is_finite() {
            return Vec::new();
        }
        self.moving.near(bounds).chain(self.still.near(bounds)).collect()
    }

    /// Of the line that goes `height` up from `foot`.
    pub fn immersion(&self, foot: Vec3, height: f32) -> Option<Immersion> {
        let span_in = |pool: &Pool| {
            let [bottom, top] = pool.volume.span_at(foot)?;
            Some([bottom.max(foot.y), top.min(foot.y + height)]).filter(|[bottom, top]| bottom < top)
        };
        let pools = self.near(Bounds { min: foot, max: foot + Vec3::Y * height });
        let mut spans: Vec<_> = pools.into_iter().filter_map(|pool| Some((span_in(pool)?, pool))).collect();
        let (_, most) = *spans.iter().min_by(|(a, _), (b, _)| (a[0] - a[1]).total_cmp(&(b[0] - b[1])))?;
        spans.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
        let (depth, surface) = spans.iter().fold((0.0, foot.y), |(depth, reached): (f32, f32), ([bottom, top], _)| {
            (depth + (top - bottom.max(reached)).max(0.0), reached.max(*top))
        });
        Some(Immersion { depth, surface, liquid: most.volume.liquid, owner: most.owner })
    }
}

//! What a world keeps of the stock solver of rigid bodies.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Mat3};

use crate::level::Collider;
use crate::physics::{Hulls, RigidSolver};
use crate::world::entity::EntityId;

#[derive(Clone, Default)]
pub(in crate::world) struct Dynamics {
    /// None until there is a body. Snapshots share it, so the step after one copies it.
    pub mirror: Option<Arc<Mirror>>,
    /// Whether entities have changed without the mirror's hearing of it.
    pub has_missed_changes: bool,
    pub hulls: Hulls,
}

/// The solver's copy of a world. A dynamic body's key is its entity's slot, and so is a joint's.
#[derive(Clone, Debug)]
pub(in crate::world) struct Mirror {
    pub solver: RigidSolver,
    pub slots: Vec<Slot>,
    /// The slots whose obstacles move by themselves.
    pub animated: BTreeSet<u32>,
    /// That of the assets that it was made from.
    pub edition: Arc<()>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Slot {
    pub source: Option<Source>,
    pub obstacles: usize,
}

/// What a dynamic body was made from.
#[derive(Clone, Debug)]
pub(in crate::world) struct Source {
    pub id: EntityId,
    pub prefab: Option<Arc<str>>,
    pub collider: Collider,
    /// What is left of its transform without its pose.
    pub stretch: Mat3,
    /// In the world, when the two last agreed. A pose that was found from it again would be rounded otherwise.
    pub transform: Affine3A,
}

/// The solver's contacts, with which a snapshot in memory goes on exactly as its world did. They are no part of its value.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct WarmStart(pub Option<Arc<Mirror>>);

impl PartialEq for WarmStart {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

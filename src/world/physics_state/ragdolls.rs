//! What a world keeps of its ragdolls, and what it saves.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::physics::ragdoll::{Moment, Skeleton};
use crate::world::entity::EntityId;

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Ragdolls {
    pub limp: BTreeMap<EntityId, Ragdoll>,
    /// The times at which others go limp by themselves.
    pub due: BTreeMap<EntityId, f64>,
    /// By prefab. Each of their bones has a prefab too.
    pub skeletons: BTreeMap<String, Arc<Skeleton>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::world) struct Ragdoll {
    pub prefab: String,
    pub bones: Vec<EntityId>,
    /// That at which it took over.
    pub moment: Moment,
    /// How the entity was until then.
    pub was_solid: bool,
    pub was_dynamic: bool,
    /// The middle of each bone, and for how many steps all have stayed near those.
    pub resting: (Vec<Vec3>, u32),
    /// The steps for which it is still eased out of another.
    pub tangled: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::world) struct SavedRagdolls {
    pub limp: Vec<(EntityId, Ragdoll)>,
    pub due: Vec<(EntityId, f64)>,
}

impl SavedRagdolls {
    pub fn is_empty(&self) -> bool {
        self.limp.is_empty() && self.due.is_empty()
    }
}

pub(in crate::world) fn bone_prefab(prefab: &str, bone: usize) -> String {
    format!("{prefab} (bone {bone})")
}

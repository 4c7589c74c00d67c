//! What a world keeps of its cloth and fluid from one step to the next.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use crate::level::Parts;
use crate::scene::{Bounds, Collider, SimulationStep, Wind};
use crate::world::assets::Assets;
use crate::world::entity::EntityId;

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Simulations {
    /// Whether the scenery or any prefab has cloth or fluid.
    pub is_needed: bool,
    /// By the entity, if it is not scenery, and the object's index in its level.
    pub running: BTreeMap<(Option<EntityId>, usize), Running>,
    pub capsules: Capsules,
}

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Running {
    pub steps: VecDeque<Arc<SimulationStep>>,
    pub pins: Pins,
}

impl Simulations {
    pub fn new(assets: &Assets) -> Self {
        let mut all = assets.prefabs.values().chain([&assets.scenery]);
        Self { is_needed: all.any(|parts| !parts.simulated.is_empty()), ..Self::default() }
    }

    pub fn expect(&mut self, prefab: &Parts) {
        self.is_needed |= !prefab.simulated.is_empty();
    }

    /// Makes each start afresh in the next step.
    pub fn restart(&mut self) {
        (self.running, self.capsules) = Default::default();
    }

    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }
}

/// Each walking player's, through the last step.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Capsules(pub Vec<(EntityId, Collider)>);

/// An entity that a pin follows, and the transform from the cloth's space to that entity's.
pub(in crate::world) type Attachment = (EntityId, Affine3A);

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Pins {
    /// For each pin, once it has found the entity that it follows.
    pub attachments: Vec<Option<Attachment>>,
    /// Where the cloth could be when a pin last held it, or else where it started.
    pub last_held: Option<Bounds>,
    /// Its length when the cloth started, which no later scale changes.
    pub diagonal: Option<f32>,
}

/// A snapshot holds these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::world) struct SimulationSettings {
    /// In place of the level's.
    pub wind: Option<Wind>,
    /// For some entities, a bit for each pin that has let go.
    pub released: Vec<(EntityId, u16)>,
}

impl SimulationSettings {
    pub fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    pub fn released_pins(&self, owner: Option<EntityId>) -> u16 {
        self.released.iter().find(|&&(id, _)| Some(id) == owner).map_or(0, |&(_, bits)| bits)
    }
}

//! How far a level's triggers have got.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::entity::EntityId;

/// Each list goes with the trigger set's list of the same name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TriggerStates {
    pub triggers: Vec<TriggerState>,
    pub(super) targets: Vec<TargetState>,
    pub(super) shakes: Vec<bool>,
    /// When each began to fade in, and out.
    pub(super) fades: Vec<[Option<f64>; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TriggerState {
    pub has_fired: bool,
    pub(super) was_firing: bool,
    /// Its moves go on after it stops firing, until one of them arrives.
    pub(super) is_moving: bool,
    /// Those for whom it fired in the last step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) players: Vec<EntityId>,
}

/// In the level's coordinates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TargetState {
    pub name: String,
    pub velocity: Vec3,
    /// Where it slides to, and how fast.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slide: Option<(Vec3, f32)>,
}

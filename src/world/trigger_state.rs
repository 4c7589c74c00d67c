//! How far a level's triggers have got.

use std::collections::{HashMap, VecDeque};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::entity::EntityId;
use crate::level::triggers::{Trigger, TriggerSet};

/// Each list goes with the trigger set's list of the same name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TriggerStates {
    pub triggers: Vec<TriggerState>,
    pub(super) targets: Vec<TargetState>,
    pub(super) shakes: Vec<bool>,
    /// When each began to fade in, and out.
    pub(super) fades: Vec<[Option<f64>; 2]>,
    /// The centre of each trigger, which finds it again in a level that has been edited. Older saves have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) centers: Vec<Vec3>,
}

impl TriggerStates {
    /// For a set that may have been edited. What is new starts afresh, and what is gone is dropped.
    pub(super) fn fitted_to(mut self, set: &TriggerSet) -> Self {
        let sources = self.sources_of(&set.triggers);
        let triggers = sources.iter().map(|source| source.map(|old| self.triggers[old].clone()).unwrap_or_default());
        let new_index: HashMap<_, _> = sources.iter().zip(0..).filter_map(|(old, new)| Some(((*old)?, new))).collect();
        let mut targets: HashMap<_, _> = self.targets.drain(..).map(|target| (target.name.clone(), target)).collect();
        let target_for = |name: &String| {
            let old = targets.remove(name).unwrap_or_default();
            let goal = old.goal.and_then(|(trigger, to)| Some((*new_index.get(&trigger)?, to)));
            TargetState { name: name.clone(), goal, ..old }
        };
        let targets = set.targets.iter().map(|(name, _)| name).map(target_for).collect();
        let (triggers, centers) = (triggers.collect(), set.triggers.iter().map(|trigger| trigger.center).collect());
        self.shakes.resize(set.shakes.len(), false);
        self.fades.resize(set.fades.len(), [None; 2]);
        Self { triggers, targets, centers, ..self }
    }

    /// Which state is each trigger's: the one with its centre, or else, if there are as many as before, the one in its place.
    fn sources_of(&self, triggers: &[Trigger]) -> Vec<Option<usize>> {
        let key = |center: Vec3| center.to_array().map(f32::to_bits);
        let mut by_center = HashMap::<_, VecDeque<_>>::new();
        for (&center, index) in self.centers.iter().zip(0..self.triggers.len()) {
            by_center.entry(key(center)).or_default().push_back(index);
        }
        let mut sources: Vec<_> = triggers.iter().map(|it| by_center.get_mut(&key(it.center))?.pop_front()).collect();
        if triggers.len() == self.triggers.len() {
            let mut is_free = vec![true; triggers.len()];
            sources.iter().flatten().for_each(|&old| is_free[old] = false);
            for (index, source) in sources.iter_mut().enumerate().filter(|&(index, _)| is_free[index]) {
                source.get_or_insert(index);
            }
        }
        sources
    }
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
    /// The trigger that last began to move it, and where to. Moves to anywhere else give way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<(usize, Vec3)>,
}

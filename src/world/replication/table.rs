//! What a guest is told of the entities at one tick.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::motion::Motion;
use crate::physics::ragdoll::Moment;
use crate::world::actor::{Activity, Footing};
use crate::world::entity::{EntityId, Visibility};
use crate::world::snapshot::{JointState, VisibilityName};

/// What seldom changes. A guest has no hierarchy, so this is as the entity's ancestors leave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Description {
    pub generation: u32,
    /// Which of the level's entities it began as.
    pub origin: Option<u32>,
    pub class: String,
    pub prefab: Option<String>,
    pub name: Option<String>,
    /// What is left of its transform without its motion, unless that is nothing.
    pub stretch: Option<Mat3>,
    pub joint: Option<Box<JointState>>,
    pub ragdoll: Option<(Vec<EntityId>, Moment)>,
}

/// What changes now and then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Appearance {
    #[serde(with = "VisibilityName")]
    pub visibility: Visibility,
    pub is_solid: bool,
    /// It counts teleports, across which nothing is interpolated.
    pub jumps: u8,
    pub activity: Activity,
    pub played: Option<String>,
    /// When its pose began.
    pub since: f32,
    pub state: Option<String>,
    /// These three only as far as drawing needs them.
    pub facing: Option<[i8; 2]>,
    pub faces_left: Option<bool>,
    pub footing: Footing,
}

impl Appearance {
    pub fn facing(&self) -> Option<Vec3> {
        self.facing.map(|[x, y]| Vec3::new(x.into(), y.into(), 0.0).normalize_or(Vec3::X))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub description: Arc<Description>,
    pub appearance: Arc<Appearance>,
    pub motion: Motion,
    /// The tick of the last table that set its motion.
    pub corrected: u32,
}

/// The slots that are not as the level starts them, in order. `None` is for one of the level's entities that is gone.
///
/// The default one is of the level's start, which both sides know.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub tick: u32,
    pub(super) slots: Vec<(u32, Option<Record>)>,
}

impl Table {
    /// Looks slots up. They have to be asked for in order.
    pub(super) fn cursor<'a>(&'a self) -> impl FnMut(u32) -> Option<&'a Option<Record>> {
        let mut rest = self.slots.iter().peekable();
        move |slot| {
            while rest.next_if(|(passed, _)| *passed < slot).is_some() {}
            rest.next_if(|(found, _)| *found == slot).map(|(_, record)| record)
        }
    }

    /// Takes over the motions that an `earlier` table has had more lately. So a correction holds from when it arrives,
    /// and need not be repeated until it is in a baseline.
    pub fn keep_fresher(&mut self, earlier: &Self) {
        let (ticks, mut find) = (self.tick.wrapping_sub(earlier.tick).cast_signed(), earlier.cursor());
        for (slot, record) in self.slots.iter_mut().filter_map(|(slot, record)| Some((*slot, record.as_mut()?))) {
            if let Some(Some(old)) = find(slot)
                && old.corrected > record.corrected
                && old.description.generation == record.description.generation
            {
                (record.motion, record.corrected) = (old.motion.after(ticks), old.corrected);
            }
        }
    }
}

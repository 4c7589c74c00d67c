//! Where each walker is going. It is kept in the world, so that a game goes on from a snapshot as it would have.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::entity::EntityId;
use crate::physics::SolidKey;
use crate::scene::Bounds;

/// Its points are on the ground that paths are found on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Routes {
    #[serde(with = "as_pairs")]
    pub of: BTreeMap<EntityId, Route>,
    /// As they were when this step began, in the order of their keys.
    pub obstacles: Vec<Obstacle>,
    /// The work of earlier searches that the steps since have not paid off, in nodes.
    pub debt: u32,
    /// The most nodes that a search may expand. It grows when a search needs more.
    pub limit: u32,
}

impl Routes {
    pub fn is_unused(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Route {
    pub goal: Vec3,
    /// The corners that are left, with the next one last.
    pub waypoints: Vec<Vec3>,
    pub end: End,
    /// Where its last move left it. If it is elsewhere, something else has moved it.
    pub at: Vec3,
    /// Whether it has no floor under it, and so keeps its height.
    pub floats: bool,
    /// For how many steps it has waited for a search, if it wants one.
    pub waited: Option<u32>,
    /// The steps since it was last told to walk.
    pub idle: u32,
}

impl Route {
    pub fn ask_for_search(&mut self) {
        self.waited.get_or_insert(0);
    }
}

/// Where a route's last waypoint is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum End {
    Goal,
    /// As near to the goal as there is a way.
    Nearest,
    /// On the way. The rest needs another search.
    #[default]
    Partway,
}

/// A solid that can move, come and go, and is not a walker's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Obstacle {
    pub key: SolidKey,
    pub corners: [Vec3; 2],
    /// Routes are planned through what is moving, until it stops a walker: it will mostly be gone by then, and the
    /// graph would have to be probed again round it in each step.
    pub is_passing: bool,
    pub has_blocked: bool,
}

impl Obstacle {
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.corners[0], max: self.corners[1] }
    }
}

/// The keys of a map in JSON can only be text.
mod as_pairs {
    use serde::{Deserializer, Serializer};

    use super::*;

    pub fn serialize<S: Serializer>(routes: &BTreeMap<EntityId, Route>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(routes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<EntityId, Route>, D::Error> {
        Vec::<(EntityId, Route)>::deserialize(deserializer).map(BTreeMap::from_iter)
    }
}

//! What is kept of an entity that moves and is posed, in a level with rules.

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Actor {
    /// Where it was at the end of the last step, unless it has jumped since; and how far that step moved it.
    pub at: Option<Vec3>,
    pub moved: Vec3,
    /// How far platforms have moved it in this step, and the time at which one last did.
    pub carried: Vec3,
    pub carried_at: Option<f64>,
    pub footing: Footing,
    /// None until it first turns.
    pub facing: Option<Vec3>,
    /// On the canvas, whether it last faced left. Facing up or down leaves this as it is.
    pub faces_left: Option<bool>,
    /// Whether it has been told in this step which way to face.
    pub has_turned: bool,
    pub activity: Activity,
    /// The steps for which it has been still, up to 255.
    pub rest: u8,
    /// The pose that it has been told to play in place of its activity's, and until when.
    pub played: Option<(String, Option<f64>)>,
    /// When its pose began.
    pub since: f64,
    /// The name of a colour effect.
    pub state: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Footing {
    /// It has only been put in places, and has never moved among the solids.
    #[default]
    Unknown,
    Air,
    /// The id of a solid, and which of those that share it.
    On(usize, u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Activity {
    #[default]
    Idle,
    Walk,
    Jump,
    Fall,
}

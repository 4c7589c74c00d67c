//! What is kept of each player of a flat game, besides their entity.

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct FlatState {
    /// In pixels a second: their own, and what is left of a push.
    pub velocity: Vec2,
    pub push: Vec2,
    /// Coyote time: the steps for which a jump still works after the ground has gone.
    pub grace: u8,
    /// Jump buffering: the steps for which a jump that was asked for still waits for the ground.
    pub buffer: u8,
    /// The steps since they jumped, while letting go would still cut the jump short.
    pub rising: Option<u8>,
    /// Where releases are not reported, the way that a jump keeps going: -1 or 1, or 0 once it has been stopped.
    pub drift: Option<f32>,
    /// What the camera follows, a step ago and now. None until they have moved from where they were put.
    pub camera: Option<[Vec2; 2]>,
}

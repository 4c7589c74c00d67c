//! What a game's rules ask of whatever presents it.

use glam::Vec3;

use super::entity::EntityId;

/// Something to be heard or shown, or done to the game as a whole. The world does none of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    /// With no place, it is heard alike everywhere.
    Sound {
        name: String,
        at: Option<Vec3>,
        volume: f32,
        pitch: f32,
    },
    Music(Option<String>),
    Screen(String),
    Dialogue {
        speaker: Option<String>,
        text: String,
        choices: Vec<String>,
    },
    Checkpoint,
    Restart,
    /// In a hosted game, one that is only for the player who has this figure.
    For(EntityId, Box<Self>),
}

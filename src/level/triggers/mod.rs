//! What a level's entities say: where the player starts, and what its triggers do. It is all in the level's coordinates.

#[cfg(feature = "cli")]
mod lints;
mod quake;
mod read;
mod start;

use std::path::PathBuf;

use glam::Vec3;

#[cfg(feature = "cli")]
pub use self::lints::{exits, idle_actions};
pub use self::quake::{is_brush_map, set_off_in_brush_map};
#[cfg(feature = "cli")]
pub use self::read::{escaped, has_start};
pub use self::start::{PLAYER, TALLNESS, player_setup, player_view, point_of, tile_size};
use crate::level::Named;

/// Of a person's eye, in metres.
pub const USUAL_HEIGHT: f32 = 1.6;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "collision"), expect(dead_code, reason = "only the walker needs all of it"))]
pub struct PlayerStart {
    /// In a flat game, the feet.
    pub eye: Vec3,
    pub toward: Vec3,
    /// Of the eye, above the feet. The player's other sizes follow it.
    pub height: f32,
    pub speed: f32,
    pub jump: f32,
    /// The highest step, where it does not follow the height.
    pub step: Option<f32>,
    pub fov: f32,
}

#[derive(Debug)]
pub struct TriggerSet {
    /// That of the player's eye, which sets the level's scale.
    pub height: f32,
    pub triggers: Vec<Trigger>,
    /// What triggers move, hide or watch, each with its name.
    pub targets: Vec<(String, Named)>,
    /// The amplitude of each.
    pub shakes: Vec<f32>,
    pub fades: Vec<FadeTimes>,
}

#[derive(Clone, Copy, Debug)]
pub struct FadeTimes {
    /// The seconds of black before a fade in.
    pub hold: f32,
    pub seconds: f32,
}

#[derive(Debug)]
pub struct Trigger {
    pub center: Vec3,
    pub size: Vec3,
    pub watch: Watch,
    pub is_once: bool,
    /// In the order in which the schema lists them.
    pub actions: Vec<Action>,
}

#[derive(Debug)]
pub enum Watch {
    Player,
    /// It fires while the player is not in it.
    PlayerOutside,
    Target(usize),
    Point(Vec3),
}

/// Each number is an index into the set's targets, shakes or fades.
#[derive(Debug)]
pub enum Action {
    Move {
        target: usize,
        to: Vec3,
        speed: f32,
    },
    Teleport {
        target: usize,
        to: Vec3,
    },
    /// At a steady speed, until another slide takes over.
    Slide {
        target: usize,
        to: Vec3,
        speed: f32,
    },
    /// Puts the player somewhere else.
    Send {
        eye: Vec3,
        toward: Vec3,
    },
    Hide(usize),
    /// Sends the message `start` to the entity with this name.
    Start(String),
    Shake(usize, bool),
    FadeIn(usize),
    FadeOut(usize),
    Say(String),
    /// With no level to go to, the game is over.
    Exit(Option<PathBuf>),
}

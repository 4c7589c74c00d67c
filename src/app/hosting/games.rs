//! The two kinds of game that can be hosted.

use std::sync::Arc;

use crate::app::games::{self, HostedPong};
use crate::app::multiplayer::{HostedGame, Link};
use crate::app::walker::{GuestGame, GuestSettings, HostedWalker, Levels};
use crate::engine::Game;

#[derive(Clone)]
pub(super) enum Kind {
    Pong,
    Levels(Arc<Levels>),
}

impl Kind {
    /// `first` is the name of the level that it starts in.
    pub fn hosted(&self, first: &str, seed: u64) -> Result<Box<dyn HostedGame>, String> {
        Ok(match self {
            Self::Pong => Box::new(HostedPong::new(seed)),
            Self::Levels(levels) => Box::new(HostedWalker::new(levels.clone(), first, seed)?),
        })
    }

    pub fn guest(&self, link: Link, settings: GuestSettings) -> Box<dyn Game> {
        match self {
            Self::Pong => games::pong_guest(link, settings.invitation),
            Self::Levels(levels) => Box::new(GuestGame::new(link, levels.clone(), settings)),
        }
    }
}

/// What a player is called unless they say.
pub(super) fn usual_name() -> String {
    ["USER", "USERNAME"].into_iter().find_map(|name| std::env::var(name).ok()).unwrap_or_default()
}

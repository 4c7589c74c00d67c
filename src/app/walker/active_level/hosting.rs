//! A level with any number of players, who come and go. Each is known by a name.

use std::path::Path;

use super::ActiveLevel;
use crate::app::options::Options;
use crate::level::Level;
use crate::script::HostFunctions;
use crate::world::{EntityId, Snapshot};

/// How the players come to a level.
#[derive(Clone, Copy)]
pub enum Arrival<'a> {
    Afresh,
    /// From another level, of which this is the last snapshot.
    ByExit(&'a Snapshot),
    AtCheckpoint(&'a Snapshot),
}

impl ActiveLevel {
    /// It has just the players who are named, whoever a snapshot has. There has to be one.
    pub fn hosted(
        path: &Path,
        level: Level,
        options: &Options,
        arrival: Arrival<'_>,
        names: &[&str],
    ) -> Result<Self, String> {
        let mut active = Self::empty(path, level, options, &HostFunctions::new()).map_err(|error| error.to_string())?;
        let Self { world, players, .. } = &mut active;
        match arrival {
            Arrival::Afresh => {}
            Arrival::AtCheckpoint(checkpoint) => {
                world.restore_leniently(checkpoint).map_err(|error| error.to_string())?
            }
            Arrival::ByExit(snapshot) => {
                for player in world.carry_over(snapshot).map_err(|error| error.to_string())? {
                    world.walkers.remove(&player);
                    players.respawn(world, player);
                }
            }
        }
        for player in world.players().to_vec() {
            if !world.player_name(player).is_some_and(|name| names.contains(&name)) {
                world.remove(player);
            }
        }
        names.iter().for_each(|name| _ = active.named(name));
        active.player = active.world.players()[0];
        active.start_scripts();
        Ok(active)
    }

    /// The player of this name, who is spawned if need be.
    pub fn named(&mut self, name: &str) -> EntityId {
        let known = self.world.players().iter().copied().find(|&player| self.world.player_name(player) == Some(name));
        known.unwrap_or_else(|| {
            let player = self.players.spawn(&mut self.world);
            self.world.set_player_name(player, name);
            player
        })
    }

    pub fn join(&mut self, name: &str) -> EntityId {
        let player = self.named(name);
        let figure = self.world.figure_of(player);
        self.scripts.join(&mut self.world, figure);
        player
    }

    pub fn leave(&mut self, player: EntityId) {
        let figure = self.world.figure_of(player);
        self.scripts.leave(&mut self.world, figure);
        self.world.remove(player);
        self.throwers.remove(&player);
    }

    /// Makes a player the one whom the view, the HUD, the prompt and the answers are of.
    pub fn turn_to(&mut self, player: EntityId) -> &mut Self {
        self.player = player;
        self.scripts.act_as(self.world.figure_of(player));
        self
    }

    /// Says whether a script has taken a line of chat.
    pub fn chat(&mut self, text: &str) -> bool {
        let figure = self.world.figure_of(self.player);
        self.scripts.chat(&mut self.world, figure, text)
    }

    pub fn has_relevance_rule(&self) -> bool {
        self.scripts.has_relevance_rule()
    }

    pub fn relevance(&mut self, entities: &[EntityId]) -> Vec<Option<bool>> {
        let figure = self.world.figure_of(self.player);
        self.scripts.relevance(&mut self.world, figure, entities)
    }
}

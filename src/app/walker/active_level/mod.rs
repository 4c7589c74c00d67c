//! One level in play: a world, the stock rules, its scripts, and the player whom it is seen by.

mod hosting;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

pub use self::hosting::Arrival;

use super::played::{FIRE, Played};
use crate::app::options::Options;
use crate::app::viewed_level::ViewedLevel;
use crate::engine::Screen;
use crate::input::Input;
use crate::level::rules::Rules;
use crate::level::{Level, Value};
use crate::scene::{Camera, Fade};
use crate::script::{HostFunctions, Scripts, USE};
use crate::world::{Command, EntityId, Players, Request, Snapshot, Triggers, World, WorldError};

pub struct ActiveLevel {
    pub path: PathBuf,
    pub world: World,
    pub player: EntityId,
    pub may_fly: bool,
    players: Players,
    triggers: Triggers,
    scripts: Scripts,
    seed: u64,
    functions: HostFunctions,
    /// The players who have thrown something, and still hold that key down.
    throwers: BTreeSet<EntityId>,
}

/// What one player does in a step.
pub struct Turn<'a> {
    pub player: EntityId,
    pub command: Command,
    pub input: &'a Input,
    /// The steps by which what they saw is behind.
    pub lag: u32,
}

impl ActiveLevel {
    /// It has yet to be given a player, and to start its scripts.
    fn empty(path: &Path, level: Level, options: &Options, functions: &HostFunctions) -> Result<Self, WorldError> {
        let level = ViewedLevel::new(level, options, 1.0).level;
        Ok(Self {
            path: path.to_owned(),
            players: Players::of_level(&level, path)?,
            triggers: Triggers::of_level(&level, path)?,
            world: World::new(level),
            player: EntityId::NONE,
            may_fly: true,
            scripts: Scripts::default(),
            seed: options.seed,
            functions: functions.clone(),
            throwers: BTreeSet::new(),
        })
    }

    /// The player is new, or else comes `from` another level. Either way they are at the start, on foot.
    pub fn new(
        path: &Path,
        level: Level,
        options: &Options,
        functions: &HostFunctions,
        from: Option<&Snapshot>,
    ) -> Result<Self, WorldError> {
        let mut active = Self::empty(path, level, options, functions)?;
        let Self { world, players, player, .. } = &mut active;
        let carried = from.map(|snapshot| world.carry_over(snapshot)).transpose()?.unwrap_or_default();
        *player = carried.first().copied().unwrap_or_else(|| players.spawn(world));
        world.walkers.remove(player);
        players.respawn(world, *player);
        active.start_scripts();
        Ok(active)
    }

    pub fn played(&self) -> Played<'_> {
        let Self { world, players, player, may_fly, .. } = self;
        let (shake, camera) = (self.triggers.shake(world), self.scripts.camera(world.figure_of(*player)));
        Played { world, players, player: *player, may_fly: *may_fly, shake, camera }
    }

    pub fn rules(&self) -> Option<&Arc<Rules>> {
        self.world.level().rules.as_ref()
    }

    pub fn snapshot(&mut self) -> Snapshot {
        self.scripts.snapshot(&mut self.world)
    }

    /// Goes on from a save of this level, with what still applies of it. If it fails, nothing has changed.
    pub fn restore(&mut self, save: &Snapshot) -> Result<(), String> {
        let misfit = format!("the saved game does not fit {}", self.path.display());
        let mut world = self.world.clone();
        world.restore_leniently(save).map_err(|cause| format!("{misfit}: {cause}"))?;
        self.player = *world.players().first().ok_or(format!("{misfit}: it has no player"))?;
        self.world = world;
        self.start_scripts();
        Ok(())
    }

    /// The level may have become a game since the player was saved, and they then have no figure yet.
    fn start_scripts(&mut self) {
        if self.rules().is_some() && self.world.figure_of(self.player) == self.player {
            self.players.respawn(&mut self.world, self.player);
        }
        self.scripts = Scripts::start(&mut self.world, &self.path, self.seed, &self.functions);
    }

    /// Takes over from an earlier version of the level: all of a game's state, or else the time and the player.
    pub fn resume(&mut self, earlier: &mut Self) -> Result<(), String> {
        self.may_fly = earlier.may_fly;
        let state = earlier.snapshot();
        if self.world.is_flat() != earlier.world.is_flat() {
            return Ok(());
        }
        if self.rules().and(earlier.rules()).is_some() {
            self.restore(&state)?;
            self.scripts.inherit_dialogues(&earlier.scripts);
            return Ok(());
        }
        self.world = World::new(self.world.level().clone());
        self.player = self.world.carry_over(&state).map_err(|error| error.to_string())?[0];
        self.world.set_time(earlier.world.time());
        self.start_scripts();
        Ok(())
    }

    /// Puts the player at a camera, looking level. With nothing to land on they fly, and it returns true.
    pub fn drop_player(&mut self, camera: Camera) -> bool {
        let Some(walker) = self.players.walker() else { return false };
        let down = Vec3::Y * (walker.kill_height() - camera.eye.y).min(-1.0);
        let (is_flying, ahead) = (self.world.solids().ray(camera.eye, down).is_none(), camera.axes()[2]);
        self.world.walkers.entry(self.player).or_default().is_flying = is_flying;
        walker.put(&mut self.world, self.player, camera.eye, if is_flying { ahead } else { ahead.with_y(0.0) });
        is_flying
    }

    pub fn is_flying(&self) -> bool {
        self.players.walker().is_some_and(|walker| walker.is_flying(&self.world, self.player))
    }

    pub fn fade(&self) -> Option<Fade> {
        self.triggers.fade(&self.world)
    }

    /// Says whether a frame now would differ from one before the step.
    pub fn step(&mut self, input: &Input, screen: Screen) -> bool {
        let look = |this: &Self| ([0.0, 1.0].map(|share| this.played().view(share, screen.pixels)), this.fade());
        let (before, command) = (look(self), self.players.command(input));
        let has_changed = self.advance(&mut [Turn { player: self.player, command, input, lag: 0 }]);
        has_changed || look(self) != before || self.world.level().is_animated()
    }

    /// Says whether an entity has changed.
    pub fn advance(&mut self, turns: &mut [Turn<'_>]) -> bool {
        self.triggers.step(&mut self.world);
        for Turn { player, command, input, lag } in turns.iter_mut() {
            command.toggles_flight &= self.may_fly;
            // The keys that drop and throw do nothing else; and with empty hands, what a script offers comes first.
            let (is_carrying, had_thrown) = (self.world.carried_by(*player).is_some(), self.throwers.remove(player));
            let has_thrown =
                is_carrying && command.throws || had_thrown && input.has_action(FIRE) && input.is_held(FIRE);
            self.throwers.extend(has_thrown.then_some(*player));
            let taken: &[_] = if is_carrying { &[FIRE, USE] } else { &[FIRE][..has_thrown.into()] };
            self.scripts.set_input(self.world.figure_of(*player), || input.without(taken), *lag);
        }
        self.scripts.step(&mut self.world);
        for Turn { player, command, .. } in turns.iter_mut() {
            command.grabs &= self.world.carried_by(*player).is_some()
                || self.scripts.prompt(self.world.figure_of(*player)).is_none();
        }
        let has_moved = self.world.has_changes();
        self.world.step();
        turns.iter().for_each(|turn| self.players.step(&mut self.world, turn.player, turn.command));
        self.world.end_step() | has_moved
    }
}

/// What the interface asks of the scripts.
impl ActiveLevel {
    pub fn take_requests(&mut self) -> Vec<Request> {
        self.scripts.take_requests()
    }

    pub fn take_errors(&mut self) -> Vec<String> {
        self.scripts.take_errors()
    }

    /// Answers the oldest dialogue, with 0 if it had no choices.
    pub fn answer(&mut self, choice: usize) {
        self.scripts.answer(&mut self.world, choice);
    }

    /// Runs actions at once, up to the first `wait`.
    pub fn run(&mut self, actions: &Value) {
        self.scripts.run(&mut self.world, actions);
    }

    pub fn holds(&mut self, expression: &str) -> bool {
        self.scripts.holds(&mut self.world, expression)
    }

    pub fn number(&mut self, expression: &str) -> f32 {
        self.scripts.number(&mut self.world, expression)
    }

    pub fn format(&mut self, template: &str) -> String {
        self.scripts.format(&mut self.world, template)
    }

    /// What the use key would do.
    pub fn prompt(&self) -> Option<String> {
        if self.is_carrying() {
            return Some("Drop".to_owned());
        }
        let can_grab = || self.players.walker()?.within_reach(&self.world, self.player);
        self.scripts.prompt(self.world.figure_of(self.player)).or_else(|| can_grab().map(|_| "Pick up".to_owned()))
    }

    pub fn is_carrying(&self) -> bool {
        self.world.carried_by(self.player).is_some()
    }
}

//! One level in play: a world, the stock rules, its scripts, and the one player.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{UVec2, Vec3};

use crate::app::options::Options;
use crate::app::viewed_level::ViewedLevel;
use crate::engine::Screen;
use crate::input::{Button, Control, Input, Key};
use crate::level::rules::Rules;
use crate::level::{Level, Value};
use crate::scene::{Camera, Fade, View};
use crate::script::{HostFunctions, Scripts, USE};
use crate::world::{EntityId, Players, Request, Snapshot, Triggers, World, WorldError};

pub const FIRE: &str = "fire";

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
    /// Whether the key that threw something is still down.
    has_thrown: bool,
}

impl ActiveLevel {
    /// The player is new, or else comes `from` another level. Either way they are at the start, on foot.
    pub fn new(
        path: &Path,
        level: Level,
        options: &Options,
        functions: &HostFunctions,
        from: Option<&Snapshot>,
    ) -> Result<Self, WorldError> {
        let level = ViewedLevel::new(level, options, 1.0).level;
        let (players, triggers) = (Players::of_level(&level, path)?, Triggers::of_level(&level, path)?);
        let mut world = World::new(level);
        let carried = from.map(|snapshot| world.carry_over(snapshot)).transpose()?.unwrap_or_default();
        let player = carried.first().copied().unwrap_or_else(|| players.spawn(&mut world));
        world.walkers.remove(&player);
        players.respawn(&mut world, player);

        let (path, seed, functions) = (path.to_owned(), options.seed, functions.clone());
        let scripts = Scripts::start(&mut world, &path, seed, &functions);
        Ok(Self { path, world, player, may_fly: true, players, triggers, scripts, seed, functions, has_thrown: false })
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

    pub fn has_liquids(&self) -> bool {
        self.players.has_liquids
    }

    pub fn is_flying(&self) -> bool {
        self.players.walker().is_some_and(|walker| walker.is_flying(&self.world, self.player))
    }

    pub fn fade(&self) -> Option<Fade> {
        self.triggers.fade(&self.world)
    }

    /// The keys of the level's view; and in a game or among rigid bodies, those that use and fire.
    pub fn default_actions(&self) -> Vec<(String, Control)> {
        let of_game = [(USE, 'e'.into()), (USE, Key::Enter.into()), (FIRE, 'x'.into()), (FIRE, Button::Right.into())];
        let has_hands = self.rules().is_some() || self.world.level().has_bodies();
        let all = self.players.actions().into_iter().chain(of_game.into_iter().filter(|_| has_hands));
        all.map(|(action, control)| (action.to_owned(), control)).collect()
    }

    /// Says whether a frame now would differ from one before the step.
    pub fn step(&mut self, input: &Input, screen: Screen) -> bool {
        let look = |this: &Self| (this.view(0.0, screen), this.view(1.0, screen), this.fade());
        let before = look(self);
        let mut command = self.players.command(input);
        command.toggles_flight &= self.may_fly;

        self.triggers.step(&mut self.world);
        // The keys that drop and throw do nothing else; and with empty hands, what a script offers comes first.
        let is_carrying = self.is_carrying();
        self.has_thrown =
            is_carrying && command.throws || self.has_thrown && input.has_action(FIRE) && input.is_held(FIRE);
        let rest =
            (is_carrying || self.has_thrown).then(|| input.without(if is_carrying { &[FIRE, USE] } else { &[FIRE] }));
        self.scripts.step(&mut self.world, rest.as_ref().unwrap_or(input));
        command.grabs &= is_carrying || self.scripts.prompt().is_none();
        let has_moved = self.world.has_changes();
        self.world.step();
        self.players.step(&mut self.world, self.player, command);
        let has_acted = self.world.end_step();
        has_moved || has_acted || look(self) != before || self.world.level().is_animated()
    }

    /// What the player sees, a `share` of the way from the step before to the last.
    pub fn view(&self, share: f32, screen: Screen) -> View {
        self.view_on(share, screen.pixels)
    }

    fn view_on(&self, share: f32, pixels: UVec2) -> View {
        let mut view = self.players.view(&self.world, self.player, share, pixels);
        view.camera = view.camera.shaken(self.triggers.shake(&self.world), self.world.time());
        self.scripts.direct(&self.world, view, pixels)
    }

    /// That of the [view](Self::view), which no screen changes.
    pub fn camera(&self, share: f32) -> Camera {
        self.view_on(share, UVec2::ONE).camera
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
        self.scripts.prompt().or_else(|| can_grab().map(|_| "Pick up".to_owned()))
    }

    pub fn is_carrying(&self) -> bool {
        self.world.carried_by(self.player).is_some()
    }
}

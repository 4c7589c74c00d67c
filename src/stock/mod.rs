//! The game that the command plays, for a program that builds on it. It needs the `cli` feature.
//!
//! It runs a game's levels, scripts, interface and sound. A program can give the scripts functions of its own, and can
//! reach the [`World`]. To add rules or drawing in Rust, hold one in a [`Game`] of your own and pass the calls on.
//!
//! ```no_run
#![doc = include_str!("../../examples/scripted.rs")]
//! ```

use std::fmt;
use std::path::Path;
use std::rc::Rc;

use crate::app::walker::{GameSettings, WalkerGame};
use crate::app::{input, speaker};
use crate::engine::{Game, Moment, Refusal, Step};
use crate::formats::Loaded;
use crate::grid::Grid;
use crate::input::Actions;
use crate::level::Value;
use crate::scene::{Scene, View};
use crate::world::World;

/// A game of levels and scripts, to [play](crate::play) or to step with an [`Engine`](crate::Engine).
pub struct StockGame {
    game: WalkerGame,
    is_live: bool,
}

/// Sets up a [`StockGame`].
#[must_use]
pub struct StockGameBuilder(GameSettings);

impl StockGameBuilder {
    /// Says that someone is at the keys. The game then has sound, keeps their options, offers their save, and reloads
    /// when its files change.
    pub fn live(self) -> Self {
        Self(GameSettings { is_live: true, ..self.0 })
    }

    /// Sets the seed of the scripts' random numbers, which is otherwise 0.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.0.options.seed = seed;
        self
    }

    /// Gives scripts and expressions the function `host.NAME`.
    ///
    /// An entity arrives as a number for [`EntityId::from_value`](crate::world::EntityId::from_value), and `nil` as
    /// false. A vector is a list of three floats, both ways. An error is the calling script's.
    pub fn with_function(
        mut self,
        name: &str,
        function: impl Fn(&mut World, &[Value]) -> Result<Value, String> + 'static,
    ) -> Self {
        self.0.functions.insert(name.to_owned(), Rc::new(function));
        self
    }

    /// Starts a game's folder, a pack, or a level that has a player.
    pub fn open(self, path: impl AsRef<Path>) -> Result<StockGame, Refusal> {
        let (path, is_live) = (input::resolve(path.as_ref())?, self.0.is_live);
        if is_live {
            speaker::switch_on();
        }
        Ok(StockGame { game: WalkerGame::new(&path, crate::formats::load(&path)?, self.0)?, is_live })
    }
}

impl StockGame {
    /// One with no functions and nobody at the keys, as a test wants it.
    pub fn builder() -> StockGameBuilder {
        StockGameBuilder(GameSettings::default())
    }

    /// That of the level in play. Its properties are the game's variables, and what scripts know as the player is its entity
    /// of the class `player`, a child of the one in [`World::players`].
    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// The same, to change. Scripts are given each [`Message`](crate::world::WorldEvent::Message) that is sent to it.
    pub fn world_mut(&mut self) -> &mut World {
        self.game.world_mut()
    }

    /// Those that are shown over the game, each with its file, line and trace.
    pub fn script_errors(&self) -> &[String] {
        self.game.script_errors()
    }
}

impl Game for StockGame {
    fn step(&mut self, step: &mut Step<'_>) {
        self.game.step(step);
    }
    fn draw(&self, scene: &mut Scene, moment: &Moment) {
        self.game.draw(scene, moment);
    }
    fn view(&self, moment: &Moment) -> View {
        // A program may add to the picture, so only it knows whether that has changed.
        View { refines: false, ..self.game.view(moment) }
    }
    fn end_frame(&mut self, overlay: &mut Grid) {
        self.game.end_frame(overlay);
    }
    fn has_changed(&self) -> bool {
        self.game.has_changed()
    }
    fn actions(&self) -> Actions {
        self.game.actions()
    }
    fn captures_mouse(&self) -> bool {
        self.game.captures_mouse()
    }
    fn may_leave_for(&mut self, path: &Path) -> Result<(), Refusal> {
        self.game.may_leave_for(path)
    }
    fn load_level(&mut self, path: &Path) -> Result<Loaded, Refusal> {
        self.game.load_level(path)
    }
    fn enter_level(&mut self, path: &Path, loaded: Loaded) -> Result<(), Refusal> {
        self.game.enter_level(path, loaded)
    }
    fn level_refused(&mut self, path: &Path, refusal: Refusal) {
        self.game.level_refused(path, refusal);
    }
}

/// A game that had no sound device says so when it is over.
impl Drop for StockGame {
    fn drop(&mut self) {
        if self.is_live {
            speaker::report_failure();
        }
    }
}

impl fmt::Debug for StockGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StockGame").field(self.world()).finish()
    }
}

impl fmt::Debug for StockGameBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StockGameBuilder").finish_non_exhaustive()
    }
}

//! Luau scripts on the entities of a [`World`], in a sandbox. `docs/scripts.md` says how to write them.
//!
//! A level names its scripts, and its kinds have the stock behaviours, which are scripts too. [`Scripts`] runs them.

mod api;
mod budget;
mod camera;
mod check;
mod contacts;
mod convert;
mod dispatch;
mod error;
mod hitscan;
mod hosting;
mod instance;
mod random;
mod runtime;
mod sandbox;
mod saving;
mod seats;
mod snippets;
mod stepping;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::rc::Rc;

pub(crate) use self::api::definitions;
pub(crate) use self::camera::ScriptedCamera;
pub(crate) use self::check::{check, syntax_errors};
pub(crate) use self::hitscan::LONGEST_LAG;
pub(crate) use self::runtime::HostFunctions;
pub(crate) use self::stepping::USE;

use self::budget::Budget;
use self::runtime::Runtime;
use crate::input::Input;
use crate::level::Value;
use crate::world::{EntityId, Request, Snapshot, World};

/// Runs the scripts of one world. For a level with no rules, it does nothing.
///
/// They send `Say`, `Exit` and `Message` events and make [`Request`]s, and are given every `Message`. Their variables are
/// the world's properties.
#[derive(Default)]
pub(crate) struct Scripts(Option<Rc<Runtime>>);

impl Scripts {
    /// Runs each `init`; or goes on from the state that the world has just been restored with.
    ///
    /// `path` is the level's file, from which exits count. The same `seed` gives the same random numbers.
    pub fn start(world: &mut World, path: &Path, seed: u64, functions: &HostFunctions) -> Self {
        let mut scripts = Self::open(world, path, seed, functions);
        scripts.with(world, Runtime::start);
        scripts
    }

    /// Runs the top of each of the level's scripts, whether or not any entity has it yet, and returns what went wrong.
    pub fn try_loading(world: &mut World, path: &Path) -> Vec<String> {
        let mut scripts = Self::open(world, path, 0, &HostFunctions::new());
        scripts.with(world, |runtime| runtime.rules.behaviours.keys().for_each(|name| _ = runtime.script(name)));
        scripts.take_errors()
    }

    fn open(world: &World, path: &Path, seed: u64, functions: &HostFunctions) -> Self {
        let open = |rules| {
            let budget = Rc::new(Budget::new());
            let (lua, bind) = sandbox::open(budget.clone())?;
            let runtime = Rc::new(Runtime::new(lua, budget, rules, world, path, seed));
            api::install(&runtime, world, &bind, functions)?;
            sandbox::seal(&runtime.lua).map(|()| runtime)
        };
        Self(world.level().rules.clone().map(open).transpose().expect("no user's code has run yet"))
    }

    /// Gives the keys of the player who has this figure, for the next step; and the steps by which what they saw is behind.
    pub fn set_input(&mut self, figure: EntityId, input: impl FnOnce() -> Input, lag: u32) {
        let Some(runtime) = &self.0 else { return };
        match runtime.seats.borrow_mut().get_mut(&figure) {
            Some(seat) => (seat.input, seat.lag) = (Some(input()), lag),
            None => _ = runtime.input.replace(input()),
        }
    }

    /// Runs the hooks and the timers that are due. Call it just before [`World::step`].
    pub fn step(&mut self, world: &mut World) {
        self.with(world, Runtime::step);
    }

    /// As [`World::snapshot`], with the scripts' state.
    pub fn snapshot(&mut self, world: &mut World) -> Snapshot {
        world.script_state = self.with(world, Runtime::save);
        let snapshot = world.snapshot();
        world.script_state = None;
        snapshot
    }

    /// What has gone wrong since the last call: for each, the file, the line and the cause, and then the trace.
    pub fn take_errors(&mut self) -> Vec<String> {
        self.0.as_ref().map_or(Vec::new(), |runtime| runtime.errors.borrow_mut().take())
    }

    /// Lends the world to the scripts.
    fn with<T>(&mut self, world: &mut World, work: impl FnOnce(&Runtime) -> T) -> Option<T> {
        let runtime = self.0.as_ref()?;
        std::mem::swap(world, &mut runtime.world.borrow_mut());
        let outcome = work(runtime);
        runtime.finish_removals();
        std::mem::swap(world, &mut runtime.world.borrow_mut());
        Some(outcome)
    }

    /// The dialogues that are on screen outlast a reload.
    pub fn inherit_dialogues(&mut self, earlier: &Self) {
        if let (Some(runtime), Some(earlier)) = (&self.0, &earlier.0) {
            runtime.asking.replace(earlier.asking.borrow().clone());
        }
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        self.0.as_ref().map_or(Vec::new(), |runtime| runtime.requests.take())
    }

    pub fn answer(&mut self, world: &mut World, choice: usize) {
        self.with(world, |runtime| runtime.answer(choice));
    }

    pub fn run(&mut self, world: &mut World, actions: &Value) {
        self.with(world, |runtime| runtime.run_now(actions));
    }

    pub fn holds(&mut self, world: &mut World, expression: &str) -> bool {
        self.peek(world, |runtime| snippets::is_true(&runtime.evaluate(expression, Default::default())))
    }

    pub fn number(&mut self, world: &mut World, expression: &str) -> f32 {
        self.peek(world, |runtime| convert::number_of(&runtime.evaluate(expression, Default::default())))
    }

    pub fn format(&mut self, world: &mut World, template: &str) -> String {
        self.peek(world, |runtime| runtime.format(template, Default::default()))
    }

    /// What is only shown leaves the random numbers alone, so that the frame rate cannot change a run.
    fn peek<T: Default>(&mut self, world: &mut World, work: impl FnOnce(&Runtime) -> T) -> T {
        let peek = |runtime: &Runtime| {
            let random = runtime.random.get();
            let outcome = work(runtime);
            runtime.random.set(random);
            outcome
        };
        self.with(world, peek).unwrap_or_default()
    }

    /// What the use key would do for the player who has this figure.
    pub fn prompt(&self, figure: EntityId) -> Option<String> {
        let runtime = self.0.as_ref()?;
        runtime.seats.borrow().get(&figure).map_or_else(|| runtime.prompt.borrow().clone(), |seat| seat.prompt.clone())
    }

    /// How the scripts have turned or shaken that player's view.
    pub fn camera(&self, figure: EntityId) -> ScriptedCamera {
        let of =
            |runtime: &Rc<Runtime>| runtime.seats.borrow().get(&figure).map_or(runtime.camera.get(), |it| it.camera);
        self.0.as_ref().map(of).unwrap_or_default()
    }
}

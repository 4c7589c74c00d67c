//! All that the scripts of one level share.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use mlua::{Error, Function, Lua, Result, Table};

use super::budget::{Account, Budget};
use super::camera::ScriptedCamera;
use super::contacts::{Bodies, Pair};
use super::error::Errors;
use super::instance::{Instance, InstanceKey, Library};
use super::random::Random;
use crate::input::Input;
use crate::level::rules::Rules;
use crate::level::{Level, Value};
use crate::world::{EntityId, Navigator, Request, World, WorldEvent};

/// Requests and events that scripts may make in one step.
const MOST_OUTPUTS: usize = 10_000;

type HostFunction = dyn Fn(&mut World, &[Value]) -> std::result::Result<Value, String>;
/// What a game in Rust gives to scripts, by name.
pub type HostFunctions = BTreeMap<String, Rc<HostFunction>>;

/// Compiled, with its budget.
pub(super) type Expression = (Function, Rc<Account>);

/// What each player of a hosted game has for themselves.
pub(super) struct Seat {
    /// None until their first step.
    pub input: Option<Input>,
    /// The steps by which what they saw is behind.
    pub lag: u32,
    pub camera: ScriptedCamera,
    pub prompt: Option<String>,
}

/// Luau calls back into this while a hook runs, so each part has a cell of its own, and no borrow lasts across a call.
pub(super) struct Runtime {
    /// The game's world, for as long as it is lent; and else an empty one.
    pub world: RefCell<World>,
    pub rules: Arc<Rules>,
    pub path: PathBuf,
    pub input: RefCell<Input>,
    pub has_stepped: Cell<bool>,
    pub navigator: RefCell<Navigator>,
    /// By their figures.
    pub seats: RefCell<BTreeMap<EntityId, Seat>>,
    pub acting: Cell<Option<EntityId>>,

    pub library: RefCell<Library>,
    /// Each that has been met. One that does not compile is `None`.
    pub expressions: RefCell<HashMap<String, Option<Expression>>>,
    pub expression_globals: OnceCell<Table>,
    pub instances: RefCell<BTreeMap<EntityId, Rc<[Rc<Instance>]>>>,
    /// The entity of the game's own behaviours. The first of them runs actions.
    pub game: OnceCell<EntityId>,
    /// These go when the step is over, so that a hook can finish what it is doing with them.
    pub removed: RefCell<BTreeSet<EntityId>>,
    /// As they were when they were first asked for in this step.
    pub bodies: RefCell<Option<Rc<Bodies>>>,
    /// In a hosted game, as they were when each of the last steps began, the newest first.
    pub history: RefCell<VecDeque<Rc<Bodies>>>,
    pub contacts: RefCell<Rc<[Pair]>>,
    /// Of all but the players, who have their own.
    pub velocities: RefCell<BTreeMap<EntityId, Vec3>>,
    pub random: Cell<Random>,
    pub camera: Cell<ScriptedCamera>,
    /// What plays, which is the level's own until a script says otherwise.
    pub music: RefCell<Option<String>>,

    pub requests: RefCell<Vec<Request>>,
    pub outputs: Cell<usize>,
    /// Who has asked each dialogue that is still open; and in a hosted game, whom.
    pub asking: RefCell<VecDeque<(InstanceKey, Option<EntityId>)>>,
    pub prompt: RefCell<Option<String>>,
    pub errors: RefCell<Errors>,

    pub budget: Rc<Budget>,
    /// Makes the metatable of a behaviour's `self`.
    pub of_behaviour: OnceCell<Function>,
    pub lua: Lua,
}

impl Runtime {
    pub fn new(lua: Lua, budget: Rc<Budget>, rules: Arc<Rules>, world: &World, path: &Path, seed: u64) -> Self {
        Self {
            world: RefCell::new(World::new(Level::new())),
            music: RefCell::new(rules.music.clone()),
            rules,
            path: path.to_owned(),
            input: RefCell::default(),
            has_stepped: Cell::new(false),
            navigator: RefCell::new(Navigator::new(world)),
            seats: RefCell::default(),
            acting: Cell::default(),
            history: RefCell::default(),
            library: RefCell::default(),
            expressions: RefCell::default(),
            expression_globals: OnceCell::new(),
            instances: RefCell::default(),
            game: OnceCell::new(),
            removed: RefCell::default(),
            bodies: RefCell::default(),
            contacts: RefCell::default(),
            velocities: RefCell::default(),
            random: Cell::new(Random(seed)),
            camera: Cell::default(),
            requests: RefCell::default(),
            outputs: Cell::default(),
            asking: RefCell::default(),
            prompt: RefCell::default(),
            errors: RefCell::default(),
            budget,
            of_behaviour: OnceCell::new(),
            lua,
        }
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    pub fn exists(&self, id: EntityId) -> bool {
        self.world().get(id).is_some() && !self.removed.borrow().contains(&id)
    }

    /// The players, as scripts know them.
    pub fn figures(&self) -> Vec<EntityId> {
        let world = self.world();
        world.players().iter().map(|&player| world.figure_of(player)).collect()
    }

    pub fn bodies(&self) -> Rc<Bodies> {
        self.bodies.borrow_mut().get_or_insert_with(|| Rc::new(Bodies::of(&self.world()))).clone()
    }

    pub fn request(&self, request: Request) -> Result<()> {
        self.count_output(1)?;
        self.requests.borrow_mut().push(request);
        Ok(())
    }

    /// `weight` is how many plain events it counts as.
    pub fn send(&self, event: WorldEvent, weight: usize) -> Result<()> {
        self.count_output(weight)?;
        self.world.borrow_mut().send(event);
        Ok(())
    }

    fn count_output(&self, weight: usize) -> Result<()> {
        self.outputs.set(self.outputs.get() + weight);
        if self.outputs.get() > MOST_OUTPUTS {
            return Err(Error::runtime(format!(
                "this step is over the limit of {MOST_OUTPUTS} sounds, lines and messages"
            )));
        }
        Ok(())
    }

    pub fn finish_removals(&self) {
        for id in self.removed.take() {
            self.world.borrow_mut().remove(id);
            self.forget(id);
        }
    }

    pub fn forget(&self, id: EntityId) {
        self.instances.borrow_mut().remove(&id);
        self.velocities.borrow_mut().remove(&id);
    }
}

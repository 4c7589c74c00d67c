//! A script, and its instances on entities.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use mlua::{Function, Table};
use serde::{Deserialize, Serialize};

use super::budget::Account;
use crate::level::rules::Setup;
use crate::world::EntityId;

/// A script that has been run once, for the table of functions that it returns.
pub(super) struct Script {
    pub file: String,
    pub functions: Table,
    pub step: Option<Function>,
    pub feels_touch: bool,
    pub is_usable: bool,
    pub account: Rc<Account>,
}

impl Script {
    /// Whether it was stopped for its time or its memory.
    pub fn has_run_out(&self) -> bool {
        self.account.is_spent()
    }
}

/// Finds an instance again, in another run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct InstanceKey {
    pub entity: EntityId,
    pub behaviour: String,
    /// How many of the entity's with this name come before it.
    pub nth: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Timer {
    pub message: String,
    /// In the world's time.
    pub due: f64,
}

/// One behaviour of one entity.
pub(super) struct Instance {
    pub key: InstanceKey,
    pub script: Rc<Script>,
    /// Its `self`.
    pub state: Table,
    pub timers: RefCell<Vec<Timer>>,
    /// Whether `init` has come to its end, in this run or before it was saved.
    pub has_started: Cell<bool>,
    pub is_stopped: Cell<bool>,
}

/// A script with one set of keys.
pub(super) struct Class {
    pub name: String,
    pub script: Rc<Script>,
    pub metatable: Table,
}

/// What has been loaded. A script that failed to is `None`.
#[derive(Default)]
pub(super) struct Library {
    pub scripts: HashMap<String, Option<Rc<Script>>>,
    /// By the address of the setup, which the level keeps alive.
    pub classes: HashMap<*const Setup, Rc<[Class]>>,
}

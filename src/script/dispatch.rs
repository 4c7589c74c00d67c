//! Loading a script, giving an entity its behaviours, and calling their hooks.

use std::rc::Rc;
use std::sync::Arc;

use mlua::{Error, FromLuaMulti, Function, IntoLua, IntoLuaMulti, MultiValue, Result, Value as LuaValue};

use super::budget::Account;
use super::convert::declared_to_lua;
use super::error::ScriptError;
use super::instance::{Class, Instance, InstanceKey, Script};
use super::runtime::Runtime;
use super::sandbox;
use crate::level::rules::Attachment;
use crate::world::EntityId;

/// The game's first behaviour, which no level can name.
const ACTIONS: &str = "[actions]";
/// Messages may send messages, and `init` may spawn, this many times over.
const DEEPEST_CALL: usize = 32;

impl Runtime {
    pub fn report(&self, origin: &str, error: &Error) {
        self.errors.borrow_mut().add(ScriptError::new(origin, error));
    }

    pub fn script(&self, name: &str) -> Option<Rc<Script>> {
        if let Some(known) = self.library.borrow().scripts.get(name) {
            return known.clone();
        }
        // A script that spawns its own kind while it loads gets nothing.
        self.library.borrow_mut().scripts.insert(name.to_owned(), None);
        let (file, source) = match self.rules.behaviours.get(name) {
            Some(behaviour) => (behaviour.source.path.display().to_string(), behaviour.source.text.as_str()),
            None => ("behaviours/actions.luau".to_owned(), include_str!("../../behaviours/actions.luau")),
        };
        let script = self.load(&file, source).inspect_err(|error| self.report(&file, error)).ok().map(Rc::new);
        self.library.borrow_mut().scripts.insert(name.to_owned(), script.clone());
        script
    }

    fn load(&self, file: &str, source: &str) -> Result<Script> {
        let (environment, account) = (sandbox::environment(&self.lua)?, Account::new());
        let chunk = sandbox::load(&self.lua, file, source, &environment)?;
        let LuaValue::Table(functions) = self.budget.charge(&account, || chunk.call(()))? else {
            return Err(Error::runtime("a script ends by returning the table of its functions"));
        };
        // State in a global would be missing from a save.
        let refuse = self.lua.create_function(|_, (_, name): (LuaValue, String)| -> Result<()> {
            Err(Error::runtime(format!("`{name}` is not declared: make it `local`, or keep it in `self` or `vars`")))
        })?;
        environment.metatable().map_or(Ok(()), |metatable| metatable.raw_set("__newindex", refuse))?;
        let hook = |name| functions.raw_get::<Function>(name).ok();
        if hook("update").is_some() && hook("step").is_none() {
            return Err(Error::runtime("nothing calls `update`: the hook for each step is `step`"));
        }
        let (step, feels_touch, is_usable) =
            (hook("step"), hook("touch").or(hook("leave")).is_some(), hook("use").is_some());
        Ok(Script { file: file.to_owned(), functions, step, feels_touch, is_usable, account })
    }

    fn class(&self, attachment: &Attachment) -> Option<Class> {
        let script = self.script(&attachment.behaviour)?;
        let make = || {
            let fields = self.lua.create_table()?;
            script.functions.for_each(|name: LuaValue, value: LuaValue| fields.raw_set(name, value))?;
            let behaviour = self.rules.behaviours.get(&attachment.behaviour);
            for (key, value) in &attachment.keys {
                let ty = behaviour.and_then(|behaviour| behaviour.keys.declared(key)).map(|key| &key.ty);
                fields.raw_set(key.as_str(), declared_to_lua(&self.lua, value, ty)?)?;
            }
            self.of_behaviour.get().expect("the API is installed").call(fields)
        };
        let metatable = make().inspect_err(|error| self.report(&script.file, error)).ok()?;
        Some(Class { name: attachment.behaviour.clone(), script, metatable })
    }

    fn classes_of(&self, id: EntityId) -> Option<Rc<[Class]>> {
        if self.game.get() == Some(&id) {
            let actions = Attachment { behaviour: ACTIONS.to_owned(), keys: Default::default() };
            return Some([&actions].into_iter().chain(&self.rules.game).filter_map(|it| self.class(it)).collect());
        }
        let setup = self.world().setup_of(id).filter(|setup| !setup.behaviours.is_empty())?.clone();
        if let Some(known) = self.library.borrow().classes.get(&Arc::as_ptr(&setup)) {
            return Some(known.clone());
        }
        let classes: Rc<[_]> = setup.behaviours.iter().filter_map(|attachment| self.class(attachment)).collect();
        self.library.borrow_mut().classes.insert(Arc::as_ptr(&setup), classes.clone());
        Some(classes)
    }

    /// Gives an entity its behaviours, unless it has them. They are still to be [started](Self::init).
    pub fn attach(&self, entity: EntityId) -> Result<()> {
        if self.instances.borrow().contains_key(&entity) {
            return Ok(());
        }
        let Some(classes) = self.classes_of(entity) else { return Ok(()) };
        let instance = |(index, class): (usize, &Class)| {
            let state = self.lua.create_table_from([("entity", entity)])?;
            state.set_metatable(Some(class.metatable.clone()))?;
            let nth = classes[..index].iter().filter(|earlier| earlier.name == class.name).count();
            let key = InstanceKey { entity, behaviour: class.name.clone(), nth };
            let (timers, has_started, is_stopped) = Default::default();
            Ok(Rc::new(Instance { key, script: class.script.clone(), state, timers, has_started, is_stopped }))
        };
        let instances = classes.iter().enumerate().map(instance).collect::<Result<_>>()?;
        self.instances.borrow_mut().insert(entity, instances);
        Ok(())
    }

    pub fn init(&self, entity: EntityId) {
        for instance in self.instances_of(entity).iter().filter(|instance| !instance.has_started.get()) {
            self.hook(instance, "init", ());
            instance.has_started.set(!instance.is_stopped.get());
        }
    }

    pub fn instances_of(&self, entity: EntityId) -> Rc<[Rc<Instance>]> {
        self.instances.borrow().get(&entity).cloned().unwrap_or_default()
    }

    pub fn instance(&self, key: &InstanceKey) -> Option<Rc<Instance>> {
        self.instances_of(key.entity).iter().find(|instance| instance.key == *key).cloned()
    }

    /// Every instance, in the order of the entities.
    pub fn all_instances(&self, is_wanted: impl Fn(&Instance) -> bool) -> Vec<Rc<Instance>> {
        self.instances.borrow().values().flat_map(|them| them.iter()).filter(|it| is_wanted(it)).cloned().collect()
    }

    pub fn is_running(&self, instance: &Instance) -> bool {
        !instance.is_stopped.get() && self.budget.allows(&instance.script.account) && self.exists(instance.key.entity)
    }

    /// Refuses a call from a script that would lead to another script's, if too many are in progress.
    pub fn check_depth(&self) -> Result<()> {
        if self.budget.depth() >= DEEPEST_CALL {
            return Err(Error::runtime(format!(
                "messages and spawns have led to each other {DEEPEST_CALL} times over"
            )));
        }
        Ok(())
    }

    /// An error stops the instance. Running out of time or of memory stops every instance of the script.
    pub fn call<R: FromLuaMulti>(
        &self,
        instance: &Instance,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Option<R> {
        if !self.is_running(instance) {
            return None;
        }
        let call = || self.budget.charge(&instance.script.account, || function.call(arguments));
        let error = match self.acting_as(Some(instance.key.entity), call) {
            Ok(outcome) => return Some(outcome),
            Err(error) => error,
        };
        self.report(&instance.script.file, &error);
        // One faulty action must not be the end of all actions.
        instance.is_stopped.set(instance.key.behaviour != ACTIONS);
        if error.chain().any(|cause| matches!(cause.downcast_ref(), Some(Error::MemoryError(_)))) {
            instance.script.account.close();
            sandbox::make_room(&self.lua);
        }
        None
    }

    /// Calls the script's function of this name, if it has one, and says whether it has.
    pub fn hook(&self, instance: &Instance, name: &str, argument: impl IntoLuaMulti) -> bool {
        let function = instance.script.functions.raw_get::<Function>(name);
        function.map(|function| self.call::<()>(instance, &function, (&instance.state, argument))).is_ok()
    }

    /// A message goes to the function of its name, or else to `receive`. Says whether it was taken.
    pub fn deliver(&self, instance: &Instance, message: &str, arguments: &MultiValue) -> bool {
        if instance.key.behaviour == ACTIONS {
            return false;
        }
        let receive = || {
            let function = instance.script.functions.raw_get("receive").ok()?;
            self.call(instance, &function, (&instance.state, message, arguments.clone()))
        };
        self.hook(instance, message, arguments.clone()) || receive() == Some(true)
    }

    /// The behaviour that runs actions.
    pub fn actions(&self) -> Option<Rc<Instance>> {
        self.instances_of(*self.game.get()?).first().cloned()
    }

    pub fn enqueue(&self, actions: impl IntoLua, entity: EntityId, other: Option<EntityId>) {
        if let Some(instance) = self.actions() {
            self.hook(&instance, "enqueue", (actions, entity, other));
        }
    }
}

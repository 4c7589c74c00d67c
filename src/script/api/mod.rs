//! What scripts can call. Each binding is written once, with its type and its help, and from that come the function in
//! Luau, the type definitions for editors and the reference in the manual.

mod entity;
mod game;
mod reference;
mod variables;

use std::rc::Rc;

use mlua::{
    Error, FromLuaMulti, Function, IntoLuaMulti, LightUserData, Lua, Result, Table, Value as LuaValue, Variadic,
};

pub(crate) use self::reference::definitions;

use super::convert::{from_lua, to_lua};
use super::runtime::{HostFunctions, Runtime};
use crate::world::World;

/// The globals that are ours.
pub(super) const GLOBALS: [&str; 7] = ["game", "input", "camera", "host", "vars", "player", "print"];

/// What a binding belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Owner {
    Entity,
    /// Only a behaviour's `self` has it.
    Behaviour,
    /// A global table of this name.
    Library(&'static str),
}

type MakeFunction = Box<dyn Fn(&Rc<Runtime>) -> Result<Function>>;

enum Body {
    Function(MakeFunction),
    Field {
        get: MakeFunction,
        set: Option<MakeFunction>,
    },
    /// It holds for a whole level.
    Constant(fn(&Lua, &World) -> Result<LuaValue>),
}

struct Binding {
    owner: Owner,
    name: &'static str,
    /// Its Luau type. That of a method leaves out `self`.
    ty: &'static str,
    /// Markdown, with no full stop at the end.
    help: &'static str,
    body: Body,
}

/// The runtime owns Luau, which owns these functions, so they hold it weakly.
fn wrap<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(body: fn(&Runtime, A) -> Result<R>) -> MakeFunction {
    Box::new(move |runtime| {
        let weak = Rc::downgrade(runtime);
        runtime
            .lua
            .create_function(move |_, arguments| body(&*weak.upgrade().ok_or(Error::CallbackDestructed)?, arguments))
    })
}

/// The bindings, in the order of the manual.
struct Api {
    bindings: Vec<Binding>,
    /// That of the bindings to come.
    owner: Owner,
}

impl Api {
    fn new() -> Self {
        let mut api = Self { bindings: Vec::new(), owner: Owner::Entity };
        entity::declare(&mut api);
        game::declare(&mut api);
        api
    }

    fn add(&mut self, name: &'static str, ty: &'static str, help: &'static str, body: Body) -> &mut Self {
        self.bindings.push(Binding { owner: self.owner, name, ty, help, body });
        self
    }

    fn function<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        [name, ty, help]: [&'static str; 3],
        body: fn(&Runtime, A) -> Result<R>,
    ) {
        self.add(name, ty, help, Body::Function(wrap(body)));
    }

    fn field<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        [name, ty, help]: [&'static str; 3],
        get: fn(&Runtime, A) -> Result<R>,
    ) -> &mut Self {
        self.add(name, ty, help, Body::Field { get: wrap(get), set: None })
    }

    /// Lets scripts set the last field.
    fn set_by<A: FromLuaMulti + 'static>(&mut self, body: fn(&Runtime, A) -> Result<()>) {
        if let Some(Binding { body: Body::Field { set, .. }, .. }) = self.bindings.last_mut() {
            *set = Some(wrap(body));
        }
    }

    fn constant(&mut self, [name, ty, help]: [&'static str; 3], value: fn(&Lua, &World) -> Result<LuaValue>) {
        self.add(name, ty, help, Body::Constant(value));
    }
}

/// `bind` is the prelude's.
pub(super) fn install(runtime: &Rc<Runtime>, world: &World, bind: &Function, functions: &HostFunctions) -> Result<()> {
    let (lua, globals) = (&runtime.lua, runtime.lua.globals());
    let (methods, getters, setters) = (lua.create_table()?, lua.create_table()?, lua.create_table()?);
    let library = |name: &str| match globals.raw_get::<Option<Table>>(name)? {
        Some(library) => Ok(library),
        None => lua.create_table().and_then(|library| globals.raw_set(name, &library).map(|()| library)),
    };
    for Binding { owner, name, body, .. } in Api::new().bindings {
        let table = if let Owner::Library(library_name) = owner { library(library_name)? } else { methods.clone() };
        match body {
            Body::Function(make) => table.raw_set(name, make(runtime)?)?,
            Body::Constant(value) => table.raw_set(name, value(lua, world)?)?,
            Body::Field { get, set } => {
                getters.raw_set(name, get(runtime)?)?;
                setters.raw_set(name, set.map(|set| set(runtime)).transpose()?)?;
            }
        }
    }
    let (of_entity, of_behaviour) = bind.call((methods, getters, setters))?;
    lua.set_type_metatable::<LightUserData>(Some(of_entity));
    runtime.of_behaviour.get_or_init(|| of_behaviour);

    let host = library("host")?;
    for (name, function) in functions {
        let (weak, function) = (Rc::downgrade(runtime), function.clone());
        let call = move |lua: &Lua, arguments: Variadic<LuaValue>| {
            let runtime = weak.upgrade().ok_or(Error::CallbackDestructed)?;
            let arguments =
                arguments.into_iter().map(|argument| from_lua(lua, argument)).collect::<Result<Vec<_>>>()?;
            let outcome = function(&mut runtime.world.borrow_mut(), &arguments);
            to_lua(lua, &outcome.map_err(Error::runtime)?)
        };
        host.raw_set(name.as_str(), lua.create_function(call)?)?;
    }
    variables::install(runtime)?;
    game::replace_builtins(runtime)
}

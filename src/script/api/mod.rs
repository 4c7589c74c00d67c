//! What scripts can call. Each binding is written once, with its type and its help, and from that come the function in
//! Luau, the type definitions for editors and the reference in the manual.

mod binding;
mod cloth;
mod entity;
mod game;
mod players;
mod reference;
mod rigid;
mod variables;

use std::rc::Rc;

use mlua::{Error, Function, LightUserData, Lua, Result, Table, Value as LuaValue, Variadic};

use self::binding::{Api, Binding, Body, Owner};
use super::convert::{from_lua, to_lua};
use super::runtime::{HostFunctions, Runtime};
use crate::world::World;

/// The globals that are ours.
pub(super) const GLOBALS: [&str; 7] = ["game", "input", "camera", "host", "vars", "player", "print"];

fn bindings() -> Vec<Binding> {
    let mut api = Api { bindings: Vec::new(), owner: Owner::Entity };
    entity::declare(&mut api);
    game::declare(&mut api);
    rigid::declare(&mut api);
    api.bindings
}

/// A definitions file, as luau-lsp and Luau's own checker read one.
pub(crate) fn definitions() -> String {
    reference::definitions(&bindings())
}

/// `bind` is the prelude's.
pub(super) fn install(runtime: &Rc<Runtime>, world: &World, bind: &Function, functions: &HostFunctions) -> Result<()> {
    let (lua, globals) = (&runtime.lua, runtime.lua.globals());
    let (methods, getters, setters) = (lua.create_table()?, lua.create_table()?, lua.create_table()?);
    let library = |name: &str| match globals.raw_get::<Option<Table>>(name)? {
        Some(library) => Ok(library),
        None => lua.create_table().and_then(|library| globals.raw_set(name, &library).map(|()| library)),
    };
    for Binding { owner, name, body, .. } in bindings() {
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

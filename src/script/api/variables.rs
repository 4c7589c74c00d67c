//! `vars`, and the bare names of an expression. Both are the world's properties. A player's own variables are that entity's.

use std::rc::Rc;

use mlua::{Error, LuaString, Result, Table, Value as LuaValue};

use super::binding::wrap;
use crate::level::Value;
use crate::level::keys::quoted;
use crate::script::convert::{Text, from_lua, to_lua};
use crate::script::runtime::Runtime;
use crate::world::EntityId;

/// In Luau's registry: the metatable of a player's variables.
const OWN: &str = "own variables";

pub(super) fn install(runtime: &Rc<Runtime>) -> Result<()> {
    let lua = &runtime.lua;
    let metatable = |get, set| -> Result<Table> {
        let metatable = lua.create_table_from([("__index", get), ("__newindex", set)])?;
        metatable.raw_set("__metatable", false).map(|()| metatable)
    };
    let proxy = |get, set| -> Result<Table> {
        let proxy = lua.create_table()?;
        proxy.set_metatable(Some(metatable(get, set)?)).map(|()| proxy)
    };
    lua.set_named_registry_value(OWN, metatable(wrap(get_own)(runtime)?, wrap(set_own)(runtime)?)?)?;
    lua.globals().raw_set("vars", proxy(wrap(get)(runtime)?, wrap(set)(runtime)?)?)?;
    let look_up = wrap(|runtime, (_, name): (LuaValue, LuaString)| runtime.look_up(&name));
    let globals = proxy(look_up(runtime)?, wrap(set)(runtime)?)?;
    runtime.expression_globals.get_or_init(|| globals);
    Ok(())
}

/// To get or to set a name that `[vars]` has not declared is an error, as it is most often a slip.
fn get(runtime: &Runtime, (_, name): (LuaValue, LuaString)) -> Result<LuaValue> {
    let name = name.to_str()?;
    let value = runtime.world().properties.get(&*name).map(|value| to_lua(&runtime.lua, value));
    value.unwrap_or_else(|| Err(runtime.no_variable(&name)))
}

fn set(runtime: &Runtime, (_, Text(name), value): (LuaValue, Text, LuaValue)) -> Result<()> {
    let value = plain(runtime, &name, value)?;
    let known = runtime.world.borrow_mut().properties.get_mut(&name).map(|variable| *variable = value);
    known.ok_or_else(|| runtime.no_variable(&name))
}

fn plain(runtime: &Runtime, name: &str, value: LuaValue) -> Result<Value> {
    let is_plain = value.is_boolean() || value.is_integer() || value.is_number() || value.is_string();
    if !is_plain && !matches!(value, LuaValue::Vector(_)) {
        let cause = format!(
            "{} can hold a number, a boolean, a string or a vector, not this {}",
            quoted(name),
            value.type_name()
        );
        return Err(Error::runtime(cause));
    }
    from_lua(&runtime.lua, value)
}

/// A proxy, whose one entry is the player's figure.
pub(super) fn of_player(runtime: &Runtime, figure: EntityId) -> Result<Table> {
    let proxy = runtime.lua.create_sequence_from([figure])?;
    owner(runtime, &proxy)?;
    proxy.set_metatable(Some(runtime.lua.named_registry_value(OWN)?)).map(|()| proxy)
}

fn owner(runtime: &Runtime, proxy: &Table) -> Result<EntityId> {
    let player = runtime.world().player_of(proxy.raw_get(1)?);
    player.ok_or_else(|| Error::runtime("only a player who is in the game has variables of their own"))
}

/// No key of a level is like it.
fn property(name: &str) -> String {
    format!("[vars] {name}")
}

fn get_own(runtime: &Runtime, (proxy, name): (Table, LuaString)) -> Result<LuaValue> {
    let (player, key) = (owner(runtime, &proxy)?, property(&name.to_str()?));
    let own = runtime.world().get(player).and_then(|it| it.properties.get(&key)).map(|it| to_lua(&runtime.lua, it));
    own.unwrap_or_else(|| get(runtime, (LuaValue::Nil, name)))
}

fn set_own(runtime: &Runtime, (proxy, Text(name), value): (Table, Text, LuaValue)) -> Result<()> {
    let (player, value) = (owner(runtime, &proxy)?, plain(runtime, &name, value)?);
    if !runtime.world().properties.contains_key(&name) {
        return Err(runtime.no_variable(&name));
    }
    runtime.world.borrow_mut().get_mut(player).map(|it| it.properties.insert(property(&name), value));
    Ok(())
}

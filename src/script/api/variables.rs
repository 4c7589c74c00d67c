//! `vars`, and the bare names of an expression. Both are the world's properties.

use std::rc::Rc;

use mlua::{Error, LuaString, Result, Table, Value as LuaValue};

use super::binding::wrap;
use crate::level::keys::quoted;
use crate::script::convert::{Text, from_lua, to_lua};
use crate::script::runtime::Runtime;

pub(super) fn install(runtime: &Rc<Runtime>) -> Result<()> {
    let lua = &runtime.lua;
    let proxy = |get, set| -> Result<Table> {
        let metatable = lua.create_table_from([("__index", get), ("__newindex", set)])?;
        metatable.raw_set("__metatable", false)?;
        let proxy = lua.create_table()?;
        proxy.set_metatable(Some(metatable)).map(|()| proxy)
    };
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
    let is_plain = value.is_boolean() || value.is_integer() || value.is_number() || value.is_string();
    if !is_plain && !matches!(value, LuaValue::Vector(_)) {
        let cause = format!(
            "{} can hold a number, a boolean, a string or a vector, not this {}",
            quoted(&name),
            value.type_name()
        );
        return Err(Error::runtime(cause));
    }
    let value = from_lua(&runtime.lua, value)?;
    let known = runtime.world.borrow_mut().properties.get_mut(&name).map(|variable| *variable = value);
    known.ok_or_else(|| runtime.no_variable(&name))
}

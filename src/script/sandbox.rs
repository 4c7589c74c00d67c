//! A Luau state that reaches no file, clock, network or process, and in which no script can change another's library.

use std::rc::Rc;

use mlua::chunk::{ChunkMode, Compiler};
use mlua::{Function, Lua, LuaOptions, Result, StdLib, Table, Value, VmState};

use super::budget::Budget;

pub(super) const PRELUDE_NAME: &str = "[prelude]";
/// For all scripts together.
pub(super) const MOST_MEBIBYTES: usize = 128;

/// These load code, reach other scripts' globals, or differ from run to run.
const REMOVED: [&str; 8] =
    ["require", "loadstring", "getfenv", "setfenv", "_G", "collectgarbage", "gcinfo", "newproxy"];
/// Luau looks `a.b` up once, as a script loads, unless it is told that `a` changes.
const CHANGING: [&str; 2] = ["player", "vars"];

pub(super) fn compiler() -> Compiler {
    Compiler::new().set_mutable_globals(CHANGING)
}

/// Returns the state, and the prelude's `bind`. There are no coroutines, since a save could not hold them.
pub(super) fn open(budget: Rc<Budget>) -> Result<(Lua, Function)> {
    let libraries = StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::BIT | StdLib::UTF8 | StdLib::VECTOR;
    let lua = Lua::new_with(libraries, LuaOptions::new())?;
    lua.set_compiler(compiler());
    let globals = lua.globals();
    for name in REMOVED {
        globals.raw_set(name, Value::Nil)?;
    }
    let prelude: Table = load(&lua, PRELUDE_NAME, include_str!("prelude.luau"), &environment(&lua)?)?.call(())?;
    let guard: Function = prelude.get("guard")?;
    guard.call::<()>((globals.get::<Table>("string")?, globals.get::<Table>("table")?))?;

    lua.set_memory_limit(MOST_MEBIBYTES << 20)?;
    lua.set_interrupt(move |lua| match budget.interrupt() {
        Ok(()) => Ok(VmState::Continue),
        Err(cause) => Err(mlua::Error::runtime(lua.traceback(Some(cause), 0)?.to_string_lossy())),
    });
    Ok((lua, prelude.get("bind")?))
}

/// Makes the libraries read-only, once ours are among them.
pub(super) fn seal(lua: &Lua) -> Result<()> {
    let of_types = [lua.type_metatable::<mlua::LuaString>(), lua.type_metatable::<mlua::Vector>()];
    of_types.iter().flatten().for_each(|metatable| metatable.set_readonly(true));
    lua.globals().for_each(|_: Value, library: Value| {
        library.as_table().inspect(|library| library.set_readonly(true));
        Ok(())
    })
}

/// Globals of a script's own, in front of those that all share.
pub(super) fn environment(lua: &Lua) -> Result<Table> {
    let environment = lua.create_table()?;
    environment.set_metatable(Some(lua.create_table_from([("__index", lua.globals())])?))?;
    environment.set_safeenv(true);
    Ok(environment)
}

/// Takes only source: bytecode could be made to break out.
pub(super) fn load(lua: &Lua, name: &str, source: &str, environment: &Table) -> Result<Function> {
    lua.load(source)
        .set_name(format!("={name}"))
        .set_mode(ChunkMode::Text)
        .set_environment(environment.clone())
        .into_function()
}

/// A script that was stopped for its memory may still hold it, so the others are given as much again.
pub(super) fn make_room(lua: &Lua) {
    let limit = MOST_MEBIBYTES << 20;
    let _ = lua.gc_collect().and_then(|()| lua.set_memory_limit((lua.used_memory() + limit).min(4 * limit)));
}

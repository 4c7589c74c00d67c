//! How a binding is declared.

use std::rc::Rc;

use mlua::{Error, FromLuaMulti, Function, IntoLuaMulti, Lua, Result, Value as LuaValue};

use crate::script::runtime::Runtime;
use crate::world::World;

/// What a binding belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Owner {
    Entity,
    /// Only a behaviour's `self` has it.
    Behaviour,
    /// A global table of this name.
    Library(&'static str),
}

pub(super) type MakeFunction = Box<dyn Fn(&Rc<Runtime>) -> Result<Function>>;

pub(super) enum Body {
    Function(MakeFunction),
    Field {
        get: MakeFunction,
        set: Option<MakeFunction>,
    },
    /// It holds for a whole level.
    Constant(fn(&Lua, &World) -> Result<LuaValue>),
}

pub(super) struct Binding {
    pub owner: Owner,
    pub name: &'static str,
    /// Its Luau type. That of a method leaves out `self`.
    pub ty: &'static str,
    /// Markdown, with no full stop at the end.
    pub help: &'static str,
    pub body: Body,
}

/// The runtime owns Luau, which owns these functions, so they hold it weakly.
pub(super) fn wrap<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
    body: fn(&Runtime, A) -> Result<R>,
) -> MakeFunction {
    Box::new(move |runtime| {
        let weak = Rc::downgrade(runtime);
        runtime
            .lua
            .create_function(move |_, arguments| body(&*weak.upgrade().ok_or(Error::CallbackDestructed)?, arguments))
    })
}

/// The bindings, in the order of the manual.
pub(super) struct Api {
    pub bindings: Vec<Binding>,
    /// That of the bindings to come.
    pub owner: Owner,
}

impl Api {
    fn add(&mut self, name: &'static str, ty: &'static str, help: &'static str, body: Body) -> &mut Self {
        self.bindings.push(Binding { owner: self.owner, name, ty, help, body });
        self
    }

    pub fn function<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        [name, ty, help]: [&'static str; 3],
        body: fn(&Runtime, A) -> Result<R>,
    ) {
        self.add(name, ty, help, Body::Function(wrap(body)));
    }

    pub fn field<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        &mut self,
        [name, ty, help]: [&'static str; 3],
        get: fn(&Runtime, A) -> Result<R>,
    ) -> &mut Self {
        self.add(name, ty, help, Body::Field { get: wrap(get), set: None })
    }

    /// Lets scripts set the last field.
    pub fn set_by<A: FromLuaMulti + 'static>(&mut self, body: fn(&Runtime, A) -> Result<()>) {
        if let Some(Binding { body: Body::Field { set, .. }, .. }) = self.bindings.last_mut() {
            *set = Some(wrap(body));
        }
    }

    pub fn constant(&mut self, [name, ty, help]: [&'static str; 3], value: fn(&Lua, &World) -> Result<LuaValue>) {
        self.add(name, ty, help, Body::Constant(value));
    }
}

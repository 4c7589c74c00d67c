//! Values, between Rust and Luau.

use std::collections::BTreeMap;

use glam::Vec3;
use mlua::{Error, FromLua, IntoLua, LightUserData, Lua, Result, Value as LuaValue, Vector};

use crate::level::Value;
use crate::level::schema::Type;
use crate::world::EntityId;

/// Beyond this, a point's square is not finite.
const FARTHEST: f32 = 1e18;
pub(super) const LONGEST_TEXT: usize = 4096;
pub(super) const DEEPEST: usize = 32;
/// In a message, or an argument of a host's function.
const MOST_VALUES: usize = 10_000;

fn mismatch(value: &LuaValue, wanted: &str) -> Error {
    let from = match value {
        LuaValue::LightUserData(_) => "an entity",
        LuaValue::Integer(_) => "number",
        other => other.type_name(),
    };
    Error::FromLuaConversionError { from, to: wanted.to_owned(), message: None }
}

/// An entity is a light userdata that holds its id. So it costs no memory, and as a table's key it has the same hash in
/// every run, which an address would not.
impl IntoLua for EntityId {
    fn into_lua(self, _: &Lua) -> Result<LuaValue> {
        let bits = Value::from(self).as_integer().unwrap_or_default();
        // A null one would be mlua's own `null`.
        Ok(LuaValue::LightUserData(LightUserData(std::ptr::without_provenance_mut((bits as usize).wrapping_add(1)))))
    }
}

pub(super) fn entity_of(value: &LuaValue) -> Option<EntityId> {
    match value {
        LuaValue::LightUserData(pointer) => {
            EntityId::from_value(&Value::Integer(pointer.0.addr().wrapping_sub(1) as i64))
        }
        // A behaviour's `self` stands for its entity.
        LuaValue::Table(table) if table.has_metatable() => {
            table.raw_get("entity").ok().filter(LuaValue::is_light_userdata).as_ref().and_then(entity_of)
        }
        _ => None,
    }
}

impl FromLua for EntityId {
    fn from_lua(value: LuaValue, _: &Lua) -> Result<Self> {
        entity_of(&value).ok_or_else(|| mismatch(&value, "an entity"))
    }
}

/// A vector that is finite.
#[derive(Clone, Copy)]
pub(super) struct Point(pub Vec3);

pub(super) fn from_vector(vector: Vector) -> Vec3 {
    Vec3::new(vector.x(), vector.y(), vector.z())
}

impl IntoLua for Point {
    fn into_lua(self, _: &Lua) -> Result<LuaValue> {
        Ok(LuaValue::Vector(Vector::new(self.0.x, self.0.y, self.0.z)))
    }
}

impl FromLua for Point {
    fn from_lua(value: LuaValue, _: &Lua) -> Result<Self> {
        let LuaValue::Vector(vector) = value else { return Err(mismatch(&value, "a vector")) };
        let point = Some(from_vector(vector)).filter(|point| point.abs().cmple(Vec3::splat(FARTHEST)).all());
        point.map(Self).ok_or_else(|| Error::runtime(format!("{vector} is not finite, or is too large")))
    }
}

/// A number that is finite and not negative.
#[derive(Clone, Copy)]
pub(super) struct Amount(pub f32);

impl FromLua for Amount {
    fn from_lua(value: LuaValue, lua: &Lua) -> Result<Self> {
        let number = f32::from_lua(value, lua)?;
        if number >= 0.0 {
            Ok(Self(number.min(FARTHEST)))
        } else {
            Err(Error::runtime(format!("expected 0 or more, got {number}")))
        }
    }
}

/// A string that is short enough to keep outside Luau's memory.
pub(super) struct Text(pub String);

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl FromLua for Text {
    fn from_lua(value: LuaValue, lua: &Lua) -> Result<Self> {
        let string = lua.coerce_string(value.clone())?.ok_or_else(|| mismatch(&value, "a string"))?;
        if string.as_bytes().len() > LONGEST_TEXT {
            return Err(Error::runtime(format!("the string is over the limit of {LONGEST_TEXT} bytes")));
        }
        Ok(Self(string.to_string_lossy()))
    }
}

/// 0 for what is not a number.
pub(super) fn number_of(value: &LuaValue) -> f32 {
    value
        .as_f32()
        .or(value.as_integer().map(|integer| integer as f32))
        .filter(|number| number.is_finite())
        .unwrap_or(0.0)
}

/// A list of three floats becomes a vector. Tables are read-only, since many entities share a kind's keys.
pub(super) fn to_lua(lua: &Lua, value: &Value) -> Result<LuaValue> {
    declared_to_lua(lua, value, None)
}

/// The same, but what is declared as a list of numbers stays a list.
pub(super) fn declared_to_lua(lua: &Lua, value: &Value, ty: Option<&Type>) -> Result<LuaValue> {
    let item_type = ty.and_then(|ty| ty.item(false));
    let table = match value {
        Value::Bool(flag) => return Ok(LuaValue::Boolean(*flag)),
        Value::Integer(number) => return Ok(LuaValue::Number(*number as f64)),
        Value::Float(number) => return Ok(LuaValue::Number(*number)),
        Value::Text(text) => return text.as_str().into_lua(lua),
        Value::List(items) => match items[..] {
            [Value::Float(x), Value::Float(y), Value::Float(z)] if item_type.and_then(Type::interval).is_none() => {
                return Ok(LuaValue::Vector(Vector::new(x as f32, y as f32, z as f32)));
            }
            _ => lua.create_sequence_from(
                items.iter().map(|item| declared_to_lua(lua, item, item_type)).collect::<Result<Vec<_>>>()?,
            )?,
        },
        Value::Table(entries) => {
            let type_of = |key| Some(&ty?.table()?.declared(key)?.ty);
            let entries =
                entries.iter().map(|(key, value)| Ok((key.as_str(), declared_to_lua(lua, value, type_of(key))?)));
            lua.create_table_from(entries.collect::<Result<Vec<_>>>()?)?
        }
    };
    table.set_readonly(true);
    Ok(LuaValue::Table(table))
}

/// `nil` becomes false, and a whole number an integer.
pub(super) fn from_lua(lua: &Lua, value: LuaValue) -> Result<Value> {
    Reader { lua, left: MOST_VALUES }.read(value, 0)
}

/// About how many plain values it is as large as.
pub(super) fn weight_of(value: &Value) -> usize {
    1 + match value {
        Value::Text(text) => text.len() / 32,
        Value::List(items) => items.iter().map(weight_of).sum(),
        Value::Table(entries) => entries.iter().map(|(key, value)| key.len() / 32 + weight_of(value)).sum(),
        _ => 0,
    }
}

struct Reader<'a> {
    lua: &'a Lua,
    left: usize,
}

impl Reader<'_> {
    fn read(&mut self, value: LuaValue, depth: usize) -> Result<Value> {
        let weight = 1 + value.as_string().map_or(0, |text| text.as_bytes().len() / 32);
        self.left = self.left.checked_sub(weight).filter(|_| depth <= DEEPEST).ok_or_else(too_large)?;
        if let Some(entity) = entity_of(&value) {
            return Ok(entity.into());
        }
        Ok(match value {
            LuaValue::Nil => Value::Bool(false),
            LuaValue::Boolean(flag) => Value::Bool(flag),
            LuaValue::Integer(number) => Value::Integer(number),
            LuaValue::Number(number) => Value::Float(number),
            LuaValue::Vector(vector) => from_vector(vector).into(),
            LuaValue::String(_) => Value::Text(Text::from_lua(value, self.lua)?.0),
            LuaValue::Table(table) if table.raw_len() > 0 => {
                let items = table.sequence_values().map(|item| self.read(item?, depth + 1));
                Value::List(items.collect::<Result<_>>()?)
            }
            LuaValue::Table(table) => {
                let mut entries = BTreeMap::new();
                table.for_each(|Text(key), item| {
                    self.read(item, depth + 1).map(|item| drop(entries.insert(key, item)))
                })?;
                Value::Table(entries)
            }
            other => return Err(mismatch(&other, "plain data")),
        })
    }
}

fn too_large() -> Error {
    Error::runtime(format!("the table holds itself, or is over the limit of {MOST_VALUES} values"))
}

//! The scripts' state, as it is kept in a snapshot: each behaviour's `self`, its timers, and the random numbers.

use glam::Vec3;
use mlua::{Error, IntoLua, Lua, Result, Table, Value as LuaValue, Vector};
use serde::{Deserialize, Serialize};

use super::camera::ScriptedCamera;
use super::contacts::Pair;
use super::convert::{DEEPEST, entity_of, from_vector};
use super::instance::{Instance, InstanceKey, Timer};
use super::random::Random;
use super::runtime::Runtime;
use crate::level::keys::quoted;
use crate::world::{EntityId, Request};

/// In all of a save. Tables that share tables could stand for any number.
const MOST_VALUES: usize = 2_000_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub game: EntityId,
    random: Random,
    camera: ScriptedCamera,
    /// If it is not the level's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    music: Option<Music>,
    contacts: Vec<Pair>,
    velocities: Vec<(EntityId, Vec3)>,
    behaviours: Vec<SavedInstance>,
}

#[derive(Serialize, Deserialize)]
struct Music {
    name: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct SavedInstance {
    #[serde(flatten)]
    key: InstanceKey,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    state: Vec<(Stored, Stored)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    timers: Vec<Timer>,
}

/// A Luau value, as plain JSON where it has a form there.
#[derive(PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(untagged, expecting = "this is not a script's value")]
enum Stored {
    Bool(bool),
    Number(f64),
    Text(String),
    Vector { vector: [Option<f32>; 3] },
    Entity { entity: EntityId },
    Table { table: Vec<(Stored, Stored)> },
    NotFinite { number: String },
    NotText { bytes: Vec<u8> },
}

struct Writer {
    left: usize,
}

impl Writer {
    fn store(&mut self, value: &LuaValue, depth: usize) -> Result<Stored> {
        let weight = 1 + value.as_string().map_or(0, |text| text.as_bytes().len() / 32);
        self.left = self.left.checked_sub(weight).ok_or_else(|| Error::runtime("there is too much to save"))?;
        if let Some(entity) = entity_of(value) {
            return Ok(Stored::Entity { entity });
        }
        Ok(match value {
            LuaValue::Boolean(flag) => Stored::Bool(*flag),
            LuaValue::Integer(number) => Stored::Number(*number as f64),
            LuaValue::Number(number) if number.is_finite() => Stored::Number(*number),
            LuaValue::Number(number) => Stored::NotFinite { number: number.to_string() },
            LuaValue::Vector(vector) => {
                Stored::Vector { vector: from_vector(*vector).to_array().map(|axis| axis.is_finite().then_some(axis)) }
            }
            LuaValue::String(text) => String::from_utf8(text.as_bytes().to_vec())
                .map_or_else(|error| Stored::NotText { bytes: error.into_bytes() }, Stored::Text),
            LuaValue::Table(_) if depth >= DEEPEST => return Err(Error::runtime("it holds itself, or is too deep")),
            LuaValue::Table(table) if table.has_metatable() => return Err(Error::runtime("it has a metatable")),
            LuaValue::Table(table) => {
                let mut entries = Vec::new();
                table.for_each(|key, item| {
                    entries.push((self.store(&key, depth + 1)?, self.store(&item, depth + 1)?));
                    Ok(())
                })?;
                Stored::Table { table: in_order(entries) }
            }
            other => return Err(Error::runtime(format!("it holds a {}", other.type_name()))),
        })
    }
}

/// So that equal states give equal saves. No key is NaN.
fn in_order(mut entries: Vec<(Stored, Stored)>) -> Vec<(Stored, Stored)> {
    entries.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
    entries
}

impl IntoLua for Stored {
    fn into_lua(self, lua: &Lua) -> Result<LuaValue> {
        match self {
            Self::Bool(flag) => flag.into_lua(lua),
            Self::Number(number) => number.into_lua(lua),
            Self::NotFinite { number } => number.parse().unwrap_or(f64::NAN).into_lua(lua),
            Self::Text(text) => text.into_lua(lua),
            Self::NotText { bytes } => lua.create_string(bytes).map(LuaValue::String),
            Self::Vector { vector } => {
                let [x, y, z] = vector.map(|axis| axis.unwrap_or(f32::NAN));
                Ok(LuaValue::Vector(Vector::new(x, y, z)))
            }
            Self::Entity { entity } => entity.into_lua(lua),
            Self::Table { table } => fill(lua.create_table()?, table).map(LuaValue::Table),
        }
    }
}

fn fill(table: Table, entries: Vec<(Stored, Stored)>) -> Result<Table> {
    entries.into_iter().try_for_each(|(key, value)| table.raw_set(key, value)).map(|()| table)
}

impl Runtime {
    pub fn save(&self) -> serde_json::Value {
        let mut writer = Writer { left: MOST_VALUES };
        // What a script held when it ran out of time or of memory is not worth keeping.
        let started = self.all_instances(|instance| instance.has_started.get() && !instance.script.has_run_out());
        let saved = Saved {
            game: *self.game.get().expect("it has started"),
            random: self.random.get(),
            camera: self.camera.get(),
            music: Some(Music { name: self.music.borrow().clone() }).filter(|music| music.name != self.rules.music),
            contacts: self.contacts.borrow().to_vec(),
            velocities: self.velocities.borrow().clone().into_iter().collect(),
            behaviours: started.iter().map(|instance| self.save_instance(instance, &mut writer)).collect(),
        };
        serde_json::to_value(saved).expect("it has no map")
    }

    /// A field that cannot be saved is reported and left out, so that the rest is not lost with it.
    fn save_instance(&self, instance: &Instance, writer: &mut Writer) -> SavedInstance {
        let mut state = Vec::new();
        let _ = instance.state.for_each(|key: LuaValue, value: LuaValue| {
            let name = key.as_string().map(|name| name.to_string_lossy()).unwrap_or_default();
            match writer.store(&key, 1).and_then(|key| Ok((key, writer.store(&value, 1)?))) {
                Ok(_) if name == "entity" => {}
                Ok(entry) => state.push(entry),
                Err(error) => {
                    let cause = if let Error::RuntimeError(cause) = error { cause } else { error.to_string() };
                    let field = quoted(&format!("self.{name}"));
                    self.report(&instance.script.file, &Error::runtime(format!("{field} is not saved: {cause}")));
                }
            }
            Ok(())
        });
        SavedInstance { key: instance.key.clone(), state: in_order(state), timers: instance.timers.borrow().clone() }
    }

    /// What the world was restored with, if anything.
    pub fn take_saved(&self) -> Option<Saved> {
        let state = self.world.borrow_mut().script_state.take()?;
        serde_json::from_value(state).inspect_err(|error| self.report_damage(error)).ok()
    }

    fn report_damage(&self, cause: impl std::fmt::Display) {
        self.report(
            &self.path.display().to_string(),
            &Error::runtime(format!("the saved scripts are damaged: {cause}")),
        );
    }

    /// The state of a behaviour that its entity no longer has is dropped.
    pub fn restore(&self, mut saved: Saved) {
        self.random.set(saved.random);
        self.camera.set(saved.camera);
        if let Some(Music { name }) = saved.music {
            self.music.replace(name.clone());
            self.requests.borrow_mut().push(Request::Music(name));
        }
        saved.contacts.sort_unstable();
        self.contacts.replace(saved.contacts.into());
        self.velocities.replace(saved.velocities.into_iter().filter(|&(id, _)| self.exists(id)).collect());
        for SavedInstance { key, state, timers } in saved.behaviours {
            let Some(instance) = self.instance(&key) else { continue };
            match fill(instance.state.clone(), state) {
                Ok(_) => instance.has_started.set(true),
                Err(error) => self.report_damage(error),
            }
            instance.timers.replace(timers);
        }
    }
}

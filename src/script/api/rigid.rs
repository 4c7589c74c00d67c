//! Rigid bodies and joints.

use glam::Vec3;
use mlua::{Error, Lua, Result, Table, Value as LuaValue};

use super::binding::{Api, Owner};
use crate::level::keys::{Field, ValueNode, read_body, read_joint};
use crate::level::schema::Type;
use crate::level::schema::rigid::{JOINT, RIGID_BODY, SPEED};
use crate::level::{JointKind, Motor, RigidBody, Value};
use crate::script::convert::{Point, from_lua};
use crate::script::runtime::Runtime;
use crate::world::{EntityId, World};

/// As a level would have it: Luau does not tell whole numbers from others.
fn keys_from(lua: &Lua, keys: LuaValue) -> Result<Value> {
    fn with_integers(value: Value) -> Value {
        match value {
            Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e9 => Value::Integer(number as i64),
            Value::List(items) => Value::List(items.into_iter().map(with_integers).collect()),
            Value::Table(table) => Value::Table(table.into_iter().map(|(key, it)| (key, with_integers(it))).collect()),
            other => other,
        }
    }
    from_lua(lua, keys).map(with_integers)
}

impl Runtime {
    /// Changes a speed of an entity's body. Says whether it has one.
    pub(super) fn set_speed(&self, id: EntityId, speed: Vec3, of: fn(&mut RigidBody) -> &mut Vec3) -> Result<bool> {
        let speed = speed.clamp_length_max(SPEED.max as f32 / 2.0);
        self.change(id, |world| world.rigid_body_mut(id).map(|body| *of(body) = speed).is_some())
    }

    fn add_joint(&self, keys: Table) -> Result<EntityId> {
        let (body, to): (EntityId, Option<EntityId>) = (keys.get("body")?, keys.get("to")?);
        let (keys, ty) = (keys_from(&self.lua, LuaValue::Table(keys))?, Type::from(JOINT.clone()));
        let table = Field { node: ValueNode::Value(&keys), key: "joint", ty: &ty }.table().map_err(Error::runtime)?;
        if table.has("repeat") {
            return Err(Error::runtime("only a level's joints have `repeat`"));
        }
        let other = to.and_then(|to| self.world().position_of(to));
        let (joint, name) =
            (read_joint(table, Vec3::Y, other).map_err(Error::runtime)?, table.get("name").map_err(Error::runtime)?);
        let mut world = self.world.borrow_mut();
        let id = world.add_joint(joint, body, to).map_err(Error::runtime)?;
        world.set_name(id, name);
        Ok(id)
    }
}

pub(super) fn declare(api: &mut Api) {
    api.owner = Owner::Entity;
    declare_bodies(api);
    let help = "That of a hinge's or a slider's motor. With `nil`, the joint moves freely";
    api.field(["motor_speed", "number?", help], |runtime, id| {
        runtime.read(id, |world, _| Some(world.joint(id)?.joint.motor?.speed))
    })
    .set_by(|runtime, (id, speed)| runtime.change(id, |world| set_motor_speed(world, id, speed))?);

    api.owner = Owner::Library("game");
    let help = "Adds [a joint](physics.md#joints), whose `body` and `to` are entities. Remove it to let go";
    api.function(["add_joint", "(keys: { [string]: any }) -> Entity", help], |runtime, keys| runtime.add_joint(keys));
}

fn declare_bodies(api: &mut Api) {
    let help = "Makes it [a rigid body](physics.md), or changes the keys of the one that it is. `false` ends that";
    api.function(["set_body", "(keys: { [string]: any } | boolean) -> ()", help], |runtime, (id, keys)| {
        let keys = keys_from(&runtime.lua, keys)?;
        let earlier = runtime.read(id, |world, _| world.rigid_body(id).copied())?;
        let field = Field { node: ValueNode::Value(&keys), key: "body", ty: &RIGID_BODY };
        let body = read_body(field, earlier).map_err(Error::runtime)?;
        runtime.change(id, |world| world.set_rigid_body(id, body))?.map_err(Error::runtime)
    });
    api.field(["mass", "number?", "In kilograms, if it is a rigid body that can be pushed"], |runtime, id| {
        runtime.read(id, |world, _| world.mass_of(id))
    });
    let help = "A rigid body's axis of turning, times the degrees that it turns in a second";
    api.field(["angular_velocity", "vector", help], |runtime, id| {
        let radians = runtime.read(id, |world, _| world.rigid_body(id).map(|body| body.angular_velocity))?;
        Ok(Point(radians.unwrap_or_default().map(f32::to_degrees)))
    })
    .set_by(|runtime, (id, Point(degrees))| {
        let is_body = runtime.set_speed(id, degrees.map(f32::to_radians), |body| &mut body.angular_velocity)?;
        is_body.then_some(()).ok_or_else(|| Error::runtime("only a rigid body has an `angular_velocity`"))
    });
    let help = "Strikes a rigid body, by default at its centre of mass. Its velocity changes by `impulse` over its `mass`. With no `mass`, nothing happens";
    let ty = "(impulse: vector, at: vector?) -> ()";
    api.function(["apply_impulse", ty, help], |runtime, (id, Point(impulse), at): (_, _, Option<Point>)| {
        runtime.change(id, |world| {
            if let Some(at) = at.map(|Point(at)| at).or_else(|| world.center_of_mass(id)) {
                world.apply_impulse(id, impulse, at);
            }
        })
    });
}

fn set_motor_speed(world: &mut World, id: EntityId, speed: Option<f32>) -> Result<()> {
    if let Some(speed) = speed.filter(|&speed| !SPEED.contains(speed)) {
        return Err(Error::runtime(format!("a motor's speed should be {SPEED}, not {speed}")));
    }
    let joint = world.joint_mut(id).map(|attached| &mut attached.joint);
    let joint = joint.filter(|joint| matches!(joint.kind, JointKind::Hinge | JointKind::Slider));
    let joint = joint.ok_or_else(|| Error::runtime("only a hinge or a slider has a motor"))?;
    joint.motor = speed.map(|speed| Motor { speed, force: joint.motor.and_then(|motor| motor.force) });
    Ok(())
}

//! The fields and methods of an entity, and those that only a behaviour's `self` has.

use std::rc::Rc;

use glam::Vec3;
use mlua::{Error, FromLua, Function, IntoLua, Lua, MultiValue, Result, Table, Value as LuaValue};

use super::binding::{Api, Owner};
use crate::level::keys::quoted;
use crate::scene::Bounds;
use crate::script::convert::{Amount, Point, Text, entity_of};
use crate::script::instance::{Instance, Timer};
use crate::script::runtime::Runtime;
use crate::world::{Entity, EntityId, Hit, Progress, Request, Target, Visibility, World};

const MOST_TIMERS: usize = 64;
const MOST_CHOICES: usize = 64;
const MOST_OPEN_DIALOGUES: usize = 64;

/// An entity, or a point.
impl FromLua for Target {
    fn from_lua(value: LuaValue, lua: &Lua) -> Result<Self> {
        entity_of(&value)
            .map_or_else(|| Point::from_lua(value, lua).map(|Point(at)| Self::Point(at)), |id| Ok(id.into()))
    }
}

impl IntoLua for Hit {
    fn into_lua(self, lua: &Lua) -> Result<LuaValue> {
        let table = lua.create_table_from([("point", Point(self.point)), ("normal", Point(self.normal))])?;
        table.raw_set("distance", self.distance)?;
        table.raw_set("entity", self.entity)?;
        Ok(LuaValue::Table(table))
    }
}

fn gone() -> Error {
    Error::runtime("this entity has been removed; `exists` tells")
}

impl Runtime {
    pub(super) fn read<T>(&self, id: EntityId, read: impl FnOnce(&World, &Entity) -> T) -> Result<T> {
        let world = self.world();
        Ok(read(&world, world.get(id).ok_or_else(gone)?))
    }

    pub(super) fn change<T>(&self, id: EntityId, change: impl FnOnce(&mut World) -> T) -> Result<T> {
        let mut world = self.world.borrow_mut();
        world.get(id).ok_or_else(gone)?;
        Ok(change(&mut world))
    }

    fn edit(&self, id: EntityId, edit: impl FnOnce(&mut Entity)) -> Result<()> {
        self.world.borrow_mut().get_mut(id).map(edit).ok_or_else(gone)
    }

    fn position(&self, target: Target) -> Result<Vec3> {
        match target {
            Target::Entity(id) => self.world().position_of(id).ok_or_else(gone),
            Target::Point(at) => Ok(at),
        }
    }

    /// One with no body is a point.
    fn body(&self, id: EntityId) -> Result<Bounds> {
        let point = || self.position(id.into()).map(|at| Bounds { min: at, max: at });
        self.world().body(id).map_or_else(point, Ok)
    }

    /// The instance whose `self` this is.
    fn owner_of(&self, state: &LuaValue) -> Result<Rc<Instance>> {
        let instances = entity_of(state).map(|id| self.instances_of(id)).unwrap_or_default();
        let found = instances.iter().find(|instance| instance.state.to_pointer() == state.to_pointer());
        found.cloned().ok_or_else(|| Error::runtime("only a behaviour's `self` has this method"))
    }
}

pub(super) fn declare(api: &mut Api) {
    api.owner = Owner::Entity;
    declare_fields(api);
    declare_motion(api);
    declare_ragdoll(api);
    declare_senses(api);
    declare_dealings(api);
    super::cloth::declare_for_entities(api);
    api.owner = Owner::Behaviour;
    declare_behaviour(api);
}

fn declare_fields(api: &mut Api) {
    let at = ["at", "vector", "The middle of its base. Setting it moves it through anything, with what stands on it"];
    api.field(at, |runtime, id: EntityId| runtime.position(id.into()).map(Point)).set_by(|runtime, (id, Point(at))| {
        let mut world = runtime.world.borrow_mut();
        world.set_position(id, at).ok_or_else(gone)
    });
    api.field(["center", "vector", "The middle of its body"], |runtime, id| Ok(Point(runtime.body(id)?.center())));
    api.field(["size", "vector", "That of its body"], |runtime, id| Ok(Point(runtime.body(id)?.size())));
    api.field(["facing", "vector", "The way that it faces"], |runtime, id| {
        runtime.read(id, |world, _| Point(world.facing(id)))
    })
    .set_by(|runtime, (id, Point(way))| runtime.change(id, |world| world.face(id, way)));
    api.field(["aim", "vector", "Where a player in first person looks, and else its `facing`"], |runtime, id| {
        runtime.read(id, |world, _| Point(world.aim(id)))
    });

    let help = "That of a player, a rigid body or a ragdoll; set it to throw them. For anything else it is only kept, for behaviours to share";
    api.field(["velocity", "vector", help], |runtime, id| {
        let own = runtime.read(id, |world, _| {
            world.velocity(id).or(world.ragdoll_velocity(id)).or(world.rigid_body(id).map(|it| it.velocity))
        })?;
        Ok(Point(own.or(runtime.velocities.borrow().get(&id).copied()).unwrap_or_default()))
    })
    .set_by(|runtime, (id, Point(velocity))| {
        if let Some(own) = runtime.read(id, |world, _| world.ragdoll_velocity(id))? {
            return runtime.change(id, |world| world.throw_ragdoll(id, velocity - own));
        }
        if runtime.set_speed(id, velocity, |body| &mut body.velocity)? {
            return Ok(());
        }
        runtime.change(id, |world| match world.player_of(id) {
            Some(_) => world.set_velocity(id, velocity),
            None => _ = runtime.velocities.borrow_mut().insert(id, velocity),
        })
    });
    api.field(
        ["submerged", "number", "The share of it that is in [a liquid](liquids.md), from 0 to 1"],
        |runtime, id| runtime.read(id, |world, _| world.submerged(world.player_of(id).unwrap_or(id))),
    );
    api.field(["carried", "Entity?", "The rigid body that a player is carrying"], |runtime, id| {
        runtime.read(id, |world, _| world.carried_by(world.player_of(id)?))
    });
    api.field(["is_on_ground", "boolean", "Whether it stood on something after its last `move`"], |runtime, id| {
        runtime.read(id, |world, _| world.is_on_ground(id))
    });

    api.field(
        ["visible", "boolean", "One that is hidden gives no light, touches nothing and cannot be used"],
        |runtime, id| runtime.read(id, |_, entity| entity.visibility == Visibility::Visible),
    )
    .set_by(|runtime, (id, is_visible): (_, bool)| {
        runtime.edit(id, |entity| entity.visibility = if is_visible { Visibility::Visible } else { Visibility::Hidden })
    });
    api.field(["solid", "boolean", "Whether it blocks things"], |runtime, id| {
        runtime.read(id, |_, entity| entity.is_solid)
    })
    .set_by(|runtime, (id, is_solid)| runtime.edit(id, |entity| entity.is_solid = is_solid));

    api.field(["kind", "string", "Its class"], |runtime, id| runtime.read(id, |_, entity| entity.class.clone()));
    api.field(["name", "string?", "As the level gives it"], |runtime, id| {
        runtime.read(id, |world, _| world.name(id).map(str::to_owned))
    });
    api.field(["is_player", "boolean", "Whether it is one"], |runtime, id| Ok(runtime.world().player_of(id).is_some()));
    api.field(
        ["exists", "boolean", "False once it has been removed. To use it in a later step is then an error"],
        |runtime, id| Ok(runtime.exists(id)),
    );
}

fn declare_motion(api: &mut Api) {
    let help =
        "Moves as far as it can, sliding along solids. Says whether it is then on the ground, and what was in the way";
    api.function(["move", "(by: vector) -> (boolean, Hit?)", help], |runtime, (id, Point(by))| {
        runtime.change(id, |world| world.move_by(id, by)).map(|moved| (moved.is_on_ground, moved.hit))
    });
    let ty = r#"(goal: Entity | vector, distance: number) -> "moving" | "arrived" | "blocked""#;
    let help = "Goes up to `distance` along [a way](paths.md) round walls and shut doors";
    api.function(["walk_to", ty, help], |runtime, (id, goal, Amount(distance))| {
        let goal = runtime.position(goal)?;
        Ok(match runtime.change(id, |world| runtime.navigator.borrow().walk_to(world, id, goal, distance))? {
            Progress::Moving => "moving",
            Progress::Arrived => "arrived",
            Progress::NoWay => "blocked",
        })
    });
    let help = "Jumps there, and leaves behind what stands on it. It then faces `toward`, and a player looks that way";
    api.function(
        ["teleport", "(to: vector, toward: vector?) -> ()", help],
        |runtime, (id, Point(to), toward): (_, _, Option<Point>)| {
            runtime.change(id, |world| {
                world.place(id, to);
                toward.into_iter().for_each(|Point(toward)| world.look_along(id, toward));
            })
        },
    );
    let help = "Whether moving so would press a player against something";
    api.function(["would_crush", "(by: vector) -> boolean", help], |runtime, (id, Point(by))| {
        runtime.read(id, |world, _| world.would_crush(id, by))
    });

    let help = "Plays a pose of its figure or an animation of its model, if it has that one. With none, it is posed by what it does";
    let ty = "(pose: string?, seconds: number?) -> boolean";
    api.function(["play", ty, help], |runtime, (id, pose, seconds): (_, Option<Text>, Option<Amount>)| {
        runtime.change(id, |world| world.play(id, pose.as_deref(), seconds.map(|seconds| seconds.0)))
    });
    let help = "Gives its pixel art a colour effect, if `[states]` has that one; or none";
    api.function(["set_state", "(state: string?) -> boolean", help], |runtime, (id, state): (_, Option<Text>)| {
        runtime.change(id, |world| world.set_state(id, state.as_deref()))
    });
}

fn declare_ragdoll(api: &mut Api) {
    let help = "Whether its model is [a ragdoll](ragdolls.md). To make one of a model that has no skin is an error";
    api.field(["is_ragdoll", "boolean", help], |runtime, id| runtime.read(id, |world, _| !world.bones(id).is_empty()))
        .set_by(|runtime, (id, is_ragdoll)| {
            runtime.change(id, |world| world.set_ragdoll(id, is_ragdoll))?.map_err(Error::runtime)
        });
    api.field(["bones", "{ Entity }", "A ragdoll's rigid bodies, from its root outward"], |runtime, id| {
        runtime.read(id, |world, _| world.bones(id).to_vec())
    });
    let help = "Adds a ragdoll that looks and moves as it does, and has no behaviours";
    api.function(["spawn_ragdoll", "() -> Entity", help], |runtime, id| {
        runtime.change(id, |world| world.spawn_ragdoll(id))?.map_err(Error::runtime)
    });
}

fn declare_senses(api: &mut Api) {
    let ty = "(other: Entity | vector, range: number?, fov: number?) -> boolean";
    let help = "Whether no wall or shut door hides it. By default it sees all round, however far";
    api.function(
        ["sees", ty, help],
        |runtime, (id, other, range, fov): (_, Target, Option<Amount>, Option<Amount>)| {
            runtime.read(id, |world, _| {
                world.sees(id, other, range.map_or(f32::MAX, |it| it.0), fov.map_or(360.0, |it| it.0))
            })
        },
    );
    let ty = "(other: Entity | vector, range: number?) -> boolean";
    let help = "Whether it is within range, which is 10 metres by default and which each wall between them halves";
    api.function(["hears", ty, help], |runtime, (id, other, range): (_, Target, Option<Amount>)| {
        runtime.read(id, |world, _| world.hears(id, other, range.map_or(10.0 * world.unit(), |it| it.0)))
    });
    api.function(
        ["distance_to", "(other: Entity | vector) -> number", "From its `at`"],
        |runtime, (id, other): (EntityId, _)| Ok(runtime.position(id.into())?.distance(runtime.position(other)?)),
    );
    let help = "What its body touches. It is worked out once in a step";
    api.function(["touching", "() -> { Entity }", help], |runtime, id: EntityId| {
        if !runtime.instances_of(id).iter().any(|instance| instance.script.feels_touch) {
            return Ok(runtime.bodies().touching(id).into_iter().filter(|&other| runtime.exists(other)).collect());
        }
        let contacts = runtime.contacts.borrow();
        let own = contacts[contacts.partition_point(|pair| pair.0 < id)..].iter().take_while(|pair| pair.0 == id);
        Ok(own.map(|pair| pair.1).filter(|&other| runtime.exists(other)).collect::<Vec<_>>())
    });
}

fn declare_dealings(api: &mut Api) {
    let help = "Calls the function of that name in each of its behaviours, at once. Says whether any took it";
    let ty = "(message: string, ...any) -> boolean";
    api.function(["send", ty, help], |runtime, (id, message, arguments): (_, Text, MultiValue)| {
        runtime.check_depth()?;
        let instances = runtime.instances_of(id);
        Ok(instances.iter().filter(|instance| runtime.deliver(instance, &message, &arguments)).count() > 0)
    });
    let help = "The `self` of one of its behaviours, with that one's keys and state";
    api.function(["get", "(behaviour: string) -> Behaviour?", help], |runtime, (id, name): (_, Text)| {
        Ok(runtime.instances_of(id).iter().find(|it| it.key.behaviour == *name).map(|it| it.state.clone()))
    });
    let help = "Runs a list of [actions](kinds.md#actions) at the end of this step, with this entity as their `self`";
    let ty = "(actions: { any }?, other: Entity?) -> ()";
    api.function(["run", ty, help], |runtime, (id, actions, other): (EntityId, Option<Table>, _)| {
        runtime.check_depth()?;
        runtime.position(id.into())?;
        if let Some(actions) = actions {
            runtime.enqueue(actions, id, other);
        }
        Ok(())
    });
    api.function(
        ["remove", "() -> ()", "Takes it out of the world when this step is over. It gets no more hooks"],
        |runtime, id| {
            if runtime.world().player_of(id).is_some() || runtime.game.get() == Some(&id) {
                return Err(Error::runtime("neither a player nor the game can be removed"));
            }
            runtime.removed.borrow_mut().insert(id);
            Ok(())
        },
    );
}

fn declare_behaviour(api: &mut Api) {
    let help = "Sends itself a message later, in place of any such timer. With 0, that is as soon as timers are next looked at";
    api.function(
        ["after", "(seconds: number, message: string) -> ()", help],
        |runtime, (state, Amount(seconds), Text(message))| {
            let instance = runtime.owner_of(&state)?;
            if ![&*message, "receive"].iter().any(|name| instance.script.functions.raw_get::<Function>(*name).is_ok()) {
                return Err(Error::runtime(format!("this script has no function {}", quoted(&message))));
            }
            let mut timers = instance.timers.borrow_mut();
            timers.retain(|timer| timer.message != message);
            if timers.len() >= MOST_TIMERS || message.len() > 100 {
                return Err(Error::runtime(format!(
                    "a behaviour may have {MOST_TIMERS} timers, with names of up to 100 bytes"
                )));
            }
            timers.push(Timer { message, due: runtime.world().time() + f64::from(seconds) });
            Ok(())
        },
    );
    api.function(["cancel", "(message: string) -> ()", "Stops a timer"], |runtime, (state, Text(message))| {
        runtime.owner_of(&state).map(|instance| instance.timers.borrow_mut().retain(|timer| timer.message != message))
    });

    let ty = "(text: string, choices: { string }?, speaker: string?) -> ()";
    let help =
        "Shows a dialogue, under which a game for one waits. Its `answer` hook then gets the number of the choice";
    api.function(
        ["ask", ty, help],
        |runtime, (state, Text(text), choices, speaker): (_, _, Option<Table>, Option<Text>)| {
            let (instance, choices) = (runtime.owner_of(&state)?, choices.iter().flat_map(Table::sequence_values));
            let choices =
                choices.take(MOST_CHOICES + 1).map(|choice| choice.map(|Text(it)| it)).collect::<Result<Vec<_>>>()?;
            if choices.len() > MOST_CHOICES || runtime.asking.borrow().len() >= MOST_OPEN_DIALOGUES {
                return Err(Error::runtime(format!(
                    "{MOST_OPEN_DIALOGUES} dialogues may wait, each with {MOST_CHOICES} choices"
                )));
            }
            let (dialogue, asked) =
                (Request::Dialogue { speaker: speaker.map(|it| it.0), text, choices }, runtime.seated_player());
            runtime.request(runtime.addressed(dialogue, asked))?;
            runtime.asking.borrow_mut().push_back((instance.key.clone(), asked));
            Ok(())
        },
    );
}

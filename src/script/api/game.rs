//! The tables `game`, `input` and `camera`.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use mlua::{Error, IntoLua, Result, Table, Value as LuaValue, Variadic};

use super::binding::{Api, Owner, wrap};
use crate::input::Input;
use crate::level::geometry::Curve;
use crate::level::keys::{quoted, suggestion};
use crate::level::rigid::MOST_BODIES;
use crate::scene::{Bounds, Liquid};
use crate::script::camera::ScriptedCamera;
use crate::script::convert::{Amount, LONGEST_TEXT, Point, Text, entity_of, from_lua, weight_of};
use crate::script::random::Random;
use crate::script::runtime::Runtime;
use crate::script::snippets::{display, is_true};
use crate::world::{EntityId, Request, WorldEvent};

const MOST_ENTITIES: usize = 200_000;

fn unknown<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a String>) -> Error {
    Error::runtime(format!(
        "unknown {noun} {}; {}",
        quoted(name),
        suggestion(name, known.into_iter().map(String::as_str))
    ))
}

impl Runtime {
    fn spawn(&self, kind: &str, at: Vec3) -> Result<EntityId> {
        self.check_depth()?;
        if self.world().entity_count() >= MOST_ENTITIES {
            return Err(Error::runtime(format!("the world is at its limit of {MOST_ENTITIES} entities")));
        }
        if self.world().is_full_of_bodies() && self.rules.kinds.get(kind).is_some_and(|it| it.rigid_body.is_some()) {
            return Err(Error::runtime(format!("the world is at its limit of {MOST_BODIES} rigid bodies")));
        }
        let id = self.world.borrow_mut().spawn_kind(kind, at);
        let id = id.ok_or_else(|| unknown("kind", kind, self.rules.kinds.keys().filter(|known| *known != kind)))?;
        self.attach(id)?;
        self.init(id);
        Ok(id)
    }

    /// Refuses a word that is no kind, and the class of none of the level's entities.
    fn check_kind(&self, kind: Option<&str>) -> Result<()> {
        let is_class = |kind| self.world().level().entities.iter().any(|entity| entity.class == kind);
        match kind.filter(|&kind| !self.rules.kinds.contains_key(kind) && !is_class(kind)) {
            Some(kind) => Err(unknown("kind", kind, self.rules.kinds.keys())),
            None => Ok(()),
        }
    }

    fn is_of(&self, id: EntityId, kind: Option<&str>) -> bool {
        self.exists(id) && kind.is_none_or(|kind| self.world().get(id).is_some_and(|entity| entity.class == kind))
    }

    fn curve(&self, name: &str) -> Result<Arc<Curve>> {
        let world = self.world();
        world.level().curves.get(name).cloned().ok_or_else(|| unknown("curve", name, world.level().curves.keys()))
    }

    fn sound(&self, name: Text) -> Result<String> {
        if self.rules.sounds.contains_key(&*name) {
            Ok(name.0)
        } else {
            Err(unknown("sound", &name, self.rules.sounds.keys()))
        }
    }

    fn with_action<T: Default>(&self, action: &str, read: impl FnOnce(&Input, &str) -> T) -> Result<T> {
        let unknown =
            || Error::runtime(format!("there is no control {}: name its keys in `[controls]`", quoted(action)));
        let read = |input: &Input| input.has_action(action).then(|| read(input, action)).ok_or_else(unknown);
        self.with_input(read).unwrap_or_else(|| Ok(T::default()))
    }
}

pub(super) fn declare(api: &mut Api) {
    api.owner = Owner::Library("game");
    declare_level(api);
    declare_queries(api);
    super::players::declare(api);
    declare_outputs(api);
    declare_expressions(api);
    super::cloth::declare_for_game(api);
    api.owner = Owner::Library("input");
    declare_input(api);
    api.owner = Owner::Library("camera");
    declare_camera(api);
}

fn declare_level(api: &mut Api) {
    api.constant(["is_flat", "boolean", "Whether the level is on the canvas"], |lua, world| {
        world.is_flat().into_lua(lua)
    });
    api.constant(["has_gravity", "boolean", "False in a flat game that is seen from above"], |lua, world| {
        world.has_gravity().into_lua(lua)
    });
    api.constant(["up", "vector", "+Y; on the canvas, -Y"], |lua, world| Point(world.up()).into_lua(lua));
    let help = "What stands for a metre: the player's height over 1.6, or on the canvas a map's cell";
    api.constant(["unit", "number", help], |lua, world| world.unit().into_lua(lua));
    api.function(["time", "() -> number", "The seconds for which the level has been played"], |runtime, ()| {
        Ok(runtime.world().time())
    });
    let help = "The point that is `distance` along the way, or the goal itself if that is nearer";
    api.function(
        ["move_toward", "(from: vector, goal: vector, distance: number) -> vector", help],
        |_, (Point(from), Point(goal), Amount(distance))| Ok(Point(from.move_towards(goal, distance))),
    );
    let help = "The point that is `distance` along a [curve](building.md#curves), and its direction there";
    api.function(
        ["curve_at", "(curve: string, distance: number) -> (vector, vector)", help],
        |runtime, (Text(name), Amount(distance))| {
            let (station, up) = (runtime.curve(&name)?.at(distance.into()), runtime.world().level().up());
            Ok((Point(up.to_world(station.point.as_vec3())), Point(up.to_world(station.tangent.as_vec3()))))
        },
    );
    api.function(
        ["curve_length", "(curve: string) -> (number, boolean)", "Its length, and whether it is closed"],
        |runtime, Text(name)| runtime.curve(&name).map(|curve| (curve.length(), curve.is_closed)),
    );
}

fn declare_queries(api: &mut Api) {
    api.function(
        ["spawn", "(kind: string, at: vector) -> Entity", "Adds an entity, and runs its `init` hooks"],
        |runtime, (Text(kind), Point(at))| runtime.spawn(&kind, at),
    );
    api.function(["find", "(name: string) -> Entity?", "The entity of this name"], |runtime, Text(name)| {
        Ok(runtime.world().find(&name).filter(|&id| runtime.exists(id)))
    });
    api.function(["all", "(kind: string) -> { Entity }", "Every entity of a kind"], |runtime, Text(kind)| {
        runtime.check_kind(Some(&kind))?;
        let (world, removed) = (runtime.world(), runtime.removed.borrow());
        let found = world.entities().filter(|(id, entity)| entity.class == kind && !removed.contains(id));
        Ok(found.map(|(id, _)| id).collect::<Vec<_>>())
    });
    api.function(["players", "() -> { Entity }", "In the order in which they joined. The global `player` is the first, or [the one who acts](multiplayer.md#who-acts)"], |runtime, ()| {
        Ok(runtime.figures())
    });

    let help = "The first solid on the way, but for those given";
    api.function(
        ["ray", "(from: vector, by: vector, ...Entity?) -> Hit?", help],
        |runtime, (Point(from), Point(by), ignored): (_, _, Variadic<Option<EntityId>>)| {
            Ok(runtime.world().cast(from, by, &Vec::from_iter(ignored.into_iter().flatten())))
        },
    );
    let ty = "(center: vector, size: vector, kind: string?) -> { Entity }";
    api.function(
        ["overlap", ty, "The entities whose bodies reach into a box"],
        |runtime, (Point(center), Point(size), kind): (_, _, Option<Text>)| {
            runtime.check_kind(kind.as_deref())?;
            let (bodies, half) = (runtime.bodies(), size.abs() / 2.0);
            let found = bodies.within(Bounds { min: center - half, max: center + half }).map(|(_, id)| id);
            Ok(found.filter(|&id| runtime.is_of(id, kind.as_deref())).collect::<Vec<_>>())
        },
    );
    let ty = "(at: vector, radius: number, kind: string?) -> { Entity }";
    api.function(
        ["near", ty, "Those that reach into a ball, the nearest first"],
        |runtime, (Point(at), Amount(radius), kind): (_, _, Option<Text>)| {
            runtime.check_kind(kind.as_deref())?;
            let bodies = runtime.bodies();
            let found = bodies.within(Bounds { min: at - radius, max: at + radius });
            let found = found.map(|(body, id)| (at.distance(at.max(body.min).min(body.max)), id));
            let mut found: Vec<_> =
                found.filter(|&(distance, id)| distance <= radius && runtime.is_of(id, kind.as_deref())).collect();
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            Ok(found.into_iter().map(|(_, id)| id).collect::<Vec<_>>())
        },
    );
    let ty = "(at: vector) -> { density: number, drag: number, current: vector }?";
    api.function(["liquid_at", ty, "The [liquid](liquids.md) at a point"], |runtime, Point(at)| {
        let table = |liquid: Liquid| {
            let table = runtime.lua.create_table_from([("density", liquid.density), ("drag", liquid.drag)])?;
            table.raw_set("current", Point(liquid.current)).map(|()| table)
        };
        runtime.world().liquid_at(at).map(table).transpose()
    });
    let help = "Whether a box is in a solid";
    api.function(
        ["is_blocked", "(center: vector, size: vector) -> boolean", help],
        |runtime, (Point(center), Point(size))| {
            Ok(runtime
                .world()
                .is_blocked(Bounds { min: center - size.abs() / 2.0, max: center + size.abs() / 2.0 }, &[]))
        },
    );
}

fn declare_outputs(api: &mut Api) {
    let help = "Sends a message to every behaviour, in the next step";
    api.function(["send", "(message: string, value: any?) -> ()", help], |runtime, (Text(name), value)| {
        let value = from_lua(&runtime.lua, value)?;
        let weight = weight_of(&value);
        runtime.send(WorldEvent::Message { name, entity: None, value }, weight)
    });
    let say = ["say", "(text: string?, to: Entity?) -> ()", "Shows a line, to one player or else to all"];
    api.function(say, |runtime, (text, to): (Option<Text>, LuaValue)| {
        let to = entity_of(&to).map(|figure| runtime.world().player_of(figure));
        let text = text.filter(|text| !text.is_empty() && to != Some(None));
        text.map_or(Ok(()), |Text(text)| runtime.send(WorldEvent::Say { player: to.flatten(), text }, 1))
    });
    let ty = "(name: string?, at: vector?, volume: number?, pitch: number?) -> ()";
    let help = "Plays one of `[sounds]`, at a place or everywhere. A `pitch` of 2 is an octave higher";
    type Arguments = (Option<Text>, Option<Point>, Option<Amount>, Option<Amount>);
    api.function(["sound", ty, help], |runtime, (name, at, volume, pitch): Arguments| {
        let [volume, pitch] = [volume, pitch].map(|factor| factor.map_or(1.0, |it| it.0));
        let play =
            |name| runtime.request(Request::Sound { name: runtime.sound(name)?, at: at.map(|at| at.0), volume, pitch });
        name.map_or(Ok(()), play)
    });
    api.function(
        ["music", "(name: string?) -> ()", "Plays a sound in a loop, in place of the last; or none"],
        |runtime, name: Option<Text>| {
            let name = name.map(|name| runtime.sound(name)).transpose()?;
            runtime.music.replace(name.clone());
            runtime.request(Request::Music(name))
        },
    );
    let help = "Shows a [screen](interface.md), such as `won` or `lost`, to one player or else to all";
    api.function(["screen", "(name: string, to: Entity?) -> ()", help], |runtime, (Text(name), to): (_, LuaValue)| {
        match entity_of(&to) {
            Some(other) if runtime.world().player_of(other).is_none() => Ok(()),
            to => runtime.request(runtime.addressed(Request::Screen(name), to)),
        }
    });
    api.function(
        ["checkpoint", "() -> ()", "Keeps the game as it is after this step, to try again from"],
        |runtime, ()| runtime.request(Request::Checkpoint),
    );
    api.function(
        ["restart", "() -> ()", "Goes back to the last checkpoint, or else to the level's start"],
        |runtime, ()| runtime.request(Request::Restart),
    );
    let help = "Goes to a level, whose path counts from this one's folder. With none, the game is won";
    api.function(["exit", "(level: string?) -> ()", help], |runtime, level: Option<Text>| {
        let level = level.map(|level| runtime.path.parent().unwrap_or(Path::new("")).join(level.0));
        runtime.send(WorldEvent::Exit { player: None, level }, 1)
    });
}

fn declare_expressions(api: &mut Api) {
    type Arguments = (LuaValue, Option<EntityId>, Option<EntityId>);
    fn evaluate(runtime: &Runtime, (expression, entity, other): Arguments) -> Result<LuaValue> {
        if !expression.is_string() {
            return Ok(expression);
        }
        Ok(runtime.evaluate(&runtime.lua.unpack::<Text>(expression)?, (entity, other)))
    }
    let ty = "(expression: any, self: Entity?, other: Entity?) -> any";
    api.function(["evaluate", ty, "The value of a key that is an expression"], evaluate);
    let ty = "(condition: any, self: Entity?, other: Entity?) -> boolean";
    let help = "Whether such a key is true, or is left out. 0 and empty text are false";
    api.function(["holds", ty, help], |runtime, arguments: Arguments| {
        Ok(arguments.0.is_nil() || is_true(&evaluate(runtime, arguments)?))
    });
    let ty = "(template: string?, self: Entity?, other: Entity?) -> string?";
    api.function(
        ["format", ty, "A key that is a template, filled in"],
        |runtime, (template, entity, other): (Option<Text>, _, _)| {
            Ok(template.map(|template| runtime.format(&template, (entity, other))))
        },
    );
}

fn declare_input(api: &mut Api) {
    let help = "Whether a key of one of the [controls](interface.md) went down in this step";
    api.function(["pressed", "(control: string) -> boolean", help], |runtime, Text(control)| {
        runtime.with_action(&control, Input::was_pressed)
    });
    let help = "Whether one is down. Where a terminal reports no releases, a tap counts for a tenth of a second";
    api.function(["held", "(control: string) -> boolean", help], |runtime, Text(control)| {
        runtime.with_action(&control, |input, control| input.axis(control, control) == 1.0)
    });
    let help = "From -1 to 1. A tap goes a short way, and a hold never stops";
    api.function(
        ["axis", "(negative: string, positive: string) -> number", help],
        |runtime, (Text(negative), Text(positive))| {
            runtime.with_action(&negative, |_, _| ())?;
            runtime.with_action(&positive, |input, positive| input.axis(&negative, positive))
        },
    );
}

fn declare_camera(api: &mut Api) {
    let help = "Looks at a point, from `eye` or else from where it is; on the canvas, centres it. With none, it is the player's again";
    api.function(
        ["look", "(at: vector?, eye: vector?) -> ()", help],
        |runtime, (at, eye): (Option<Point>, Option<Point>)| {
            runtime.direct(|camera| ScriptedCamera { look_at: at.map(|at| at.0), eye: eye.map(|eye| eye.0), ..camera });
            Ok(())
        },
    );
    let ty = "(seconds: number, strength: number?) -> ()";
    api.function(
        ["shake", ty, "Shakes the view. The usual strength is 1"],
        |runtime, (Amount(seconds), strength): (_, Option<Amount>)| {
            let shakes_until = runtime.world().time() + f64::from(seconds);
            let shake_strength = strength.map_or(1.0, |strength| strength.0.min(100.0));
            runtime.direct(|camera| ScriptedCamera { shakes_until, shake_strength, ..camera });
            Ok(())
        },
    );
}

/// For `print`: a table with its first entries, and an entity by its kind and its name.
fn describe(runtime: &Runtime, value: &LuaValue, depth: usize) -> String {
    if let Some(id) = entity_of(value) {
        let world = runtime.world();
        let class = world.get(id).map_or("removed", |entity| &entity.class);
        return world
            .name(id)
            .filter(|&name| name != class)
            .map_or(format!("<{class}>"), |name| format!("<{class} {name}>"));
    }
    let Some(table) = value.as_table().filter(|_| depth < 2) else { return display(value) };
    let entry = |(key, item): (LuaValue, LuaValue)| match (key.is_integer(), describe(runtime, &item, depth + 1)) {
        (true, item) => item,
        (false, item) => format!("{} = {item}", describe(runtime, &key, 2)),
    };
    format!("{{{}}}", table.pairs().flatten().take(16).map(entry).collect::<Vec<_>>().join(", "))
}

/// Standard output is the game's screen, and Luau's own random numbers are seeded by the clock.
pub(super) fn replace_builtins(runtime: &Rc<Runtime>) -> Result<()> {
    let print = wrap(|runtime, values: Variadic<LuaValue>| {
        let mut text = values.iter().take(100).map(|value| describe(runtime, value, 0)).collect::<Vec<_>>().join("  ");
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        runtime.send(WorldEvent::Say { player: None, text }, 1)
    });
    let random = wrap(|runtime, bounds: (Option<f64>, Option<f64>)| {
        let mut random = runtime.random.get();
        let share = random.next();
        runtime.random.set(random);
        let (least, most) = match bounds {
            (Some(least), Some(most)) => (least.trunc(), most.trunc()),
            (Some(most), None) => (1.0, most.trunc()),
            (None, _) => return Ok(share),
        };
        if least <= most {
            Ok(least + (share * (most - least + 1.0)).floor())
        } else {
            Err(Error::runtime("the interval is empty"))
        }
    });
    let seed = wrap(|runtime, seed: f64| {
        runtime.random.set(Random(seed.to_bits()));
        Ok(())
    });
    let globals = runtime.lua.globals();
    globals.raw_set("print", print(runtime)?)?;
    let math: Table = globals.raw_get("math")?;
    math.raw_set("random", random(runtime)?)?;
    math.raw_set("randomseed", seed(runtime)?)
}

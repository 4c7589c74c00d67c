//! What the walker makes of a brush map's entities: its start, doors, lifts, buttons and triggers.
//!
//! Nothing here is an error. Maps are made for other games, and what the walker does not know, it leaves alone.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::Vec3;

use super::{Action, PlayerStart, Trigger, TriggerSet, Watch};
use crate::level::{Entity, Level, Named, Value};
use crate::scene::Bounds;

/// Quake's player: the eye is this far above the feet and above the origin, and the body this far round it.
const EYE_HEIGHT: f32 = 46.0;
const EYE_ABOVE_ORIGIN: f32 = 22.0;
const BODY: Bounds = Bounds { min: Vec3::new(-16.0, -16.0, -EYE_HEIGHT), max: Vec3::new(16.0, 16.0, 10.0) };
/// How near the body comes before a door opens, and before a button is pressed.
const DOOR_REACH: Vec3 = Vec3::new(60.0, 60.0, 8.0);
const BUTTON_REACH: Vec3 = Vec3::splat(8.0);
/// The most entities that one trigger sets off, through relays.
const LONGEST_CHAIN: usize = 64;

const STARTS: [&str; 3] = ["info_player_start", "info_player_deathmatch", "info_player_coop"];
const TOUCHED: [&str; 3] = ["trigger_once", "trigger_multiple", "trigger_secret"];
const RELAYS: [&str; 5] = ["trigger_relay", "trigger_counter", "trigger_once", "trigger_multiple", "func_button"];

/// Whether its entities are those of a Quake map.
pub fn is_brush_map(level: &Level) -> bool {
    level.entities.iter().any(|entity| entity.class == "worldspawn")
}

fn text<'a>(entity: &'a Entity, key: &str) -> Option<&'a str> {
    entity.properties.get(key)?.as_text().filter(|text| !text.is_empty())
}

fn numbers<const N: usize>(entity: &Entity, key: &str) -> Option<[f32; N]> {
    let number = |word: &str| word.parse().ok().filter(|number: &f32| number.abs() <= 1e7);
    text(entity, key)?.split_whitespace().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn number(entity: &Entity, key: &str) -> Option<f32> {
    numbers(entity, key).map(|[number]| number)
}

/// An `angle` is a yaw, but for -1, which is up, and -2, which is down.
fn heading(entity: &Entity) -> Vec3 {
    match number(entity, "angle").or(numbers(entity, "angles").map(|[_, yaw, _]| yaw)).unwrap_or(0.0) {
        -1.0 => Vec3::Z,
        -2.0 => Vec3::NEG_Z,
        yaw => Vec3::new(yaw.to_radians().cos(), yaw.to_radians().sin(), 0.0),
    }
}

/// The eye of a player whose origin is at the entity's, and the way that they face.
fn spawn_pose(entity: &Entity) -> Option<(Vec3, Vec3)> {
    // A map that was converted to a level has `at`.
    let origin = entity.properties.get("at").and_then(Value::as_vector).or(numbers(entity, "origin").map(Vec3::from))?;
    Some((origin + Vec3::Z * EYE_ABOVE_ORIGIN, heading(entity).with_z(0.0).normalize_or(Vec3::X)))
}

pub fn start(level: &Level) -> Option<PlayerStart> {
    let of_class = |class| level.entities.iter().filter(|entity| entity.class == class).find_map(spawn_pose);
    let (eye, toward) = STARTS.into_iter().find_map(of_class).filter(|_| is_brush_map(level))?;
    Some(PlayerStart { eye, toward, height: EYE_HEIGHT, speed: 220.0, jump: 45.0, step: Some(18.5), fov: 70.0 })
}

/// An entity's brushes.
#[derive(Clone, Copy)]
struct Mover {
    /// Its index among the trigger set's targets.
    target: usize,
    bounds: Bounds,
    /// Where it is at first and once it is set off, and its speed between them.
    places: [Vec3; 2],
    speed: f32,
}

impl Mover {
    fn slide(&self, place: usize) -> Action {
        Action::Slide { target: self.target, to: self.places[place], speed: self.speed }
    }
}

struct Reader<'a> {
    level: &'a Level,
    /// The indices of the entities that have each `targetname`.
    named: HashMap<&'a str, Vec<usize>>,
    /// By the index of the entity.
    movers: HashMap<usize, Mover>,
    /// The entities that something sets off.
    triggered: HashSet<usize>,
    set: &'a mut TriggerSet,
}

/// The indices of the entities that a button or a trigger sets off.
pub fn set_off_in_brush_map(level: &Level) -> HashSet<usize> {
    let (triggers, targets, shakes, fades) = Default::default();
    add_triggers(level, Path::new(""), &mut TriggerSet { height: EYE_HEIGHT, triggers, targets, shakes, fades })
}

/// Returns the indices of the entities that they set off.
pub fn add_triggers(level: &Level, path: &Path, set: &mut TriggerSet) -> HashSet<usize> {
    let mut reader = Reader { level, named: HashMap::new(), movers: HashMap::new(), triggered: HashSet::new(), set };
    for (index, entity) in level.entities.iter().enumerate() {
        if let Some(name) = text(entity, "targetname") {
            reader.named.entry(name).or_default().push(index);
        }
        reader.add_mover(index);
    }
    for index in 0..level.entities.len() {
        reader.add_trigger(index, path);
    }
    for index in 0..level.entities.len() {
        reader.add_approach(index);
    }
    reader.triggered
}

impl<'a> Reader<'a> {
    fn brushes(&self, entity: &'a Entity) -> Option<(&'a str, &'a Named, Bounds)> {
        let (name, named) = self.level.names.get_key_value(text(entity, "model")?)?;
        let each = named.objects.clone().filter_map(|index| self.level.object(index)?.bounds());
        Some((name, named, each.reduce(Bounds::union)?))
    }

    fn add_mover(&mut self, index: usize) -> Option<()> {
        let entity = &self.level.entities[index];
        let (name, named, bounds) = self.brushes(entity)?;
        let along =
            |lip| heading(entity) * (heading(entity).abs().dot(bounds.size()) - number(entity, "lip").unwrap_or(lip));
        let drop =
            Vec3::NEG_Z * number(entity, "height").filter(|&height| height > 0.0).unwrap_or(bounds.size().z - 8.0);
        let starts_open = number(entity, "spawnflags").unwrap_or(0.0) as u32 & 1 == 1;
        let (offsets, speed) = match entity.class.as_str() {
            "func_door" if starts_open => ([along(8.0), Vec3::ZERO], 100.0),
            "func_door" => ([Vec3::ZERO, along(8.0)], 100.0),
            // It goes aside, where Quake's would go back first.
            "func_door_secret" => ([Vec3::ZERO, along(0.0)], 50.0),
            "func_button" => ([Vec3::ZERO, along(4.0)], 40.0),
            "func_plat" => ([drop, Vec3::ZERO], 150.0),
            _ => return None,
        };
        let (target, places) = (self.set.targets.len(), offsets.map(|offset| named.at + offset));
        self.set.targets.push((name.to_owned(), named.clone()));
        if offsets[0] != Vec3::ZERO {
            let (center, size, actions) = (Vec3::ZERO, Vec3::ONE, vec![Action::Teleport { target, to: places[0] }]);
            self.set.triggers.push(Trigger { center, size, watch: Watch::Point(center), is_once: true, actions });
        }
        let speed = number(entity, "speed").filter(|&speed| speed > 0.0).unwrap_or(speed);
        self.movers.insert(index, Mover { target, bounds, places, speed });
        Some(())
    }

    fn targets_of(&self, entity: &Entity) -> &[usize] {
        text(entity, "target").and_then(|name| self.named.get(name)).map_or(&[], Vec::as_slice)
    }

    /// What comes of setting off an entity, and all that it sets off in turn.
    fn actions_from(&mut self, first: usize) -> Vec<Action> {
        let (mut chain, mut actions, mut next) = (vec![first], Vec::new(), 0);
        while let Some(&index) = chain.get(next) {
            let entity = &self.level.entities[index];
            if let Some(mover) = self.movers.get(&index) {
                actions.push(mover.slide(1));
            }
            if let Some(model) = text(entity, "model").filter(|_| entity.class == "func_train") {
                actions.push(Action::Start(model.to_owned()));
            }
            let relays = RELAYS.contains(&entity.class.as_str()) || index == first;
            if let Some(message) = text(entity, "message").filter(|_| relays) {
                actions.push(Action::Say(message.replace("\\n", " ")));
            }
            if relays || self.movers.contains_key(&index) {
                let fresh: Vec<_> = self
                    .targets_of(entity)
                    .iter()
                    .take(LONGEST_CHAIN)
                    .filter(|target| !chain.contains(target))
                    .collect();
                chain.extend(fresh.into_iter().take(LONGEST_CHAIN - chain.len()));
            }
            next += 1;
        }
        self.triggered.extend(chain);
        actions
    }

    /// Adds a trigger for the player's body in a box.
    fn add(&mut self, field: Bounds, reach: Vec3, watch: Watch, actions: Vec<Action>) {
        let for_eye = Bounds { min: field.min - reach - BODY.max, max: field.max + reach - BODY.min };
        self.set.triggers.push(Trigger {
            center: for_eye.center(),
            size: for_eye.size(),
            watch,
            is_once: false,
            actions,
        });
    }

    fn add_trigger(&mut self, index: usize, path: &Path) {
        let entity = &self.level.entities[index];
        let Some((.., bounds)) = self.brushes(entity) else { return };
        let (reach, actions) = match entity.class.as_str() {
            "func_button" => (BUTTON_REACH, self.actions_from(index)),
            class if TOUCHED.contains(&class) => (Vec3::ZERO, self.actions_from(index)),
            // One with a name waits to be set off, and is mostly for monsters.
            "trigger_teleport" if text(entity, "targetname").is_none() => {
                let exit = self.targets_of(entity).iter().find_map(|&target| spawn_pose(&self.level.entities[target]));
                (
                    Vec3::ZERO,
                    Vec::from_iter(exit.map(|(eye, toward)| Action::Send { eye: eye + Vec3::Z * 27.0, toward })),
                )
            }
            "trigger_changelevel" => {
                let is_file = |name: &str| name.ends_with(".toml") || name.ends_with(".map");
                let file = |name: &str| if is_file(name) { name.to_owned() } else { format!("{name}.map") };
                let next = text(entity, "map").map(|name| path.with_file_name(file(name)));
                (Vec3::ZERO, vec![Action::Exit(next)])
            }
            _ => return,
        };
        self.add(bounds, reach, Watch::Player, actions);
    }

    /// A lift rises under the player. A door that nothing here would open, opens for them; there are no keys or guns.
    fn add_approach(&mut self, index: usize) {
        let Some(mover) = self.movers.get(&index) else { return };
        let (entity, Mover { bounds, places, .. }) = (&self.level.entities[index], *mover);
        let (back, stays) = (vec![mover.slide(0)], number(entity, "wait") == Some(-1.0));
        let (field, reach, actions) = match entity.class.as_str() {
            "func_plat" => {
                let inset = (bounds.size() / 2.0).min(Vec3::splat(25.0)).with_z(0.0);
                let min = (bounds.min + inset).with_z(bounds.max.z + places[0].z - places[1].z);
                (Bounds { min, max: bounds.max - inset + Vec3::Z * 8.0 }, Vec3::ZERO, vec![mover.slide(1)])
            }
            _ if self.triggered.contains(&index) || places[0] != self.set.targets[mover.target].1.at => return,
            _ => (bounds, DOOR_REACH, vec![mover.slide(1)]),
        };
        self.add(field, reach, Watch::Player, actions);
        if !stays {
            self.add(field, reach, Watch::PlayerOutside, back);
        }
    }
}

//! A map's trains, pushes, harm and items, as stock behaviours. They are written as a level in memory, whose rules
//! become the map's.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use glam::{Quat, Vec3};

use super::items::Item;
use super::parse::MapEntity;
use super::trains::Corners;
use crate::formats::io::error::LoadError;
use crate::formats::io::files::Files;
use crate::level::rules::Setup;
use crate::level::triggers::set_off_in_brush_map;
use crate::level::{Entity, Level, Up, Value};
use crate::scene::Bounds;

/// A throw goes as high and as far under the walker's gravity of 460 as it did under Quake's 800.
const SLOWER: f32 = 0.758;
const FASTEST: f32 = 2000.0;
/// Lava burns from this far below its surface, so that a floor that is level with it is safe.
const WADING: f32 = 4.0;
/// This keeps the text within the limits of a level. The entities that do not fit, past some 30,000, do nothing.
const MOST_BYTES: usize = 4 << 20;

/// The reader of TOML levels. It is handed in, since it can place maps in its turn.
pub(in crate::formats) type ReadLevel = fn(&str, &Path, &mut Files) -> Result<Level, LoadError>;

/// The box round a brush of lava or slime.
pub(super) struct Pool {
    pub class: &'static str,
    pub bounds: Bounds,
}

/// What one of the level's entities does.
pub(super) struct Role {
    pub index: usize,
    /// As TOML.
    pub behaviour: String,
    /// From its origin, with Z up, unless its brushes are its body.
    pub body: Option<Bounds>,
}

/// What every map with rules has.
pub(super) const RULES: &str = include_str!("rules.toml");

/// Those of its `worldspawn`.
pub(super) const WORLD_TRIGGERS: &str = r#"trigger = [
    { on = "start", actions = [{ do = "set", var = "silver_key", to = false }, { do = "set", var = "gold_key", to = false }] },
    { on = "timer", actions = [
        { do = "add", var = "suit", amount = -1, when = "suit > 0" },
        { do = "add", var = "protection", amount = -1, when = "protection > 0" },
    ] },
]
"#;

/// `entities` has the source of each of the level's. If any has a role, each pool is given an entity with one too.
pub(super) fn roles(level: &mut Level, entities: &[&MapEntity<'_>], pools: &[Pool]) -> Vec<Role> {
    let present = || entities.iter().copied().enumerate().filter(|(_, entity)| !entity.is_absent());
    let corners = &Corners::new(entities);
    let has_trains = present().any(|(_, entity)| entity.class() == "func_train");
    let set_off = if has_trains { set_off_in_brush_map(level) } else { Default::default() };
    let role = |(index, entity): (usize, &MapEntity<'_>)| {
        let (behaviour, body) = match (entity.class(), Item::of_class(entity.class())) {
            (_, Some(item)) => (format!("pickup = {{ {} }}", item.pickup(flags(entity))), Some(item.body())),
            _ if entity.brushes.is_empty() && entity.patches.is_empty()
                || !level.entities[index].properties.contains_key("model") =>
            {
                return None;
            }
            ("func_train", _) => (train(entity, corners, set_off.contains(&index))?, None),
            ("trigger_push", _) => (push(entity), None),
            ("trigger_hurt", _) => (hurts(positive(entity, "dmg", 5.0), 1.0, "protection <= 0"), None),
            _ => return None,
        };
        Some(Role { index, behaviour, body })
    };
    let mut roles: Vec<_> = present().filter_map(role).collect();
    if !roles.is_empty() {
        roles.extend(pools.iter().map(|pool| add_pool(level, pool)));
    }
    roles
}

/// Each kind of item that has a role.
pub(super) fn items_in(level: &Level, roles: &[Role]) -> impl Iterator<Item = &'static Item> {
    let classes: BTreeSet<_> = roles.iter().map(|role| level.entities[role.index].class.as_str()).collect();
    classes.into_iter().filter_map(Item::of_class)
}

pub(super) fn add(
    level: &mut Level,
    roles: &[Role],
    (read_level, path, files): (ReadLevel, &Path, &mut Files),
) -> Result<(), LoadError> {
    if roles.is_empty() {
        return Ok(());
    }
    let mut text = format!("format = 1\nup = 'z'\n{RULES}\n[[entity]]\nclass = 'worldspawn'\n{WORLD_TRIGGERS}");
    text.extend(items_in(level, roles).map(|item| item.kind(Vec3::ZERO)));
    for Role { index, behaviour, .. } in roles {
        if text.len() < MOST_BYTES {
            let _ = writeln!(text, "[[entity]]\nclass = '{}'\n{behaviour}", level.entities[*index].class);
        }
    }
    let written = read_level(&text, path, files)?;
    let Some(rules) = written.rules else { return Ok(()) };
    level.looks = written.looks;

    let mut rules = Arc::unwrap_or_clone(rules);
    let world = level.entities.iter().position(|entity| entity.class == "worldspawn").unwrap_or_default();
    let owners = [(world, None)].into_iter().chain(roles.iter().map(|role| (role.index, role.body)));
    let place = |((index, body), setup): ((usize, Option<Bounds>), Arc<Setup>)| {
        let body = body.map(|body| body.transformed(Up::Z.world_from_level()));
        (index, Arc::new(Setup { body, ..Arc::unwrap_or_clone(setup) }))
    };
    rules.placed = owners.zip(rules.placed.into_values()).map(place).collect();
    level.rules = Some(Arc::new(rules));
    Ok(())
}

fn flags(entity: &MapEntity<'_>) -> u32 {
    entity.number(&["spawnflags"]).unwrap_or(0.0) as u32
}

fn positive(entity: &MapEntity<'_>, key: &str, default: f32) -> f32 {
    entity.number(&[key]).filter(|&number| number > 0.0).unwrap_or(default)
}

/// One that a button or a trigger sets off waits for that.
fn train(entity: &MapEntity<'_>, corners: &Corners<'_>, is_set_off: bool) -> Option<String> {
    let track = corners.track_of(entity).filter(|track| !track.stops.is_empty())?;
    let path: Vec<_> = track.stops.iter().map(Vec3::to_array).collect();
    let (speed, is_loop, wait, is_running) = (positive(entity, "speed", 100.0), track.is_loop, track.wait, !is_set_off);
    Some(format!(
        "train = {{ path = {path:?}, speed = {speed:?}, loop = {is_loop}, wait = {wait:?}, running = {is_running} }}"
    ))
}

fn push(entity: &MapEntity<'_>) -> String {
    let angles = entity.number(&["angle"]).map(|yaw| [0.0, yaw]).or(entity.numbers(&["angles"]));
    let way = match angles.unwrap_or_default() {
        [0.0, -1.0] => Vec3::Z,
        [0.0, -2.0] => Vec3::NEG_Z,
        [pitch, yaw] => Quat::from_rotation_z(yaw.to_radians()) * Quat::from_rotation_y(pitch.to_radians()) * Vec3::X,
    };
    let velocity = (way * 10.0 * positive(entity, "speed", 1000.0)).clamp(Vec3::splat(-FASTEST), Vec3::splat(FASTEST));
    let (velocity, is_once) = ((velocity * SLOWER).round().to_array(), flags(entity) & 1 != 0);
    format!("push = {{ velocity = {velocity:?}, once = {is_once}, sound = 'push' }}")
}

fn hurts(by: f32, every: f32, when: &str) -> String {
    format!("hurts = {{ by = {by:?}, every = {every:?}, when = '{when}', sound = 'hurt' }}")
}

/// Gives it an entity, after the map's own.
fn add_pool(level: &mut Level, &Pool { class, bounds }: &Pool) -> Role {
    let origin = Value::Text(format!("{} {} {}", bounds.min.x, bounds.min.y, bounds.min.z));
    level.entities.push(Entity {
        class: class.to_owned(),
        properties: [("origin".to_owned(), origin)].into(),
        line: None,
    });
    let behaviour = match class {
        "lava" => hurts(15.0, 0.25, "protection <= 0"),
        _ => hurts(8.0, 1.0, "protection <= 0 and suit <= 0"),
    };
    let size = bounds.size() - Vec3::Z * WADING.min(bounds.size().z / 2.0);
    Role { index: level.entities.len() - 1, behaviour, body: Some(Bounds { min: Vec3::ZERO, max: size }) }
}

//! A room's doorways. Points and directions are in the room's own space.

use glam::{DAffine3, DVec2, DVec3};

use super::cage::{Cage, Shape};
use super::points::rounded;
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::{Entries, list, numbers, quote};
use crate::level::geometry::{Doorway, Room};
use crate::level::schema::AXES;

fn walls(room: &Room) -> impl Iterator<Item = (&'static str, DVec3)> {
    let upward = room.upward;
    AXES.into_iter().map(|(name, axis)| (name, axis.as_dvec3())).filter(move |(_, axis)| axis[upward] == 0.0)
}

/// The wall that is nearest to a point, and the place on it. A doorway of this size stays within the wall if it can.
fn nearest(room: &Room, point: DVec3, size: DVec2) -> (&'static str, DVec2) {
    let distance = |(_, wall): &(_, DVec3)| (point.dot(*wall) - room.size.dot(wall.abs()) / 2.0).abs();
    let (name, wall) = walls(room).min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there are four");
    let [along, up] = room.axes_of(wall);
    let room_for_it =
        (DVec2::new(room.size.dot(along), room.size.dot(up)) - size).max(DVec2::ZERO) * DVec2::new(0.5, 1.0);
    let at = DVec2::new(point.dot(along), point.dot(up)).clamp(DVec2::new(-room_for_it.x, 0.0), room_for_it);
    (name, rounded(at.extend(0.0), 4).truncate())
}

/// A doorway of another room, which is the far side of one hole.
pub struct Twin {
    pub key_path: KeyPath,
    pub room: Room,
    pub index: usize,
    /// From the level's space into its room's.
    pub to_own: DAffine3,
}

/// Those that a doorway of the room at a key path opens into. `place` is that room's.
pub fn twins_of(source: &Source, key_path: &KeyPath, (room, place): (&Room, DAffine3), index: usize) -> Vec<Twin> {
    let doorway = &room.doorways[index];
    let (sill, outward) = (place.transform_point3(room.place_of(doorway)), place.transform_vector3(doorway.wall));
    let twin_in = |(other, table): (KeyPath, &Node)| {
        table.get("doorways").filter(|_| other != *key_path)?;
        let Cage { shape: Shape::Room(behind), place, .. } = Cage::of(table, "room", source.vocabulary.up)? else {
            return None;
        };
        let to_own = place.inverse();
        let index = behind.doorways.iter().position(|it| {
            let gap = to_own.transform_point3(sill) - behind.place_of(it);
            it.wall.dot(to_own.transform_vector3(outward)) < -0.99
                && gap.dot(it.wall).abs() <= room.thickness + behind.thickness + 1e-3
                && gap.reject_from(it.wall).length() < it.size.min_element() / 2.0
        })?;
        Some(Twin { key_path: other.join("doorways").join(index), room: behind, index, to_own })
    };
    source.tables(&KeyPath::of(&["room"])).into_iter().filter_map(twin_in).collect()
}

/// The last first, since each is known by its index.
pub fn remove_twins(source: &mut Source, mut twins: Vec<Twin>) -> Result<(), String> {
    twins.sort_by_key(|twin| twin.index);
    twins.dedup_by(|one, other| one.key_path == other.key_path);
    twins.iter().rev().try_for_each(|twin| source.remove(&twin.key_path))
}

/// What takes a cube of side 1 at the origin to its opening.
pub fn doorway_frame(room: &Room, doorway: &Doorway) -> DAffine3 {
    let [along, up] = room.axes_of(doorway.wall);
    DAffine3::from_translation(room.place_of(doorway) + up * doorway.size.y / 2.0)
        * DAffine3::from_scale(along * doorway.size.x + up * doorway.size.y)
}

/// In the wall that is nearest to a point. Returns the middle of its sill.
pub fn add_doorway(
    source: &mut Source,
    key_path: &KeyPath,
    room: &Room,
    point: DVec3,
    size: DVec2,
    is_arched: bool,
) -> Result<DVec3, String> {
    let (name, at) = nearest(room, point, size);
    let keys = [
        ("wall", quote(name)),
        ("at", list(numbers(at))),
        ("size", list(numbers(size))),
        ("arched", "true".to_owned()),
    ];
    let entries: Entries =
        keys.into_iter().take(3 + usize::from(is_arched)).map(|(key, it)| (key.to_owned(), it)).collect();
    source.push(&key_path.join("doorways"), &entries)?;
    let wall = walls(room).find(|wall| wall.0 == name).map_or(DVec3::X, |wall| wall.1);
    Ok(room.place_of(&Doorway { wall, at, size, is_arched }))
}

/// Each of these takes the doorway's key path, and returns where its sill then is.
pub fn move_doorway(
    source: &mut Source,
    key_path: &KeyPath,
    room: &Room,
    doorway: &Doorway,
    by: DVec3,
) -> Result<DVec3, String> {
    let (name, at) = nearest(room, room.place_of(doorway) + by, doorway.size);
    let wall = walls(room).find(|wall| wall.0 == name).map_or(doorway.wall, |wall| wall.1);
    if wall != doorway.wall {
        source.set(&key_path.join("wall"), &quote(name))?;
    }
    source.set_items(&key_path.join("at"), &numbers(at)).map(|()| room.place_of(&Doorway { wall, at, ..*doorway }))
}

/// To the middle of the next wall, one way round or the other.
pub fn turn_doorway(
    source: &mut Source,
    key_path: &KeyPath,
    room: &Room,
    doorway: &Doorway,
    sign: f64,
) -> Result<DVec3, String> {
    let next =
        Doorway { wall: DVec3::AXES[room.upward].cross(doorway.wall) * sign, at: doorway.at.with_x(0.0), ..*doorway };
    move_doorway(source, key_path, room, doorway, room.place_of(&next) - room.place_of(doorway))
}

/// Moves one of its sides outward.
pub fn resize_doorway(
    source: &mut Source,
    key_path: &KeyPath,
    room: &Room,
    doorway: &Doorway,
    outward: DVec3,
    by: f64,
) -> Result<DVec3, String> {
    let way = DVec2::from(room.axes_of(doorway.wall).map(|axis| axis.dot(outward).round()));
    let size = doorway.size + way.abs() * by;
    let at = doorway.at + DVec2::new(way.x / 2.0, way.y.min(0.0)) * by;
    source.set_items(&key_path.join("size"), &numbers(size))?;
    source.set_items(&key_path.join("at"), &numbers(at)).map(|()| room.place_of(&Doorway { at, ..*doorway }))
}

//! A room's doorways. Points and directions are in the room's own space.

use glam::{DAffine3, DVec2, DVec3};

use super::points::rounded;
use crate::app::editor::source::{KeyPath, Source};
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

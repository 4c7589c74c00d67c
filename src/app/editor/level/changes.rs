//! Moving, turning and resizing, as changes to a thing's keys.

use glam::{DAffine3, DQuat, DVec3, EulerRot, Vec3};

use super::things::Thing;
use crate::app::editor::schema;
use crate::app::editor::shapes::{Cage, Shape, rotation_of, rounded};
use crate::app::editor::source::{KeyPath, Node, Source};
use crate::formats::toml_writer::{number, numbers};
use crate::level::schema::OBJECT_KINDS;

const TOO_SMALL: &str = "it cannot be a whole step smaller; [ makes the grid finer";

#[derive(Clone, Copy, Debug)]
pub enum Change {
    Shift(DVec3),
    /// About one of the level's axes.
    Turn {
        axis: usize,
        degrees: f64,
    },
    /// Moves one face, across one of the thing's own axes. The opposite one stays.
    Stretch {
        axis: usize,
        outward: DVec3,
        by: f64,
    },
    Scale(f64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sizing {
    PerAxis,
    /// By one key.
    Whole(&'static str),
    None,
}

impl Sizing {
    pub fn of(thing: &Thing) -> Self {
        match thing.table_kind() {
            "box" | "pyramid" | "frustum" | "dome" | "fluid" => Self::PerAxis,
            "brush" | "room" | "patch" | "sweep" | "curve" => Self::PerAxis,
            "entity" | "trigger" if thing.frame.is_some() && !thing.is_of_kind => Self::PerAxis,
            "sprite" | "flame" if thing.is_flat => Self::Whole("scale"),
            "sprite" | "flame" | "storm" if !thing.is_flat => Self::Whole("pixel"),
            "sphere" | "disc" => Self::Whole("radius"),
            "mesh" | "model" | "text3d" | "lathe" => Self::Whole("scale"),
            "light" | "sun" => Self::Whole("intensity"),
            "smoke" | "cloth" => Self::Whole("size"),
            _ => Self::None,
        }
    }
}

impl Change {
    pub fn is_nothing(self) -> bool {
        matches!(self, Self::Shift(DVec3::ZERO) | Self::Turn { degrees: 0.0, .. } | Self::Stretch { by: 0.0, .. })
    }

    /// What it does to some points, which turn and grow about their `center`.
    pub fn transform(self, points: impl Iterator<Item = DVec3>, center: DVec3) -> Result<DAffine3, String> {
        let about = |pivot: DVec3, linear: DAffine3| {
            DAffine3::from_translation(pivot) * linear * DAffine3::from_translation(-pivot)
        };
        Ok(match self {
            Self::Shift(by) => DAffine3::from_translation(by),
            Self::Turn { axis, degrees } => {
                about(center, DAffine3::from_axis_angle(DVec3::AXES[axis], degrees.to_radians()))
            }
            Self::Scale(factor) => about(center, DAffine3::from_scale(DVec3::splat(factor))),
            Self::Stretch { outward, by, .. } => {
                let outward = outward.normalize();
                let (low, high) =
                    points.map(|it| it.dot(outward)).fold((f64::MAX, f64::MIN), |it, at| (it.0.min(at), it.1.max(at)));
                if high - low < 1e-6 || high - low + by < 1e-6 {
                    return Err(if high - low < 1e-6 { "it is flat that way" } else { TOO_SMALL }.to_owned());
                }
                let [x, y, z] = DVec3::AXES.map(|axis| axis + outward * axis.dot(outward) * by / (high - low));
                about(outward * low, DAffine3::from_cols(x, y, z, DVec3::ZERO))
            }
        })
    }

    pub fn apply(self, source: &mut Source, thing: &Thing) -> Result<(), String> {
        let table = source.get(&thing.key_path).ok_or("it is gone")?.clone();
        let cannot = |what| format!("a {} {what}", thing.kind);
        match (self, Sizing::of(thing)) {
            _ if self.is_nothing() => Ok(()),
            (Self::Shift(by), _) => {
                let at = thing
                    .at
                    .or((thing.table_kind() == "entity").then_some(DVec3::ZERO))
                    .ok_or_else(|| cannot("has no place"))?;
                if let Some(anchor) = table.vector("anchor").filter(|_| thing.table_kind() == "joint") {
                    source.set_items(&thing.key_path.join("anchor"), &numbers(anchor + by))?;
                }
                source
                    .set_items(&thing.key_path.join(thing.key), &numbers(at + by)[..if thing.is_flat { 2 } else { 3 }])
            }
            (Self::Turn { axis, degrees }, _) => {
                turn(source, thing, &table, axis, degrees).unwrap_or_else(|| Err(cannot("does not turn")))
            }
            (Self::Stretch { axis, outward, by }, _)
                if let Some(cage) = Cage::of(&table, thing.table_kind(), source.vocabulary.up)
                    .filter(|_| thing.table_kind() != "box") =>
            {
                let Shape::Room(room) = &cage.shape else {
                    let transform =
                        self.transform((0..cage.points.len()).map(|index| cage.point(index)), DVec3::ZERO)?;
                    return cage
                        .move_points(source, &thing.key_path, &vec![true; cage.points.len()], transform)
                        .map(drop);
                };
                if room.size[axis] + by < 1e-3 {
                    return Err(TOO_SMALL.to_owned());
                }
                source.set_items(&thing.key_path.join("size"), &numbers(room.size + DVec3::AXES[axis] * by))?;
                // Its origin is on its floor.
                let is_floor = (thing.rotation.inverse() * outward)[axis] < 0.0;
                let share = if axis == room.upward { f64::from(u8::from(is_floor)) } else { 0.5 };
                Self::Shift(rounded(outward, 4) * by * share).apply(source, thing)
            }
            (Self::Stretch { axis, outward, by }, _) => {
                let usual =
                    thing.frame.filter(|_| thing.table_kind() == "trigger").map(|frame| frame.matrix3 * Vec3::ONE);
                let size =
                    table.size().unwrap_or(usual.map_or(DVec3::ONE, |size| size.as_dvec3())) + DVec3::AXES[axis] * by;
                if size[axis] < 1e-9 {
                    return Err(TOO_SMALL.to_owned());
                }
                source.set_items(&thing.key_path.join("size"), &numbers(size)[..if thing.is_flat { 2 } else { 3 }])?;
                Self::Shift(rounded(outward, 4) * by / 2.0).apply(source, thing)
            }
            (Self::Scale(factor), Sizing::Whole(key)) => {
                let default = schema::key_at(source, &thing.key_path.join(key)).and_then(schema::default_number);
                // These take the place of the usual key.
                let rival = [("radius", "size"), ("pixel", "radius")]
                    .into_iter()
                    .find(|(usual, rival)| *usual == key && table.get(rival).is_some());
                let key = rival.map_or(key, |(_, rival)| rival);
                let scaled = |old: f64| match thing.is_flat {
                    true => number((old + (factor - 1.0).signum()).max(1.0)),
                    false => number(format!("{:.2e}", old * factor).parse().unwrap_or(old)),
                };
                match (table.vector(key), table.two_numbers(key)) {
                    (Some(old), _) => source.set_items(&thing.key_path.join(key), &old.to_array().map(scaled)),
                    (_, Some(old)) => source.set_items(&thing.key_path.join(key), &old.to_array().map(scaled)),
                    _ => source.set(&thing.key_path.join(key), &scaled(table.number(key).or(default).unwrap_or(1.0))),
                }
            }
            (Self::Scale(_), _) => Err(cannot("has no size")),
        }
    }
}

/// None for what does not turn.
fn turn(source: &mut Source, thing: &Thing, table: &Node, axis: usize, degrees: f64) -> Option<Result<(), String>> {
    let (by, key_path) = (DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians()), &thing.key_path);
    // Where a player faces if it does not say.
    let heading = match source.root().text("up") {
        Some("z") => DVec3::Y,
        Some("left-handed z") => DVec3::NEG_Y,
        _ => DVec3::NEG_Z,
    };
    let mut redirect = |key_path: KeyPath, old: DVec3| source.set_items(&key_path, &numbers(rounded(by * old, 4)));
    Some(match thing.table_kind() {
        "light" => redirect(key_path.join("spot").join("toward"), table.get("spot")?.vector("toward")?),
        "sprite" | "flame" => redirect(key_path.join("facing"), table.vector("facing")?),
        "camera" => {
            let (eye, look_at) = (thing.at?, table.vector("look_at").unwrap_or_default());
            source.set_items(&key_path.join("look_at"), &numbers(rounded(eye + by * (look_at - eye), 4)))
        }
        "entity" if thing.is_flat => {
            let faces_left = table.two_numbers("toward").is_some_and(|toward| toward.x < 0.0);
            source.set(&key_path.join("toward"), if faces_left { "[1, 0]" } else { "[-1, 0]" })
        }
        "sun" | "entity" if thing.kind != "trigger" => {
            redirect(key_path.join("toward"), table.vector("toward").unwrap_or(heading))
        }
        kind if OBJECT_KINDS.contains(&kind) || kind == "curve" => {
            turn_object(source, &key_path.join("rotate"), table, axis, degrees)
        }
        _ => return None,
    })
}

fn turn_object(source: &mut Source, key_path: &KeyPath, table: &Node, axis: usize, degrees: f64) -> Result<(), String> {
    let name = ["x", "y", "z"][axis];
    if let Some((last, turn)) = source.tables(key_path).pop() {
        return match turn.number(name) {
            Some(old) => source.set(&last.join(name), &number((old + degrees) % 360.0)),
            None => source.push(key_path, &vec![(name.to_owned(), number(degrees))]).map(drop),
        };
    }
    let old = table.vector("rotate").unwrap_or_default();
    // While no later axis is turned about, the turn is one more of its own number.
    let new = if old.to_array()[axis + 1..].iter().all(|&later| later == 0.0) {
        (old + DVec3::AXES[axis] * degrees) % 360.0
    } else {
        let (z, y, x) = (DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians()) * rotation_of(table))
            .to_euler(EulerRot::ZYX);
        rounded(DVec3::new(x, y, z).map(f64::to_degrees), 3)
    };
    source.set_items(key_path, &numbers(new))
}

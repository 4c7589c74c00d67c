//! What objects, lights and pixel art share: copies by `repeat`, and motion by `spin`, `swing` and `orbit`.

use glam::{Affine3A, Vec3};

use super::artworks;
use super::fields::{Field, LARGEST, Result, Table};
use crate::level::{Level, Motion};

/// `console` holds what only a conversion to a console map reads.
pub(super) const KEYS: [&str; 6] = ["at", "repeat", "spin", "swing", "orbit", "console"];

const MOST_OBJECTS: usize = 1_000_000;
const MOST_LIGHTS: usize = 100_000;

/// One of the things that a table stands for.
pub(super) struct Placement {
    pub transform: Affine3A,
    pub motions: Vec<Motion>,
    /// How far ahead of the first copy it is: in swings, and round the hues.
    pub phase: f32,
    pub hue: f32,
}

type Point = fn(Field<'_>) -> Result<Vec3>;

/// Whether the table is pixel art whose `at` has two numbers.
pub(super) fn is_on_canvas(table: &Table<'_>) -> bool {
    let is_pair = |at: Field<'_>| at.value.as_array().is_some_and(|numbers| numbers.len() == 2);
    artworks::KINDS.contains(&table.whole.key) && table.field("at").is_some_and(is_pair)
}

/// Each copy of a thing that is `objects` objects and `lights` lights, if the level has room for them.
pub(super) fn placements(table: &Table<'_>, level: &Level, objects: usize, lights: usize) -> Result<Vec<Placement>> {
    // On the canvas, Y is down: -Z points at the viewer.
    let (up, point): (_, Point) = if is_on_canvas(table) {
        (Vec3::NEG_Z, |field| Ok(field.pair()?.extend(0.0)))
    } else {
        (level.up().axis(), |field| field.vector())
    };
    let at = table.get("at", point)?.unwrap_or_default();
    let motions = read_motions(table, at, up, point)?;

    let keys = ["count", "step", "turn", "center", "phase", "hue"];
    let repeat = table.get("repeat", |field| field.table(&keys[..if table.whole.key == "sprite" { 6 } else { 5 }]))?;
    let (mut count, mut step, mut turn, mut center, mut lag, mut hue) = (1, Vec3::ZERO, 0.0, Vec3::ZERO, 0.0, 0.0);
    if let Some(repeat) = repeat {
        let whole = |field: Field<'_>| usize::try_from(field.integer()?).map_err(|_| field.expected("0 or more"));
        count = repeat.require("count", whole)?;
        step = repeat.get("step", point)?.unwrap_or_default();
        turn = repeat.get("turn", Field::number)?.unwrap_or_default();
        center = repeat.get("center", point)?.unwrap_or_default();
        lag = repeat.get("phase", Field::number)?.unwrap_or_default();
        hue = repeat.get("hue", Field::number)?.unwrap_or_default();
    }
    let is_over = |have: usize, each: usize, most: usize| have.saturating_add(count.saturating_mul(each)) > most;
    let (have_objects, have_lights) =
        (level.objects().len() + level.artworks().len(), level.lights().len() + level.carried_lights());
    if is_over(have_objects, objects, MOST_OBJECTS) || is_over(have_lights, lights, MOST_LIGHTS) {
        return Err(table
            .whole
            .error(format_args!("the level is over the limit of {MOST_OBJECTS} objects or {MOST_LIGHTS} lights")));
    }

    let copy = |index: usize| {
        let times = index as f32;
        let turned = Affine3A::from_axis_angle(up, (turn * times).to_radians());
        let shift = Affine3A::from_translation(center + step * times) * turned * Affine3A::from_translation(-center);
        let shifted = |motion: &Motion| match *motion {
            Motion::Turn { center, axis, speed } => {
                Motion::Turn { center: shift.transform_point3(center), axis: shift.transform_vector3(axis), speed }
            }
            Motion::Swing { by, period, phase } => {
                Motion::Swing { by: shift.transform_vector3(by), period, phase: phase + lag * times }
            }
            frame @ Motion::Frame { .. } => frame,
        };
        Placement {
            transform: shift * Affine3A::from_translation(at),
            motions: motions.iter().map(shifted).collect(),
            phase: lag * times,
            hue: hue * times,
        }
    };
    let copies: Vec<_> = (0..count).map(copy).collect();
    copies.iter().try_for_each(|copy| check_reach(table, copy.transform.translation.into()))?;
    Ok(copies)
}

/// Refuses a table that puts something at a point too far off to trace.
pub(super) fn check_reach(table: &Table<'_>, point: Vec3) -> Result<()> {
    // There is room for the largest place, size and step together.
    if point.abs().cmple(Vec3::splat(4.0 * LARGEST)).all() {
        return Ok(());
    }
    let culprit = table.field("repeat").unwrap_or_else(|| table.whole.clone());
    Err(culprit.error(format_args!("this puts the {} beyond ±4e18, which is the limit", table.whole.key)))
}

fn read_motions(table: &Table<'_>, at: Vec3, up: Vec3, point: Point) -> Result<Vec<Motion>> {
    let spin = table.get("spin", |field| Ok(Motion::Turn { center: at, axis: up, speed: field.number()? }))?;
    let swing = table.get("swing", |field| {
        let swing = field.table(&["by", "period", "phase"])?;
        let phase = swing.get("phase", Field::number)?.unwrap_or(0.0);
        Ok(Motion::Swing { by: swing.require("by", point)?, period: swing.require("period", Field::positive)?, phase })
    })?;
    let orbit = table.get("orbit", |field| {
        let orbit = field.table(&["speed", "center", "axis"])?;
        let (center, axis) = (orbit.get("center", point)?.unwrap_or_default(), orbit.get("axis", Field::direction)?);
        Ok(Motion::Turn { center, axis: axis.unwrap_or(up), speed: orbit.require("speed", Field::number)? })
    })?;
    Ok([spin, swing, orbit].into_iter().flatten().collect())
}

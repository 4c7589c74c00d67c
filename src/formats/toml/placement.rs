//! What objects, lights and pixel art share: `at`, `rotate`, copies by `repeat`, and motion by `spin`, `swing` and `orbit`.

use std::f32::consts::TAU;

use glam::{Affine3A, DAffine3, DVec3, UVec3, Vec2, Vec3};

use super::document::{Field, Result, Table};
use crate::level::keys::Node;
use crate::level::schema::{ART_KINDS, Fallback, LARGEST};
use crate::level::{Level, Motion};
use crate::scene::random::hash3;

pub(super) const MOST_OBJECTS: usize = 1_000_000;
pub(super) const MOST_LIGHTS: usize = 100_000;

/// One of the copies that a table stands for.
pub(super) struct Placement {
    pub transform: Affine3A,
    pub motions: Vec<Motion>,
    /// How far ahead of the first copy it is: in swings, and round the hues.
    pub phase: f32,
    pub hue: f32,
}

/// Where a table's points are.
#[derive(Clone, Copy)]
struct Space {
    is_canvas: bool,
    up: Vec3,
}

impl Space {
    fn of(table: Table<'_>, level: &Level) -> Self {
        let is_canvas = is_on_canvas(table, level);
        // On the canvas, Y is down: -Z points at the viewer.
        Self { is_canvas, up: if is_canvas { Vec3::NEG_Z } else { level.up().axis() } }
    }

    fn point(self, field: Field<'_>) -> Result<Vec3> {
        if self.is_canvas { Ok(field.read::<Vec2>()?.extend(0.0)) } else { field.read() }
    }

    fn point_or_zero(self, table: Table<'_>, key: &str) -> Result<Vec3> {
        table.field(key).map_or(Ok(Vec3::ZERO), |field| self.point(field))
    }
}

/// `repeat`: how many copies there are, and what changes from one to the next.
#[derive(Default)]
struct Repeat {
    count: usize,
    step: Vec3,
    turn: f32,
    center: Vec3,
    phase: f32,
    hue: f32,
    scatter: Option<Vec3>,
    seed: u32,
}

impl Repeat {
    fn read(table: Table<'_>, space: Space) -> Result<Self> {
        let Some(repeat) = table.table("repeat")? else { return Ok(Self { count: 1, ..Self::default() }) };
        if let Some(seed) = repeat.field("seed").filter(|_| !repeat.has("scatter")) {
            seed.node.warn("`seed` does nothing without `scatter`");
        }
        Ok(Self {
            count: repeat.value("count")?,
            step: space.point_or_zero(repeat, "step")?,
            turn: repeat.value("turn")?,
            center: space.point_or_zero(repeat, "center")?,
            phase: repeat.value("phase")?,
            // Only a sprite's has this key.
            hue: repeat.get("hue")?.unwrap_or(0.0),
            // And pixel art's has neither of these.
            scatter: repeat.get("scatter")?,
            seed: repeat.get("seed")?.unwrap_or(0),
        })
    }

    fn copy(&self, index: usize, at: Vec3, motions: &[Motion], up: Vec3) -> Placement {
        let times = index as f32;
        let turned = Affine3A::from_axis_angle(up, (self.turn * times).to_radians());
        let shift = Affine3A::from_translation(self.center + self.step * times)
            * turned
            * Affine3A::from_translation(-self.center);
        let shift = self.scatter.map_or(shift, |size| shift * self.scattering(index as u32, size, at, up));
        let shifted = |motion: &Motion| match motion.transformed(shift) {
            Motion::Swing { by, period, phase } => Motion::Swing { by, period, phase: phase + self.phase * times },
            other => other,
        };
        Placement {
            transform: shift * Affine3A::from_translation(at),
            motions: motions.iter().map(shifted).collect(),
            phase: self.phase * times,
            hue: self.hue * times,
        }
    }

    /// Turns a copy where it stands, and moves it within a box of this size. Saved levels depend on these very numbers.
    fn scattering(&self, index: u32, size: Vec3, at: Vec3, up: Vec3) -> Affine3A {
        let [place, heading] = [0, 1].map(|purpose| hash3(UVec3::new(index, self.seed, purpose)));
        Affine3A::from_translation(at + (place - 0.5) * size)
            * Affine3A::from_axis_angle(up, TAU * heading.x)
            * Affine3A::from_translation(-at)
    }
}

/// Whether the table is pixel art whose `at` has two numbers. A kind's may have no `at`, and goes by the level.
pub(super) fn is_on_canvas(table: Table<'_>, level: &Level) -> bool {
    ART_KINDS.contains(&table.kind())
        && table.field("at").map_or(level.background.is_some(), |at| at.item_count() == Some(2))
}

/// Refuses a table that has no `at`, unless it is a kind's.
pub(super) fn check_has_place(table: Table<'_>) -> Result<()> {
    let is_required = table.ty.and_then(|ty| ty.declared("at")).is_some_and(|at| at.fallback == Fallback::Required);
    if is_required { table.require("at").map(drop) } else { Ok(()) }
}

/// A table's `at`. On the canvas, its Z is 0.
pub(super) fn place(table: Table<'_>, level: &Level) -> Result<Vec3> {
    Space::of(table, level).point_or_zero(table, "at")
}

/// Each copy of a thing that is `objects` objects and `lights` lights, if the level has room for them.
pub(super) fn placements(table: Table<'_>, level: &Level, objects: usize, lights: usize) -> Result<Vec<Placement>> {
    let space = Space::of(table, level);
    let at = space.point_or_zero(table, "at")?;
    let (motions, repeat) = (read_motions(table, at, space)?, Repeat::read(table, space)?);

    let is_over = |have: usize, each: usize, most: usize| have.saturating_add(repeat.count.saturating_mul(each)) > most;
    let (have_objects, have_lights) =
        (level.objects().len() + level.artworks().len(), level.lights().len() + level.carried_lights());
    if is_over(have_objects, objects, MOST_OBJECTS) || is_over(have_lights, lights, MOST_LIGHTS) {
        let count = table.table("repeat")?.and_then(|repeat| repeat.field("count"));
        return Err(count
            .unwrap_or(table.whole)
            .error(format_args!("the level is over the limit of {MOST_OBJECTS} objects or {MOST_LIGHTS} lights")));
    }

    let copies: Vec<_> = (0..repeat.count).map(|index| repeat.copy(index, at, &motions, space.up)).collect();
    for copy in &copies {
        check_reach(table, copy.transform.translation.into())?;
    }
    Ok(copies)
}

/// Refuses a table that puts something at a point too far off to trace.
pub(super) fn check_reach(table: Table<'_>, point: Vec3) -> Result<()> {
    // There is room for the largest place, size and step together.
    if point.abs().cmple(Vec3::splat(4.0 * LARGEST as f32)).all() {
        return Ok(());
    }
    let culprit = table.field("repeat").unwrap_or(table.whole);
    Err(culprit.error(format_args!("this puts the {} beyond ±4e18, which is the limit", table.kind())))
}

fn read_motions(table: Table<'_>, at: Vec3, space: Space) -> Result<Vec<Motion>> {
    let mut motions = Vec::new();
    if let Some(speed) = table.get("spin")? {
        motions.push(Motion::Turn { center: at, axis: space.up, speed });
    }
    if let Some(swing) = table.table("swing")? {
        let by = space.point(swing.require("by")?)?;
        motions.push(Motion::Swing { by, period: swing.value("period")?, phase: swing.value("phase")? });
    }
    if let Some(orbit) = table.table("orbit")? {
        let (center, axis) = (space.point_or_zero(orbit, "center")?, orbit.get("axis")?.unwrap_or(space.up));
        motions.push(Motion::Turn { center, axis, speed: orbit.value("speed")? });
    }
    Ok(motions)
}

/// A table's `rotate` and `at`, in 64 bits.
pub(super) fn exact_place(table: Table<'_>) -> Result<DAffine3> {
    let turn = |(axis, degrees): (usize, f64)| DAffine3::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
    let rotation = read_turns(table)?.into_iter().fold(DAffine3::IDENTITY, |so_far, next| turn(next) * so_far);
    Ok(DAffine3::from_translation(table.get("at")?.unwrap_or_default()) * rotation)
}

/// `rotate`, as axes and degrees in order: three numbers for X, Y and Z, or a list such as `[{ z = 90 }, { x = 10 }]`.
pub(in crate::formats) fn read_turns(table: Table<'_>) -> Result<Vec<(usize, f64)>> {
    let Some(field) = table.field("rotate") else { return Ok(Vec::new()) };
    if !field.items().and_then(|mut items| items.next()).is_some_and(Field::is_table) {
        let turns = field.read::<DVec3>()?.to_array().into_iter().enumerate();
        return Ok(turns.filter(|&(_, degrees)| degrees != 0.0).collect());
    }
    let read = |item: Field<'_>| {
        let turns: Vec<_> = item.table_of("axis")?.fields().collect();
        let [turn] = turns[..] else { return Err(item.error("each turn has one axis, such as `{ y = 90 }`")) };
        let axis = ["x", "y", "z"].iter().position(|axis| *axis == turn.key);
        Ok((axis.ok_or_else(|| item.expected("a turn about x, y or z"))?, turn.read()?))
    };
    field.list()?.into_iter().map(read).collect()
}

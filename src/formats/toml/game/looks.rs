//! The objects, lights and pixel art of a kind, and their copies.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3, vec3};

use crate::formats::toml::assets::Assets;
use crate::formats::toml::definitions::{Definitions, Posing};
use crate::formats::toml::document::{Field, Result, Table};
use crate::formats::toml::names::Names;
use crate::formats::toml::placement::{MOST_LIGHTS, MOST_OBJECTS};
use crate::formats::toml::{art, lights, objects};
use crate::level::rules::Setup;
use crate::level::schema::OBJECT_KINDS;
use crate::level::{Artwork, Level, Look};
use crate::scene::{Bounds, Object, Shape};

const MOST_POSES: usize = 256;

/// Where an object with no `at` goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Standing,
    /// With its top at the origin, as a floor is.
    Hanging,
}

/// Reads the tables of looks for one level.
pub(super) struct Looks<'a, 'd> {
    definitions: &'d mut Definitions<'a>,
    /// It has nothing but the level's up and its background.
    blank: Level,
    /// Of all the looks together, each of which may be read many times.
    read: Weight,
}

impl<'a, 'd> Looks<'a, 'd> {
    pub fn new(definitions: &'d mut Definitions<'a>, level: &Level) -> Self {
        let mut blank = empty_like(level);
        blank.background = level.background;
        Self { definitions, blank, read: Weight::default() }
    }

    /// With the body that it has, in the world's axes.
    pub fn read(
        &mut self,
        tables: &[Field<'a>],
        anchor: Anchor,
        assets: &mut Assets<'_>,
    ) -> Result<(Look, Option<Bounds>)> {
        self.definitions.posing = Some(Posing::default());
        let (at_rest, extent) = self.read_pose(tables, anchor, assets)?;
        let names = self.definitions.posing.take().unwrap_or_default().found;
        if names.len() > MOST_POSES {
            return Err(tables[0].error(format_args!("a kind may have up to {MOST_POSES} poses")));
        }
        let mut poses = BTreeMap::new();
        for name in names {
            self.definitions.posing = Some(Posing { wanted: Some(name.clone()), ..Posing::default() });
            poses.insert(name, Arc::new(self.read_pose(tables, anchor, assets)?.0));
        }
        self.definitions.posing = None;
        Ok((Look { at_rest: Arc::new(at_rest), poses }, extent.map(|extent| body_from(extent, &self.blank))))
    }

    /// With the box round all but the lights that have no `at`, which go in the middle of it.
    fn read_pose(
        &mut self,
        tables: &[Field<'a>],
        anchor: Anchor,
        assets: &mut Assets<'_>,
    ) -> Result<(Level, Option<Bounds>)> {
        let (mut look, mut inner_lights) = (empty_like(&self.blank), Vec::new());
        for &field in tables {
            let table = field.unchecked_table()?;
            if field.key == "light" && !table.has("at") {
                inner_lights.push(field.table()?);
                continue;
            }
            let part = self.read_part(field, assets)?;
            let shift = part.extent().filter(|_| !table.has("at")).map(|extent| self.shift(table, extent, anchor));
            self.add_part(&mut look, &part, shift.unwrap_or_default(), table)?;
        }
        let extent = look.extent();
        for table in inner_lights {
            let mut part = self.blank.clone();
            lights::add_point(table, extent.map(|extent| extent.size().length() / 2.0), &mut part, assets)?;
            self.add_part(&mut look, &part, extent.map_or(self.blank.up().axis(), Bounds::center), table)?;
        }
        Ok((look, extent))
    }

    fn read_part(&mut self, field: Field<'a>, assets: &mut Assets<'_>) -> Result<Level> {
        let (mut part, names, is_flat) = (self.blank.clone(), &mut Names::default(), self.blank.background.is_some());
        match field.key {
            key if OBJECT_KINDS.contains(&key) && is_flat => {
                return Err(field.error("the canvas has a `background`, so the level is flat: a kind there is sprites"));
            }
            key if OBJECT_KINDS.contains(&key) => objects::add(&[field], &mut part, self.definitions, assets)?,
            "light" => lights::add_point(field.table()?, None, &mut part, assets)?,
            "smoke" => art::add_smoke(&[field], &mut part, assets, names)?,
            _ => {
                let at = field.unchecked_table()?.field("at");
                if let Some(at) = at.filter(|at| !is_flat && at.item_count() == Some(2)) {
                    return Err(at.expected("three numbers: the canvas has no `background`, so kinds are in the world"));
                }
                art::add(&[field], &mut part, self.definitions, assets, names)?;
            }
        }
        Ok(part)
    }

    /// What makes a part with this extent stand on the origin.
    fn shift(&self, table: Table<'_>, extent: Bounds, anchor: Anchor) -> Vec3 {
        if self.blank.background.is_some() {
            return vec3(-extent.min.x - (extent.size().x / 2.0).floor(), -extent.max.y, 0.0);
        }
        let hangs = anchor == Anchor::Hanging && OBJECT_KINDS.contains(&table.kind());
        -self.blank.up().axis() * if hangs { extent.max } else { extent.min }
    }

    fn add_part(&mut self, look: &mut Level, part: &Level, shift: Vec3, table: Table<'_>) -> Result<()> {
        // A mesh that is written in place is made anew each time.
        let vertices = table.field("vertices").and_then(Field::item_count).unwrap_or(0);
        let weight = Weight::of(part);
        self.read.add(Weight { parts: weight.parts + vertices + 1, ..weight }, table.whole)?;
        look.add_copy(part, Affine3A::from_translation(shift), table.id(), |_| {});
        Ok(())
    }
}

pub(super) fn blocks(look: &Level) -> bool {
    look.objects().any(|object| object.is_solid)
}

/// In the world only objects block, so a look that has none gets one that is not seen.
pub(super) fn make_solid(look: &mut Look, body: Bounds) {
    for pose in look.poses.values_mut().chain([&mut look.at_rest]).filter(|pose| !blocks(pose)) {
        let blocker = blocker(body, pose);
        Arc::make_mut(pose).add_object(blocker, &[]);
    }
}

pub(super) fn blocker(body: Bounds, level: &Level) -> Object {
    let mut blocker = Object::new(Shape::Box).scaled(body.size()).translated(body.center()).with_shadows(false);
    blocker.is_visible = false;
    blocker.transformed(level.up().world_from_level().inverse())
}

pub(super) fn empty_like(level: &Level) -> Level {
    let mut empty = Level::new();
    empty.set_up(level.up());
    empty
}

/// A box in a level's own axes, as a body.
pub(super) fn body_from(extent: Bounds, level: &Level) -> Bounds {
    match level.background {
        Some(_) => Bounds { min: extent.min.with_z(-0.5), max: extent.max.with_z(0.5) },
        None => extent.transformed(level.up().world_from_level()),
    }
}

/// Adds a copy of a look, which stands at a point of the world and is turned as `setup` says.
pub(super) fn place(level: &mut Level, look: &Level, setup: &Setup, at: Vec3, is_flat: bool, id: u32) {
    let turn = match setup.toward {
        Some(toward) if is_flat && toward.x < 0.0 => {
            // A tile of an odd width has its extra pixel on the right, whichever way it faces.
            let extra = setup.body.map_or(0.0, |body| (body.min.x + body.max.x).clamp(0.0, 1.0));
            Affine3A::from_translation(Vec3::X * extra) * Affine3A::from_scale(vec3(-1.0, 1.0, 1.0))
        }
        Some(toward) if !is_flat && toward.with_y(0.0) != Vec3::ZERO => {
            Affine3A::from_rotation_y((-toward.x).atan2(-toward.z))
        }
        _ => Affine3A::IDENTITY,
    };
    let world_from_level = level.up().world_from_level();
    let transform = world_from_level.inverse() * Affine3A::from_translation(at) * turn * world_from_level;
    level.add_copy(look, transform, id, |object| object.is_solid &= setup.is_solid);
}

/// What counts toward a level's limits.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    objects: usize,
    lights: usize,
    /// Of pixel art, where a particle of smoke is one.
    parts: usize,
}

impl Weight {
    pub const OBJECT: Self = Self { objects: 1, lights: 0, parts: 0 };

    pub fn of(level: &Level) -> Self {
        let parts =
            |art: &Artwork| if let Artwork::Smoke(smoke) = art { smoke.count as usize } else { art::part_count(art) };
        Self {
            objects: level.objects().len() + level.artworks().len(),
            lights: level.lights().len() + level.carried_lights(),
            parts: level.artworks().map(parts).sum(),
        }
    }

    /// If that is too much, the fault is with `field`.
    pub fn add(&mut self, more: Self, field: Field<'_>) -> Result<()> {
        (self.objects, self.lights) = (self.objects + more.objects, self.lights + more.lights);
        self.parts += more.parts;
        if self.objects > MOST_OBJECTS || self.lights > MOST_LIGHTS || self.parts > 2 * art::MOST_PARTS {
            let limits = format!("{MOST_OBJECTS} objects, {MOST_LIGHTS} lights or {} parts", 2 * art::MOST_PARTS);
            return Err(field.error(format_args!("the level's kinds take it over the limit of {limits}")));
        }
        Ok(())
    }
}

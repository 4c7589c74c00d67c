//! Sight and hearing, which walls and shut doors get in the way of.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ground::span_in;
use crate::scene::Bounds;
use crate::world::World;
use crate::world::entity::EntityId;

/// The share of its range that is left to a sound after each wall.
const THROUGH_A_WALL: f32 = 0.5;
/// The eye's share of the way up a body.
const EYE: f32 = 0.9;
/// In metres. Solids that are nearer together than this are one wall, and a point this near one is not behind it.
const SLACK: f32 = 0.01;

/// What is looked at or listened for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Entity(EntityId),
    Point(Vec3),
}

impl From<EntityId> for Target {
    fn from(id: EntityId) -> Self {
        Self::Entity(id)
    }
}

impl From<Vec3> for Target {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl World {
    /// Whether the target is within `range` and within a field of view of `fov` degrees, and some part of it is in sight.
    pub(crate) fn sees(&self, id: EntityId, target: impl Into<Target>, range: f32, fov: f32) -> bool {
        let target = target.into();
        let Some(offset) = self.offset_to(id, target).filter(|offset| offset.length() <= range) else { return false };
        let across = |vector: Vec3| if self.is_flat() { vector.xy() } else { vector.xz() };
        let way = across(offset).normalize_or_zero();
        let cosine = || across(self.facing(id)).try_normalize().map_or(1.0, |facing| facing.dot(way));
        if fov < 360.0 && way != Vec2::ZERO && cosine() < (fov / 2.0).to_radians().cos() {
            return false;
        }
        let (Some(own), Some(body)) = (self.extent(id.into()), self.extent(target)) else { return false };
        let (eye, ignore) = (self.eye_of(own), [id, if let Target::Entity(other) = target { other } else { id }]);
        let side =
            if self.is_flat() { way.perp().extend(0.0) } else { Vec3::new(-way.y, 0.0, way.x) } * body.size() * 0.4;
        let is_in_sight = |point: Vec3| {
            let hit = self.cast(eye, point - eye, &ignore);
            hit.is_none_or(|hit| hit.distance >= eye.distance(point) - SLACK * self.unit())
        };
        let others = [self.eye_of(body), body.center() + side, body.center() - side];
        is_in_sight(body.center()) || others.into_iter().filter(|&point| point != body.center()).any(is_in_sight)
    }

    /// Whether the target is within `range`, which each wall between them halves.
    pub(crate) fn hears(&self, id: EntityId, target: impl Into<Target>, range: f32) -> bool {
        let target = target.into();
        let Some(distance) = self.offset_to(id, target).map(Vec3::length).filter(|&it| it <= range) else {
            return false;
        };
        let (Some(own), Some(body)) = (self.extent(id.into()), self.extent(target)) else { return false };
        distance <= range * THROUGH_A_WALL.powi(self.walls_between(self.eye_of(own), body.center()).min(64) as i32)
    }

    /// How many walls and shut doors the line between two points goes through. Solids that touch are one wall. An entity
    /// that holds either point is none, so a door does not muffle its own creak.
    pub(crate) fn walls_between(&self, a: Vec3, b: Vec3) -> u32 {
        if !(b - a).length().is_finite() {
            return 0;
        }
        let holds = |body: Bounds, point: Vec3| point.cmpge(body.min).all() && point.cmple(body.max).all();
        let is_between = |body: &Bounds| !holds(*body, a) && !holds(*body, b);
        let (length, slack) = (a.distance(b), SLACK * self.unit());
        let mut spans = if self.is_flat() {
            // A little larger, or a line along the seam between two tiles would meet neither.
            let span = |wall: Bounds| span_in([a.xy(), b.xy()], wall.min.xy() - 1e-3, wall.max.xy() + 1e-3);
            self.walls_on_canvas().filter(is_between).filter_map(span).map(|span| span.map(|it| it * length)).collect()
        } else {
            let body_of = |solid| self.owner_of(solid).and_then(|owner| self.body(owner));
            self.solids().spans(a, b, |(solid, _)| body_of(solid).as_ref().is_none_or(is_between))
        };
        spans.retain(|&[enters, leaves]| leaves > slack && enters < length - slack);
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut walls, mut reached) = (0, f32::NEG_INFINITY);
        for [enters, leaves] in spans {
            (walls, reached) = (walls + u32::from(enters > reached + slack), reached.max(leaves));
        }
        walls
    }

    fn walls_on_canvas(&self) -> impl Iterator<Item = Bounds> {
        let maps = self.level().rules.iter().flat_map(|rules| &rules.maps);
        let scenery =
            maps.flat_map(|map| &map.flat_solids).filter(|(_, is_one_way)| !is_one_way).map(|&(wall, _)| wall);
        let blocks = |&id: &EntityId| self.setup_of(id).is_none_or(|setup| !setup.is_one_way);
        let solid = self.entities().filter(|(_, entity)| entity.is_solid).map(|(id, _)| id);
        scenery.chain(solid.filter(blocks).filter_map(|id| self.body(id)))
    }

    fn place_of(&self, target: Target) -> Option<Vec3> {
        match target {
            Target::Entity(id) => self.position_of(id),
            Target::Point(point) => Some(point),
        }
    }

    fn offset_to(&self, id: EntityId, target: Target) -> Option<Vec3> {
        Some(self.place_of(target)? - self.place_of(id.into())?).filter(|offset| offset.length().is_finite())
    }

    /// Its body, or else a box of no size.
    fn extent(&self, target: Target) -> Option<Bounds> {
        let body = if let Target::Entity(id) = target { self.body(id) } else { None };
        body.or_else(|| self.place_of(target).map(|point| Bounds { min: point, max: point }))
    }

    fn eye_of(&self, body: Bounds) -> Vec3 {
        if self.is_flat() { body.center() } else { body.center().with_y(body.min.y + EYE * body.size().y) }
    }
}

//! Entities' boxes, and their moves among the solids.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use crate::level::rules::PlayerView;
use crate::physics::{Body, Contact, FlatHit, Rect};
use crate::scene::Bounds;
use crate::world::actor::Footing;
use crate::world::assets::FIRST_ENTITY_ID;
use crate::world::{EntityId, World};

/// The size of an entity that has no body, in metres.
const SPECK: f32 = 0.02;
/// No move or cast is longer, in metres.
const FARTHEST: f32 = 1e5;

/// Where a ray or a moving body meets a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    /// None for scenery.
    pub entity: Option<EntityId>,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Moved {
    /// How far it got by itself. What a platform did to it is left out.
    pub by: Vec3,
    /// Always, in a flat game that is seen from above.
    pub is_on_ground: bool,
    /// The wall that was in the way, or else the ceiling, or the ground if it has just landed.
    pub hit: Option<Hit>,
}

/// What came of a move, before the entity is changed.
struct Outcome {
    carried: Vec3,
    by: Vec3,
    footing: Footing,
    hit: Option<Hit>,
}

impl World {
    /// An entity's box in the world, whether or not it is visible or solid.
    pub(crate) fn body(&self, id: EntityId) -> Option<Bounds> {
        let node = self.entities.get(id)?;
        self.assets.body_of(node, self.entities.resolve(node).transform)
    }

    /// The first solid on the way from `from` to `from + by`.
    pub(crate) fn cast(&self, from: Vec3, by: Vec3, ignore: &[EntityId]) -> Option<Hit> {
        let (ignored, by) = (self.slots_of(ignore), self.limited(by));
        match &self.collision.flat {
            _ if !from.is_finite() => None,
            Some(flat) => flat.ignoring(&ignored).ray(from.truncate(), by.truncate()).map(|hit| self.flat_hit(hit)),
            None => self.solids().among(outside(&ignored), |solids| solids.ray(from, by)).map(|hit| self.hit(hit)),
        }
    }

    /// Whether a box is in a solid. To touch one is not enough. One-way solids do not count, nor the inside of a mesh.
    pub(crate) fn is_blocked(&self, bounds: Bounds, ignore: &[EntityId]) -> bool {
        let ignored = self.slots_of(ignore);
        match &self.collision.flat {
            Some(flat) => flat.ignoring(&ignored).is_blocked(bounds.into()),
            None => self.solids().among(outside(&ignored), |solids| solids.is_blocked(bounds)),
        }
    }

    /// Whether moving a solid entity by `by` would press a player against another solid. A door or a lift then waits.
    pub(crate) fn would_crush(&self, id: EntityId, by: Vec3) -> bool {
        let Some(flat) = &self.collision.flat else { return self.would_crush_walker(id, by, self.assets.kinds.height) };
        let mut bodies = self.players.iter().filter_map(|&player| self.body(self.figure_of(player)));
        self.get(id).is_some() && bodies.any(|body| flat.would_crush(id.index, by.truncate(), body.into()))
    }

    /// Moves an entity as far as it can go, sliding along the solids. Gravity is the caller's, as part of `by`.
    ///
    /// Its first move in a step also takes it along with what it stands on. In the world it is a capsule, which climbs steps.
    pub(crate) fn move_by(&mut self, id: EntityId, by: Vec3) -> Moved {
        let Some(node) = self.entities.get(id) else { return Moved::default() };
        let transform = self.entities.resolve(node).transform;
        let (at, speck) = (Vec3::from(transform.translation), SPECK * self.unit() / 2.0);
        let bounds = self.assets.body_of(node, transform).unwrap_or(Bounds { min: at - speck, max: at + speck });
        if !bounds.size().is_finite() {
            return Moved::default();
        }
        let (footing, has_ridden) =
            node.actor.as_ref().map_or((Footing::Unknown, false), |it| (it.footing, it.carried_at == Some(self.time)));
        let ride = if let (Footing::On(id, part), false) = (footing, has_ridden) { Some((id, part)) } else { None };
        let mut own = SmallVec::<[u32; 4]>::from_slice(&[id.index]);
        if !node.children.is_empty() {
            own = self.slots_of(&self.entities.with_descendants(id));
        }
        let (by, was_standing) = (self.limited(by), matches!(footing, Footing::On(..)));
        let Outcome { carried, by, footing, hit } = if self.is_flat() {
            self.slide_box(bounds.into(), by.truncate(), ride, &own)
        } else {
            // Its own narrow side, which stays the same as it turns.
            let size = self.assets.local_body(node).map_or(bounds.size(), Bounds::size);
            let scale = transform.x_axis.length();
            let (feet, radius) = (bounds.center().with_y(bounds.min.y), scale * size.x.min(size.z) / 2.0);
            self.slide_capsule(Body::new(feet, bounds.size().y, radius.max(speck)), by, ride, &own)
        };

        self.shift(id, carried + by);
        if let Some(flat) = &mut self.collision.flat {
            flat.shift(id.index, Bounds { min: bounds.min + carried + by, max: bounds.max + carried + by }.into());
        }
        let time = self.time;
        if let Some(actor) = self.actor_mut(id) {
            (actor.footing, actor.carried, actor.carried_at) = (footing, actor.carried + carried, Some(time));
        }
        let is_standing = matches!(footing, Footing::On(..));
        let is_same_floor = |hit: &Hit| was_standing && is_standing && hit.normal.dot(self.up()) > 0.6;
        Moved { by, is_on_ground: is_standing || !self.has_gravity(), hit: hit.filter(|hit| !is_same_floor(hit)) }
    }

    /// All but a flat game that is seen from above.
    pub(crate) fn has_gravity(&self) -> bool {
        !self.is_flat() || self.player_view() == PlayerView::Platformer
    }

    /// The way that things do not fall.
    pub(crate) fn up(&self) -> Vec3 {
        if self.is_flat() { Vec3::NEG_Y } else { Vec3::Y }
    }

    /// As of its last [move](Self::move_by), or its player's last step.
    pub(crate) fn is_on_ground(&self, id: EntityId) -> bool {
        let is_standing = match self.player_of(id).and_then(|player| self.walkers.get(&player)) {
            Some(walker) => walker.ground.is_some(),
            None => self.actor(id).is_some_and(|actor| matches!(actor.footing, Footing::On(..))),
        };
        is_standing || !self.has_gravity()
    }

    fn slide_box(&self, rect: Rect, by: Vec2, ride: Option<(usize, u32)>, own: &[u32]) -> Outcome {
        let flat = self.collision.flat.as_ref().expect("a flat game has flat solids");
        let (solids, moved) = (flat.ignoring(own), |by: Vec2| Rect { min: rect.min + by, max: rect.max + by });
        let mut carried = ride.and_then(|(id, _)| slot_of(id)).map_or(Vec2::ZERO, |slot| flat.carried(slot));
        if carried != Vec2::ZERO {
            (carried, _) = solids.slide(rect, carried);
        }
        carried += solids.way_out(moved(carried));
        let (got, [wall, floor]) = solids.slide(moved(carried), by);
        let footing = match self.has_gravity().then(|| solids.ground(moved(carried + got)).filter(|_| by.y >= 0.0)) {
            None => Footing::Unknown,
            Some(None) => Footing::Air,
            Some(Some(ground)) => Footing::On(ground.slot.map_or(0, |slot| (FIRST_ENTITY_ID + slot) as usize), 0),
        };
        let hit = wall.or(floor).map(|hit| self.flat_hit(hit));
        Outcome { carried: carried.extend(0.0), by: got.extend(0.0), footing, hit }
    }

    fn slide_capsule(&self, mut body: Body, by: Vec3, ride: Option<(usize, u32)>, own: &[u32]) -> Outcome {
        let carried = ride.map_or(Vec3::ZERO, |ground| self.solids().carried_by_part(ground, body.feet));
        // What rises has come into the body already, so the body follows it without asking.
        body.feet.y += carried.y;
        self.solids().among(outside(own), |solids| {
            let (start, level) = (body, by.with_y(0.0));
            let stride = solids.walk_quickly(&mut body, by + carried.with_y(0.0));
            let got = stride.moved - carried.with_y(0.0);
            // A body keeps a small gap to what stops it, so the sweep that finds that goes a little farther.
            let meets = |body: &Body, by: Vec3| solids.sweep(body, by + by.normalize_or_zero() * 0.2 * body.radius);
            let is_walled = got.dot(level) < 0.98 * level.length_squared();
            let raised = Body { feet: start.feet + Vec3::Y * 0.05 * start.radius, ..start };
            let wall = is_walled.then(|| meets(&raised, level)).flatten();
            let ceiling = || (by.y > 0.0 && got.y < 0.9 * by.y).then(|| meets(&start, by)).flatten();
            let hit = wall.or_else(ceiling).or(stride.ground.filter(|_| by.y < 0.0)).map(|hit| self.hit(hit));
            let footing = stride.ground.map_or(Footing::Air, |ground| Footing::On(ground.id, ground.part));
            Outcome { carried, by: got, footing, hit }
        })
    }

    fn limited(&self, by: Vec3) -> Vec3 {
        if by.length_squared().is_finite() { by.clamp_length_max(FARTHEST * self.unit()) } else { Vec3::ZERO }
    }

    fn slots_of(&self, ids: &[EntityId]) -> SmallVec<[u32; 4]> {
        ids.iter().filter(|&&id| self.get(id).is_some()).map(|id| id.index).collect()
    }

    fn hit(&self, Contact { id, point, normal, distance, .. }: Contact) -> Hit {
        Hit { entity: self.owner_of(id), point, normal, distance }
    }

    fn flat_hit(&self, FlatHit { slot, point, normal, distance }: FlatHit) -> Hit {
        let entity = slot.and_then(|slot| Some(self.entities.at_index(slot)?.0));
        Hit { entity, point: point.extend(0.0), normal: normal.extend(0.0), distance }
    }
}

fn slot_of(solid: usize) -> Option<u32> {
    u32::try_from(solid).ok()?.checked_sub(FIRST_ENTITY_ID)
}

/// Says whether a solid belongs to none of these slots.
fn outside(slots: &[u32]) -> impl Fn(usize) -> bool {
    |solid| slot_of(solid).is_none_or(|slot| !slots.contains(&slot))
}

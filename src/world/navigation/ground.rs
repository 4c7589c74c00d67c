//! Whether a body can walk in a straight line.
//!
//! Points on the ground have Y up. In space they are the world's, at the feet. The canvas is laid flat at a height of
//! 0, and a point there is the middle of the body.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rstar::primitives::Rectangle;
use rstar::{AABB, RTree};

use crate::level::triggers::is_brush_map;
use crate::physics::{SolidKey, Solids};
use crate::scene::Bounds;
use crate::world::World;
use crate::world::assets::FIRST_ENTITY_ID;
use crate::world::routes::Obstacle;

/// The highest step, as for the player: in metres, and in a brush map.
const STEP: f32 = 0.52;
const BRUSH_MAP_STEP: f32 = 18.5;
/// The upward part of the normal of the steepest floor.
const LEAST_LEVEL: f32 = 0.64;
/// A floor this many steps below is none.
const DEEPEST: f32 = 64.0;
/// Level strides are tested together, up to this many.
const LONGEST_RUN: u32 = 8;
/// No straight walk has more strides.
pub(super) const MOST_STRIDES: f32 = 256.0;

pub(super) fn ground_from_canvas(point: Vec3) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

/// What never changes in a level.
#[derive(Debug)]
pub(super) struct Terrain {
    /// The highest step, which is also the longest stride between two looks at the floor.
    pub step: f32,
    /// The walls of a flat level.
    canvas: Option<RTree<Rectangle<[f32; 2]>>>,
}

impl Terrain {
    pub fn new(world: &World) -> Self {
        let walls = || {
            let maps = world.level().rules.iter().flat_map(|rules| &rules.maps);
            let walls =
                maps.flat_map(|map| &map.flat_solids).filter(|(it, is_one_way)| !is_one_way && it.size().is_finite());
            walls.map(|(wall, _)| Rectangle::from_corners(wall.min.xy().into(), wall.max.xy().into())).collect()
        };
        Self {
            step: if is_brush_map(world.level()) { BRUSH_MAP_STEP } else { STEP * world.unit() },
            canvas: world.is_flat().then(|| RTree::bulk_load(walls())),
        }
    }
}

/// In space a body is a cylinder, and on the canvas a rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Size {
    /// Half its width, along X and Z.
    pub half: Vec2,
    pub height: f32,
    /// Whether it needs no floor.
    pub floats: bool,
}

/// A level as one size of body meets it.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub terrain: &'a Terrain,
    pub solids: &'a Solids,
    pub obstacles: &'a [Obstacle],
    pub size: Size,
}

impl Ground<'_> {
    /// The same for a body that is this share as wide.
    pub fn narrowed(self, share: f32) -> Self {
        Self { size: Size { half: self.size.half * share, ..self.size }, ..self }
    }

    pub fn strides(&self, from: Vec3, to: Vec3) -> f32 {
        from.xz().distance(to.xz()) / self.terrain.step
    }

    /// The height of the floor under a point, however far down. What is moving counts.
    pub fn floor_under(&self, point: Vec3) -> Option<f32> {
        if self.size.floats {
            return None;
        }
        let (step, accepts) = (self.terrain.step, |key| self.obstacle(key).is_some() || is_scenery(key));
        self.surface_below(point + Vec3::Y * step, DEEPEST * step, accepts).map(|[height, _]| height)
    }

    /// Where the body ends up if it walks straight to above or below `to`, unless a wall or a drop is in the way.
    pub fn walk(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let strides = Some(self.strides(from, to).ceil()).filter(|&strides| strides <= MOST_STRIDES)?;
        if self.size.floats {
            return Some(to.with_y(from.y)).filter(|&to| self.is_clear(from, to));
        }
        // The run from `start` to `at` is level, and is still to be tested for walls.
        let (mut start, mut at) = (from, from);
        for stride in 1..=strides as u32 {
            let ahead = if stride == strides as u32 { to } else { from.lerp(to, stride as f32 / strides) };
            let next = ahead.with_y(self.footing(ahead.with_y(at.y))?);
            let is_level = (next.y - start.y).abs() < 0.01 * self.terrain.step;
            if !is_level || stride % LONGEST_RUN == 0 || stride == strides as u32 {
                let is_clear = match is_level || start == at {
                    true => self.is_clear(start, next),
                    false => self.is_clear(start, at) && self.is_clear(at, next),
                };
                // A stride is tested above its higher end.
                start = (is_clear && (is_level || next.y > at.y || self.fits(next))).then_some(next)?;
            }
            at = next;
        }
        Some(at)
    }

    /// As `walk`, but it has to end on the floor that `to` is on.
    pub fn walk_onto(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.walk(from, to).filter(|end| (end.y - to.y).abs() <= self.terrain.step)
    }

    /// The farthest point that the body gets to on the way to `to`.
    pub fn approach(&self, from: Vec3, to: Vec3) -> Vec3 {
        self.walk(from, to).unwrap_or_else(|| {
            let (mut reached, mut blocked) = (from, to);
            for _ in 0..6 {
                let middle = reached.midpoint(blocked);
                match self.walk(reached, middle) {
                    Some(end) => reached = end,
                    None => blocked = middle,
                }
            }
            reached
        })
    }

    /// Whether the body has room to stand here.
    pub fn fits(&self, at: Vec3) -> bool {
        self.is_clear(at, at)
    }

    /// An obstacle, moving or not, that a short move would run into.
    pub fn obstacle_between(&self, from: Vec3, to: Vec3) -> Option<SolidKey> {
        match self.terrain.canvas {
            _ if self.obstacles.is_empty() => None,
            Some(_) => self.obstacles.iter().find(|it| self.meets(from, to, it.bounds())).map(|it| it.key),
            None => self.solid_between(from, to, |key| self.obstacle(key).is_some()),
        }
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let Some(walls) = &self.terrain.canvas else {
            return self.solid_between(from, to, |key| self.is_in_plans(key)).is_none();
        };
        let (min, max) = (from.min(to).xz() - self.size.half, from.max(to).xz() + self.size.half);
        let on_ground = |[x, z]: [f32; 2]| Vec3::new(x, 0.0, z);
        let near = walls.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into()));
        let walls = near.map(|wall| Bounds { min: on_ground(wall.lower()), max: on_ground(wall.upper()) });
        let obstacles = self.obstacles.iter().filter(|it| !it.is_passing).map(Obstacle::bounds);
        !walls.chain(obstacles).any(|bounds| self.meets(from, to, bounds))
    }

    /// On the canvas.
    fn meets(&self, from: Vec3, to: Vec3, bounds: Bounds) -> bool {
        span_in([from.xz(), to.xz()], bounds.min.xz() - self.size.half, bounds.max.xz() + self.size.half).is_some()
    }

    fn solid_between(&self, from: Vec3, to: Vec3, accepts: impl Fn(SolidKey) -> bool) -> Option<SolidKey> {
        let bottom = from.y.max(to.y) + self.clearance();
        let height = (from.y.min(to.y) + self.size.height - bottom).max(0.1 * self.terrain.step);
        let ends = [from, to].map(|end| end.with_y(bottom + height / 2.0));
        self.solids.in_the_way(ends, self.size.half.x, height, accepts)
    }

    /// What is lower than this does not block the body. A wide one reaches over more than one stair.
    fn clearance(&self) -> f32 {
        let (Size { half, height, floats }, step) = (self.size, self.terrain.step);
        if floats { 0.1 * step } else { (1.2 * half.x).min(height / 2.0).max(step) }
    }

    /// The height of a floor that is within a step of a point.
    fn footing(&self, point: Vec3) -> Option<f32> {
        // From high enough to meet the top of a block, and not a face that is buried in it.
        let (step, clearance) = (self.terrain.step, self.clearance());
        let above = (clearance + step).min(self.size.height).max(clearance);
        let [height, level] = self.surface_below(point + Vec3::Y * above, above + step, |key| self.is_in_plans(key))?;
        (level >= LEAST_LEVEL && height <= point.y + step).then_some(height)
    }

    fn surface_below(&self, point: Vec3, depth: f32, accepts: impl Fn(SolidKey) -> bool + Copy) -> Option<[f32; 2]> {
        // A ray can slip through the seam between two tiles.
        let aside = Vec3::new(0.03, 0.0, 0.02) * self.terrain.step;
        [point, point + aside].into_iter().find_map(|point| self.solids.surface_below(point, depth, accepts))
    }

    fn is_in_plans(&self, key: SolidKey) -> bool {
        self.obstacle(key).map_or(is_scenery(key), |obstacle| !obstacle.is_passing)
    }

    fn obstacle(&self, key: SolidKey) -> Option<&Obstacle> {
        self.obstacles.binary_search_by_key(&key, |obstacle| obstacle.key).ok().map(|index| &self.obstacles[index])
    }
}

fn is_scenery((id, _): SolidKey) -> bool {
    id < FIRST_ENTITY_ID as usize
}

/// The shares of its length at which a line enters and leaves a rectangle. One that only grazes it does neither.
pub(super) fn span_in([from, to]: [Vec2; 2], min: Vec2, max: Vec2) -> Option<[f32; 2]> {
    if from.min(to).cmpge(max).any() || from.max(to).cmple(min).any() {
        return None;
    }
    // Along an axis that the line does not move on, these are infinite.
    let (a, b) = ((min - from) / (to - from), (max - from) / (to - from));
    let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
    (enters < leaves).then_some([enters, leaves])
}

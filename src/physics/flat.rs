//! Collision on the canvas: boxes along the axes, in a spatial hash. Y is down.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use glam::{IVec2, Vec2};
use smallvec::SmallVec;

use crate::scene::Bounds;

/// Boxes that overlap by no more pixels than this only touch. So rounding catches nothing on a seam between tiles.
const SLOP: f32 = 1.0 / 64.0;
/// A box is tested by every query if it covers more cells than this, or if the hash already has so many entries.
const MOST_CELLS: i64 = 1024;
const MOST_ENTRIES: usize = 1 << 23;
/// The most pieces that a long move or a long ray is cut into.
const MOST_PIECES: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl From<Bounds> for Rect {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.truncate(), max: bounds.max.truncate() }
    }
}

impl Rect {
    fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    fn swept(self, by: Vec2) -> Self {
        Self { min: self.min + by.min(Vec2::ZERO) - SLOP, max: self.max + by.max(Vec2::ZERO) + SLOP }
    }

    fn overlaps_along(self, other: Self, axis: usize) -> bool {
        self.max[axis] - other.min[axis] > SLOP && other.max[axis] - self.min[axis] > SLOP
    }

    fn overlaps(self, other: Self) -> bool {
        self.overlaps_along(other, 0) && self.overlaps_along(other, 1)
    }

    /// The two moves along an axis that would take it clear of another, the shorter first.
    fn ways_out(self, other: Self, axis: usize) -> [f32; 2] {
        let (back, on) = (other.min[axis] - self.max[axis], other.max[axis] - self.min[axis]);
        if -back <= on { [back, on] } else { [on, back] }
    }
}

/// Where a ray or a moving box meets a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FlatHit {
    /// The solid's slot. Scenery has none.
    pub slot: Option<u32>,
    pub point: Vec2,
    pub normal: Vec2,
    pub distance: f32,
}

#[derive(Clone, Copy, Debug)]
struct Solid {
    rect: Rect,
    is_one_way: bool,
    /// Its corner as of the last step in which it moved, how far that step carried it, and which step it was.
    settled: Vec2,
    motion: Vec2,
    epoch: u64,
}

/// The scenery's boxes, which never change, and a box for each slot that is given one.
///
/// No answer depends on the order in which the boxes were added, so a restored game goes on as the saved one would have.
#[derive(Clone, Debug)]
pub(crate) struct FlatSolids {
    /// The scenery's, and then the slots'.
    solids: Vec<Option<Solid>>,
    scenery: u32,
    cell: f32,
    cells: HashMap<IVec2, SmallVec<[u32; 4]>, RandomState>,
    entries: usize,
    large: Vec<u32>,
    epoch: u64,
}

impl FlatSolids {
    /// Each box comes with whether it is one-way. `tile` is the side of a usual one.
    pub fn new(scenery: impl IntoIterator<Item = (Rect, bool)>, tile: f32) -> Self {
        let (solids, cells, large) = Default::default();
        let mut flat = Self { solids, scenery: 0, cell: 2.0 * tile.max(1.0), cells, entries: 0, large, epoch: 0 };
        for (slot, solid) in (0..).zip(scenery) {
            flat.set(slot, Some(solid), false);
        }
        flat.scenery = flat.solids.len() as u32;
        flat
    }

    /// No solid carries anything until it is set again.
    pub fn forget_motion(&mut self) {
        self.epoch += 1;
    }

    /// Gives a slot its box, or none. If it `carries`, what stands on it goes along.
    pub fn set(&mut self, slot: u32, solid: Option<(Rect, bool)>, carries: bool) {
        let index = self.scenery + slot;
        let earlier = self.solid(index).filter(|_| carries).map(|solid| solid.settled);
        let solid = solid.filter(|(rect, _)| rect.min.is_finite() && rect.max.is_finite()).map(|(rect, is_one_way)| {
            let motion = earlier.map_or(Vec2::ZERO, |earlier| rect.min - earlier);
            Solid { rect, is_one_way, settled: rect.min, motion, epoch: self.epoch }
        });
        self.replace(index, solid);
    }

    /// Moves a slot's box within a step, so that two movers never take the same room.
    pub fn shift(&mut self, slot: u32, to: Rect) {
        if let Some(&solid) = self.solid(self.scenery + slot) {
            self.replace(self.scenery + slot, Some(Solid { rect: to, ..solid }));
        }
    }

    /// Removes the boxes of the slots from `count` on.
    pub fn truncate(&mut self, count: u32) {
        (self.scenery + count..self.solids.len() as u32).for_each(|index| self.replace(index, None));
    }

    fn replace(&mut self, index: u32, solid: Option<Solid>) {
        if solid.is_none() && self.solid(index).is_none() {
            return;
        }
        self.solids.resize(self.solids.len().max(index as usize + 1), None);
        let before = std::mem::replace(&mut self.solids[index as usize], solid);
        let [before, after] = [before, solid].map(|solid| solid.map(|solid| self.span(solid.rect)));
        if before != after {
            before.into_iter().for_each(|span| self.unlist(index, span));
            after.into_iter().for_each(|span| self.list(index, span));
        }
    }

    fn list(&mut self, index: u32, span: Span) {
        if span.count() > MOST_CELLS || self.entries > MOST_ENTRIES {
            return self.large.push(index);
        }
        span.cells().for_each(|cell| self.cells.entry(cell).or_default().push(index));
        self.entries += span.count() as usize;
    }

    fn unlist(&mut self, index: u32, span: Span) {
        if let Some(place) = self.large.iter().position(|&large| large == index) {
            self.large.swap_remove(place);
            return;
        }
        for cell in span.cells() {
            let Some(indices) = self.cells.get_mut(&cell) else { continue };
            indices.retain(|listed| *listed != index);
            if indices.is_empty() {
                self.cells.remove(&cell);
            }
        }
        self.entries -= span.count() as usize;
    }

    fn solid(&self, index: u32) -> Option<&Solid> {
        self.solids.get(index as usize)?.as_ref()
    }

    fn span(&self, rect: Rect) -> Span {
        let cell_of = |point: Vec2| (point / self.cell).clamp(Vec2::splat(-1e9), Vec2::splat(1e9)).floor().as_ivec2();
        Span { first: cell_of(rect.min), last: cell_of(rect.max) }
    }

    fn motion_of(&self, solid: &Solid) -> Vec2 {
        if solid.epoch == self.epoch { solid.motion } else { Vec2::ZERO }
    }

    /// How far a slot's box carried what stands on it in the last step.
    pub fn carried(&self, slot: u32) -> Vec2 {
        self.solid(self.scenery + slot).map_or(Vec2::ZERO, |solid| self.motion_of(solid))
    }

    /// The solids but for those of some slots.
    pub fn ignoring<'a>(&'a self, slots: &'a [u32]) -> FlatQueries<'a> {
        FlatQueries { flat: self, ignored: slots }
    }

    /// Whether moving a slot's box would press a body against another solid.
    pub fn would_crush(&self, slot: u32, by: Vec2, body: Rect) -> bool {
        let Some(solid) = self.solid(self.scenery + slot).filter(|solid| !solid.is_one_way) else { return false };
        let way_out = |rect: Rect| {
            let [across, down] = [0, 1].map(|axis| body.ways_out(rect, axis)[0]);
            body.overlaps(rect).then_some(if across.abs() < down.abs() { (0, across) } else { (1, down) })
        };
        let Some((axis, push)) = way_out(solid.rect.moved(by)) else { return false };
        let is_leaving = way_out(solid.rect).is_some_and(|(_, before)| push.abs() <= before.abs());
        !is_leaving && !self.ignoring(&[slot]).is_free(body, axis, push)
    }
}

/// The cells from one corner to the other.
#[derive(Clone, Copy, PartialEq)]
struct Span {
    first: IVec2,
    last: IVec2,
}

impl Span {
    fn count(self) -> i64 {
        (self.last - self.first + 1).max(IVec2::ZERO).as_i64vec2().element_product()
    }

    fn cells(self) -> impl Iterator<Item = IVec2> {
        let rows = if self.count() == 0 { 0..0 } else { self.first.y..self.last.y + 1 };
        rows.flat_map(move |y| (self.first.x..self.last.x + 1).map(move |x| IVec2::new(x, y)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FlatQueries<'a> {
    flat: &'a FlatSolids,
    ignored: &'a [u32],
}

impl FlatQueries<'_> {
    /// Of the solids near a box, the one with the least `measure`, and of those the first.
    fn least(&self, near: Rect, measure: impl Fn(&Solid) -> Option<f32>) -> Option<(f32, u32, &Solid)> {
        let (flat, mut best) = (self.flat, None::<(f32, u32, &Solid)>);
        let mut visit = |index: u32| {
            if let Some(solid) = flat.solid(index)
                && let Some(value) = measure(solid)
                && best.is_none_or(|(least, first, _)| (value, index) < (least, first))
                && self.slot_of(index).is_none_or(|slot| !self.ignored.contains(&slot))
            {
                best = Some((value, index, solid));
            }
        };
        let span = flat.span(near);
        if span.count() > flat.solids.len() as i64 {
            (0..flat.solids.len() as u32).for_each(visit);
        } else {
            span.cells().filter_map(|cell| flat.cells.get(&cell)).flatten().for_each(|&index| visit(index));
            flat.large.iter().copied().for_each(visit);
        }
        best
    }

    fn slot_of(&self, index: u32) -> Option<u32> {
        index.checked_sub(self.flat.scenery)
    }

    /// Whether a box is in a solid. One-way solids do not count.
    pub fn is_blocked(&self, rect: Rect) -> bool {
        self.least(rect, |solid| (!solid.is_one_way && solid.rect.overlaps(rect)).then_some(0.0)).is_some()
    }

    /// The first solid in the way of a move along an axis, and the gap to it. One that the box is in does not count.
    fn obstacle(&self, rect: Rect, axis: usize, by: f32) -> Option<(f32, u32, &Solid)> {
        self.least(rect.swept(Vec2::AXES[axis] * by), |solid| {
            let other = solid.rect;
            let gap = if by > 0.0 { other.min[axis] - rect.max[axis] } else { rect.min[axis] - other.max[axis] };
            let blocks = !solid.is_one_way || axis == 1 && by > 0.0;
            (blocks && gap >= -SLOP && gap < by.abs() && rect.overlaps_along(other, 1 - axis)).then_some(gap)
        })
    }

    fn is_free(&self, rect: Rect, axis: usize, by: f32) -> bool {
        self.obstacle(rect, axis, by).is_none_or(|(gap, ..)| gap >= by.abs() - SLOP)
    }

    fn sweep(&self, rect: Rect, axis: usize, by: f32) -> Option<FlatHit> {
        let (distance, index, solid) = if by == 0.0 { None } else { self.obstacle(rect, axis, by) }?;
        let normal = Vec2::AXES[axis] * -by.signum();
        let point = rect.min.midpoint(rect.max).max(solid.rect.min).min(solid.rect.max);
        Some(FlatHit { slot: self.slot_of(index), point, normal, distance })
    }

    /// Moves a box across and then down, sliding along what it meets. Returns how far it got, and what stopped it on each axis.
    pub fn slide(&self, rect: Rect, by: Vec2) -> (Vec2, [Option<FlatHit>; 2]) {
        // In pieces, so that a long diagonal does not go round what lies on it.
        let pieces = (by.abs() / (rect.max - rect.min).max(Vec2::ONE)).min_element().ceil().clamp(1.0, MOST_PIECES);
        let (mut moved, mut hits) = (Vec2::ZERO, [None; 2]);
        for axis in (0..pieces as u32).flat_map(|_| [0, 1]) {
            let piece = by[axis] / pieces;
            let hit = self.sweep(rect.moved(moved), axis, piece);
            let so_far = moved.length();
            moved[axis] += hit.map_or(piece, |hit| hit.distance * piece.signum());
            hits[axis] = hits[axis].or(hit.map(|hit| FlatHit { distance: so_far + hit.distance.max(0.0), ..hit }));
        }
        (moved, hits)
    }

    /// What a box stands on.
    pub fn ground(&self, rect: Rect) -> Option<FlatHit> {
        self.sweep(rect, 1, 2.0 * SLOP)
    }

    /// The shortest move that takes a box out of a solid that it is in, if there is room within its own size.
    pub fn way_out(&self, rect: Rect) -> Vec2 {
        let has_come_in = |solid: &Solid| {
            // A one-way platform lifts what was above it before it rose.
            let was_below = || solid.rect.min.y - self.flat.motion_of(solid).y >= rect.max.y - SLOP;
            (solid.rect.overlaps(rect) && (!solid.is_one_way || was_below())).then_some(0.0)
        };
        let Some((.., solid)) = self.least(rect, has_come_in) else { return Vec2::ZERO };
        let reach = (rect.max - rect.min).max_element() + self.flat.motion_of(solid).length();
        let all = [1, 0].into_iter().flat_map(|axis| rect.ways_out(solid.rect, axis).map(|by| (axis, by)));
        all.filter(|&(axis, by)| by.abs() <= reach && (!solid.is_one_way || axis == 1 && by < 0.0))
            .filter(|&(axis, by)| self.is_free(rect, axis, by) && !self.is_blocked(rect.moved(Vec2::AXES[axis] * by)))
            .min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
            .map_or(Vec2::ZERO, |(axis, by)| Vec2::AXES[axis] * by)
    }

    /// Corner correction: if a move along an axis is blocked, the step aside of at most `reach` that would clear it.
    pub fn way_round(&self, rect: Rect, axis: usize, by: f32, reach: f32) -> Option<f32> {
        let ((.., solid), other) = (self.obstacle(rect, axis, by)?, 1 - axis);
        rect.ways_out(solid.rect, other).into_iter().find(|&aside| {
            aside.abs() <= reach
                && self.is_free(rect, other, aside)
                && self.obstacle(rect.moved(Vec2::AXES[other] * aside), axis, by).is_none()
        })
    }

    /// The first edge on the way from `from` to `from + by`. From inside a solid, that is where it comes out.
    /// A one-way solid has only its top.
    pub fn ray(&self, from: Vec2, by: Vec2) -> Option<FlatHit> {
        let (direction, length) = (by.try_normalize()?, by.length());
        let pieces = (length / (4.0 * self.flat.cell)).ceil().clamp(1.0, MOST_PIECES);
        let (distance, index, solid) = (0..pieces as u32).find_map(|piece| {
            let (start, end) = (from + by * (piece as f32 / pieces), length * ((piece + 1) as f32 / pieces));
            let distance = |solid: &Solid| Some(crossing(solid, from, direction)?.0).filter(|&it| it <= end);
            self.least(Rect { min: start, max: start }.swept(by / pieces), distance)
        })?;
        let (_, axis) = crossing(solid, from, direction)?;
        let normal = Vec2::AXES[axis] * -direction[axis].signum();
        Some(FlatHit { slot: self.slot_of(index), point: from + direction * distance, normal, distance })
    }
}

/// The slab test: the distance to the edge that a ray crosses first, and the axis that the edge faces along.
fn crossing(solid: &Solid, from: Vec2, direction: Vec2) -> Option<(f32, usize)> {
    let (mut enter, mut leave) = ((f32::NEG_INFINITY, 0), (f32::INFINITY, 0));
    for axis in [0, 1] {
        let (low, high) = (solid.rect.min[axis] - from[axis], solid.rect.max[axis] - from[axis]);
        if direction[axis] == 0.0 {
            // Along an edge it is in the box above or to the left. So it skims a floor, and slips through no seam.
            if low >= 0.0 || high < 0.0 {
                return None;
            }
            continue;
        }
        let (one, other) = (low / direction[axis], high / direction[axis]);
        enter = if one.min(other) >= enter.0 { (one.min(other), axis) } else { enter };
        leave = if one.max(other) < leave.0 { (one.max(other), axis) } else { leave };
    }
    let is_outside = enter.0 >= -SLOP;
    let blocks = !solid.is_one_way || is_outside && enter.1 == 1 && direction.y > 0.0;
    (blocks && enter.0 <= leave.0 && leave.0 > SLOP).then_some(if is_outside {
        (enter.0.max(0.0), enter.1)
    } else {
        leave
    })
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn rect(min: Vec2, size: Vec2) -> Rect {
        Rect { min, max: min + size }
    }

    fn point(random: &mut fastrand::Rng, side: f32) -> Vec2 {
        (vec2(random.f32(), random.f32()) - 0.5) * side
    }

    /// Small and large boxes, of which the last half have been moved about.
    fn clutter(random: &mut fastrand::Rng) -> (FlatSolids, Vec<Rect>) {
        let mut any = |index: usize| {
            let size = if index % 50 == 7 { vec2(9000.0, 20.0) } else { point(random, 40.0).abs() + 0.5 };
            rect(point(random, 600.0), size)
        };
        let mut rects: Vec<_> = (0..100).map(&mut any).collect();
        let mut flat = FlatSolids::new(rects.iter().map(|&rect| (rect, false)), 8.0);
        (0..130).for_each(|slot| flat.set(slot, Some((any(slot as usize), false)), true));
        flat.truncate(100);
        for slot in 0..100 {
            rects.push(any(slot as usize + 1));
            flat.set(slot, Some((rects[rects.len() - 1], false)), true);
        }
        (flat, rects)
    }

    #[test]
    fn the_hash_finds_what_a_test_of_every_box_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let (flat, rects) = clutter(&mut random);
        for _ in 0..2000 {
            let (body, by) = (rect(point(&mut random, 700.0), vec2(6.0, 9.0)), point(&mut random, 900.0));
            assert_eq!(flat.ignoring(&[]).is_blocked(body), rects.iter().any(|rect| rect.overlaps(body)));
            let solid = |&rect| Solid { rect, is_one_way: false, settled: Vec2::ZERO, motion: Vec2::ZERO, epoch: 0 };
            let distances = rects.iter().filter_map(|rect| Some(crossing(&solid(rect), body.min, by.normalize())?.0));
            let nearest = distances.filter(|&distance| distance <= by.length()).reduce(f32::min);
            assert_eq!(flat.ignoring(&[]).ray(body.min, by).map(|hit| hit.distance), nearest);
        }
    }

    #[test]
    fn no_move_ends_in_a_solid() {
        let mut random = fastrand::Rng::with_seed(2);
        let (flat, _) = clutter(&mut random);
        let (solids, mut hits) = (flat.ignoring(&[]), 0);
        for _ in 0..200 {
            let mut body = rect(point(&mut random, 600.0), vec2(6.0, 9.0));
            for _ in 0..if solids.is_blocked(body) { 0 } else { 30 } {
                let (moved, stops) = solids.slide(body, point(&mut random, 80.0));
                (body, hits) = (body.moved(moved), hits + stops.iter().flatten().count());
                assert!(!solids.is_blocked(body), "{body:?}");
            }
        }
        assert!(hits > 500, "{hits}");
    }

    #[test]
    fn nothing_is_fast_enough_to_pass_through_a_thin_wall() {
        let flat = FlatSolids::new([(rect(vec2(100.0, -1e6), vec2(0.5, 2e6)), false)], 8.0);
        for by in [vec2(1e3, 0.0), vec2(1e5, 1e5), vec2(1e6, -3.0)] {
            let (moved, [wall, _]) = flat.ignoring(&[]).slide(rect(Vec2::ZERO, Vec2::splat(2.0)), by);
            assert_eq!((moved.x, wall.map(|hit| hit.normal)), (98.0, Some(Vec2::NEG_X)));
        }
    }

    #[test]
    fn a_box_that_is_pressed_to_a_row_of_tiles_catches_on_no_seam() {
        for (origin, tile) in [(0.0, 8.0), (30_000.3, 7.3)] {
            let floor =
                (0..200).map(|index| (rect(vec2(origin + index as f32 * tile, origin), Vec2::splat(tile)), false));
            let flat = FlatSolids::new(floor, tile);
            let (mut at, size) = (Vec2::splat(origin) - Vec2::Y * 20.0, vec2(5.7, 9.1));
            for _ in 0..1000 {
                let (moved, [wall, _]) = flat.ignoring(&[]).slide(rect(at, size), vec2(1.13, 3.0));
                assert_eq!(wall, None);
                at += moved;
            }
            assert!((at.y + size.y - origin).abs() < SLOP && flat.ignoring(&[]).ground(rect(at, size)).is_some());
        }
    }

    #[test]
    fn a_ray_along_a_seam_is_stopped() {
        let flat = FlatSolids::new([0.0, 8.0].map(|x| (rect(vec2(x, 16.0), Vec2::splat(8.0)), false)), 8.0);
        let hit = flat.ignoring(&[]).ray(vec2(8.0, 0.0), vec2(0.0, 99.0)).unwrap();
        assert_eq!((hit.point, hit.normal), (vec2(8.0, 16.0), Vec2::NEG_Y));
    }
}

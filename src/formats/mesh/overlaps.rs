//! What shows of brushes that touch or overlap.

use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::level::geometry::{Brush, Face, Plane};

/// The most brushes that one face is held against, which keeps a heap of them from taking quadratic time.
const MOST_NEIGHBOURS: usize = 64;

fn envelope(corners: impl Iterator<Item = DVec3>, margin: f64) -> AABB<[f64; 3]> {
    let (low, high) = corners.fold((DVec3::MAX, DVec3::MIN), |(low, high), corner| (low.min(corner), high.max(corner)));
    AABB::from_corners((low - margin).into(), (high + margin).into())
}

/// Brushes that may hide parts of each other. Each comes with whether it hides anything.
pub(super) struct Overlaps<'a, T> {
    brushes: &'a [(Brush<T>, bool)],
    tree: RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>,
}

impl<'a, T: Clone> Overlaps<'a, T> {
    pub fn new(brushes: &'a [(Brush<T>, bool)]) -> Self {
        let entry = |(index, (brush, _)): (usize, &(Brush<T>, bool))| {
            GeomWithData::new(envelope(brush.corners(), brush.tolerance).into(), index)
        };
        let hiding = brushes.iter().enumerate().filter(|(_, brush)| brush.1);
        Self { brushes, tree: RTree::bulk_load(hiding.map(entry).collect()) }
    }

    /// What shows of a face of the brush `owner`. One that is wholly within another brush is gone. Where two lie in one
    /// plane and would flicker, the later brush wins, as it does in a compiler. Nothing else is cut, since cuts can crack.
    pub fn visible(&self, owner: usize, face: &Face<T>) -> Vec<Vec<DVec3>> {
        let (mut pieces, own) = (vec![face.polygon.clone()], self.brushes[owner].0.tolerance);
        let neighbours = self.tree.locate_in_envelope_intersecting(envelope(face.polygon.iter().copied(), own));
        for index in neighbours.map(|entry| entry.data).filter(|&other| other != owner).take(MOST_NEIGHBOURS) {
            let other = &self.brushes[index].0;
            let (planes, tolerance) = (|| other.faces.iter().map(|face| face.plane), own.max(other.tolerance));
            let is_rival =
                planes().any(|it| it.normal.dot(face.plane.normal) > 0.0 && it.holds(&face.polygon, tolerance));
            if is_rival && index < owner {
                continue;
            }
            pieces.retain(|piece| planes().any(|plane| plane.is_below_any(piece, tolerance)));
            if is_rival && pieces.len() < MOST_NEIGHBOURS {
                pieces = pieces.into_iter().flat_map(|piece| outside(piece, planes(), tolerance)).collect();
            }
        }
        pieces
    }
}

/// The parts of a polygon that are outside a brush. One that only touches it stays whole.
fn outside(polygon: Vec<DVec3>, planes: impl Iterator<Item = Plane>, tolerance: f64) -> Vec<Vec<DVec3>> {
    let (mut inside, mut parts) = (polygon.clone(), Vec::new());
    for plane in planes {
        if plane.is_below_any(&inside, tolerance) {
            let mut part = inside.clone();
            plane.flipped().clip(&mut part, tolerance);
            parts.push(part);
            plane.clip(&mut inside, tolerance);
        }
    }
    if inside.is_empty() { vec![polygon] } else { parts }
}

//! The parts of a cage that can be picked.

use glam::DVec3;

use super::cage::{Cage, Shape};
use crate::level::geometry::Spline;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ElementKind {
    Face,
    Edge,
    Vertex,
    Point,
    Row,
    Column,
    Doorway,
}

impl ElementKind {
    pub fn plural(self) -> &'static str {
        ["faces", "edges", "vertices", "points", "rows", "columns", "doorways"][self as usize]
    }
}

#[derive(Clone)]
pub struct Element {
    /// Among those of its kind in the cage.
    pub index: usize,
    /// In the level's coordinates.
    pub at: DVec3,
    /// Those that move with it.
    pub points: Vec<usize>,
}

impl Cage {
    pub fn element_kinds(&self) -> &'static [ElementKind] {
        match self.shape {
            Shape::Brush(_) | Shape::Mesh => &[ElementKind::Face, ElementKind::Edge, ElementKind::Vertex],
            Shape::Patch { .. } => &[ElementKind::Point, ElementKind::Row, ElementKind::Column],
            Shape::Curve { .. } => &[ElementKind::Point],
            Shape::Room(_) => &[ElementKind::Doorway],
        }
    }

    pub fn elements(&self, kind: ElementKind) -> Vec<Element> {
        let count = self.points.len();
        let sets: Vec<Vec<usize>> = match (kind, &self.shape) {
            (ElementKind::Face, _) => self.faces.clone(),
            (ElementKind::Edge, _) => self.edges().into_iter().map(Vec::from).collect(),
            (ElementKind::Row, &Shape::Patch { width }) => {
                (0..count).step_by(width).map(|it| (it..it + width).collect()).collect()
            }
            (ElementKind::Column, &Shape::Patch { width }) => {
                (0..width).map(|it| (it..count).step_by(width).collect()).collect()
            }
            _ => (0..count).map(|index| vec![index]).collect(),
        };
        let element = |(index, mut points): (usize, Vec<usize>)| {
            let at = points.iter().map(|&point| self.point(point)).sum::<DVec3>() / points.len().max(1) as f64;
            // An anchor takes its handles along.
            if let Shape::Curve { spline: Spline::Bezier, curve, .. } = &self.shape
                && index % 3 == 0
            {
                points.extend(index.checked_sub(1).or(curve.is_closed.then_some(count - 1)));
                points.extend(Some(index + 1).filter(|&next| next < count));
            }
            Element { index, at, points }
        };
        let mut seen = std::collections::HashSet::new();
        // Of several at one place, only one can be picked.
        sets.into_iter()
            .enumerate()
            .map(element)
            .filter(|it| seen.insert((it.at + 0.0).to_array().map(f64::to_bits)))
            .collect()
    }

    /// Whether each point is one of some elements'. On a surface, so are those at the same places, or a seam would open.
    pub fn points_of(&self, elements: &[Element]) -> Vec<bool> {
        let mut is_held = vec![false; self.points.len()];
        elements.iter().flat_map(|element| &element.points).for_each(|&index| is_held[index] = true);
        if matches!(self.shape, Shape::Mesh | Shape::Patch { .. }) {
            let bits = |point: &DVec3| (point + 0.0).to_array().map(f64::to_bits);
            let held = self.points.iter().zip(&is_held).filter(|(_, is_held)| **is_held);
            let places: std::collections::HashSet<_> = held.map(|(point, _)| bits(point)).collect();
            is_held = self.points.iter().map(|point| places.contains(&bits(point))).collect();
        }
        is_held
    }
}

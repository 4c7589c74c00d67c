//! From the planes of brushes to their polygons.

use glam::{DVec2, DVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::parse::{LARGEST, MapBrush, MapFace};

/// Points this near a plane lie on it.
const THIN: f64 = 1e-3;
/// The most brushes that one face is held against, which keeps a heap of them from taking quadratic time.
const MOST_NEIGHBOURS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Plane {
    /// Outward.
    pub normal: DVec3,
    distance: f64,
}

impl Plane {
    fn through([a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (a - b).cross(c - b).try_normalize()?;
        Some(Self { normal, distance: normal.dot(b) })
    }

    fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    fn flipped(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }

    fn holds(self, polygon: &[DVec3]) -> bool {
        polygon.iter().all(|&corner| self.height(corner).abs() <= THIN)
    }

    /// A square larger than any map. Its sides lie along axes where they can, so that cuts are exact.
    fn square(self) -> Vec<DVec3> {
        let across = self.normal.cross(DVec3::AXES[self.normal.abs().min_position()]).normalize() * 4.0 * LARGEST;
        let (center, along) = (self.normal * self.distance, self.normal.cross(across));
        vec![center + across + along, center - across + along, center - across - along, center + across - along]
    }

    /// Keeps the part of a convex polygon that is not above the plane.
    fn clip(self, polygon: &mut Vec<DVec3>) {
        if polygon.iter().all(|&corner| self.height(corner) <= THIN) {
            return;
        }
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (start, end) = (self.height(from), self.height(to));
            if start <= THIN {
                kept.push(from);
            }
            if start.min(end) < -THIN && start.max(end) > THIN {
                kept.push(from.lerp(to, start / (start - end)));
            }
        }
        *polygon = if kept.len() < 3 { Vec::new() } else { kept };
    }
}

pub(super) struct Side<'a> {
    pub face: &'a MapFace<'a>,
    pub plane: Plane,
    pub polygon: Vec<DVec3>,
}

impl Side<'_> {
    /// Where a point of the side is in its texture, in pixels.
    pub fn pixel_at(&self, point: DVec3) -> DVec2 {
        let [across, down] = self.face.axes.unwrap_or_else(|| standard_axes(self.plane.normal, self.face.rotation));
        DVec2::new(across.dot(point), down.dot(point)) / self.face.scale + self.face.offset
    }
}

/// The Standard layout projects along the axis nearest the normal. Of two that are as near, Z wins, and then X.
fn standard_axes(normal: DVec3, degrees: f64) -> [DVec3; 2] {
    let size = normal.abs() + DVec3::new(1e-9, 0.0, 2e-9);
    let [across, down] = match size.max_position() {
        0 => [DVec3::Y, DVec3::NEG_Z],
        1 => [DVec3::X, DVec3::NEG_Z],
        _ => [DVec3::X, DVec3::NEG_Y],
    };
    let (sine, cosine) = degrees.to_radians().sin_cos();
    [across * cosine - down * sine, down * cosine + across * sine]
}

/// The sides of a brush, unless its planes enclose no space, or no end of it.
pub(super) fn sides<'a>(brush: &'a MapBrush<'a>) -> Option<Vec<Side<'a>>> {
    let planes: Vec<_> = brush.faces.iter().filter_map(|face| Some((face, Plane::through(face.points)?))).collect();
    let mut sides = Vec::new();
    for (index, &(face, plane)) in planes.iter().enumerate() {
        let mut polygon = plane.square();
        for (_, other) in &planes {
            other.clip(&mut polygon);
        }
        let is_repeat = planes[..index].iter().any(|(_, other)| other.holds(&polygon));
        if !polygon.is_empty() && !is_repeat {
            // Neighbouring sides must agree on their corners to the last bit, or light would leak between them.
            polygon.iter_mut().for_each(|corner| *corner = (*corner * 1024.0).round() / 1024.0);
            sides.push(Side { face, plane, polygon });
        }
    }
    let is_bounded =
        sides.iter().flat_map(|side| &side.polygon).all(|corner| corner.abs().max_element() <= 2.0 * LARGEST);
    (sides.len() >= 4 && is_bounded).then_some(sides)
}

fn envelope<'a>(corners: impl Iterator<Item = &'a DVec3>) -> AABB<[f64; 3]> {
    let (low, high) =
        corners.fold((DVec3::MAX, DVec3::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)));
    AABB::from_corners((low - THIN).into(), (high + THIN).into())
}

/// Brushes that may hide parts of each other. Each comes with whether it hides anything.
pub(super) struct Overlaps<'a> {
    brushes: &'a [(Vec<Side<'a>>, bool)],
    tree: RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>,
}

impl<'a> Overlaps<'a> {
    pub fn new(brushes: &'a [(Vec<Side<'a>>, bool)]) -> Self {
        let entry = |(index, (sides, _)): (usize, &(Vec<Side<'_>>, bool))| {
            GeomWithData::new(envelope(sides.iter().flat_map(|side| &side.polygon)).into(), index)
        };
        Self {
            brushes,
            tree: RTree::bulk_load(brushes.iter().enumerate().filter(|(_, brush)| brush.1).map(entry).collect()),
        }
    }

    /// What shows of a side of the brush `owner`. One that is wholly within another brush is gone. Where two lie in one
    /// plane and would flicker, the later brush wins, as it does in a compiler. Nothing else is cut, since cuts can crack.
    pub fn visible(&self, owner: usize, side: &Side<'_>) -> Vec<Vec<DVec3>> {
        let mut pieces = vec![side.polygon.clone()];
        let neighbours = self.tree.locate_in_envelope_intersecting(envelope(side.polygon.iter()));
        for other in neighbours.map(|entry| entry.data).filter(|&other| other != owner).take(MOST_NEIGHBOURS) {
            let planes = || self.brushes[other].0.iter().map(|side| side.plane);
            let rival = self.brushes[other]
                .0
                .iter()
                .find(|rival| rival.plane.normal.dot(side.plane.normal) > 0.0 && rival.plane.holds(&side.polygon));
            if rival.is_some() && other < owner {
                continue;
            }
            pieces.retain(|piece| planes().any(|plane| piece.iter().any(|&corner| plane.height(corner) > THIN)));
            if rival.is_some() && pieces.len() < MOST_NEIGHBOURS {
                pieces = pieces.into_iter().flat_map(|piece| outside(piece, planes())).collect();
            }
        }
        pieces
    }
}

/// The parts of a polygon that are outside a brush. One that only touches it stays whole.
fn outside(polygon: Vec<DVec3>, planes: impl Iterator<Item = Plane>) -> Vec<Vec<DVec3>> {
    let (mut inside, mut parts) = (polygon.clone(), Vec::new());
    for plane in planes {
        if inside.iter().any(|&corner| plane.height(corner) > THIN) {
            let mut part = inside.clone();
            plane.flipped().clip(&mut part);
            parts.push(part);
            plane.clip(&mut inside);
        }
    }
    if inside.is_empty() { vec![polygon] } else { parts }
}

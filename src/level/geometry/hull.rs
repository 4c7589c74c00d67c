//! Reshaping a brush: by its vertices, by pushing a face, and by hollowing.

use glam::DVec3;

use super::{Brush, Face, Invalid, Plane};

/// New faces are sought among every three of the vertices near those that move, so their number is limited.
const MOST_NEAR: usize = 130;
/// With no more vertices than this, all of them count as near.
const FEW: usize = 32;

impl<T: Clone> Brush<T> {
    fn index_in(&self, points: &[DVec3], point: DVec3) -> Option<usize> {
        points.iter().position(|known| known.abs_diff_eq(point, 4.0 * self.tolerance))
    }

    /// Each once, with the indices of each face's.
    pub fn vertices(&self) -> (Vec<DVec3>, Vec<Vec<usize>>) {
        let mut vertices = Vec::new();
        let mut index_of = |&corner: &DVec3| {
            self.index_in(&vertices, corner).unwrap_or_else(|| {
                vertices.push(corner);
                vertices.len() - 1
            })
        };
        let faces = self.faces.iter().map(|face| face.polygon.iter().map(&mut index_of).collect()).collect();
        (vertices, faces)
    }

    /// The convex hull of its [vertices](Self::vertices), once they are at `places`. A face that no longer lies in a plane is
    /// split, and vertices that meet become one.
    pub fn reshaped(&self, places: &[DVec3]) -> Result<Self, Invalid> {
        let (old, rings) = self.vertices();
        let has_moved = |ring: &&Vec<usize>| places.len() <= FEW || ring.iter().any(|&it| old[it] != places[it]);
        let mut near: Vec<_> = rings.iter().filter(has_moved).flatten().copied().collect();
        near.sort_unstable();
        near.dedup();
        if near.len() > MOST_NEAR {
            return Err(Invalid::TooManyFaces);
        }

        // The old planes come first, so that a face that stays in its own keeps it exactly.
        let triples = (0..near.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
        let triples = triples.map(|triple| triple.map(|index| places[near[index]]));
        let has_area = |[a, b, c]: &[DVec3; 3]| (a - b).cross(c - b).length() > self.tolerance * a.distance(*c);
        let new = triples.filter(has_area).filter_map(Plane::through).flat_map(|plane| [plane, plane.flipped()]);
        let mut found: Vec<(Plane, Vec<usize>)> = Vec::new();
        for plane in self.faces.iter().map(|face| face.plane).chain(new) {
            if plane.is_below_any(places, self.tolerance) {
                continue;
            }
            let held: Vec<_> = (0..places.len()).filter(|&it| plane.holds(&places[it..=it], self.tolerance)).collect();
            if held.len() >= 3 && found.iter().all(|(_, known)| *known != held) {
                found.push((plane, held));
            }
        }
        if found.iter().any(|(_, held)| held.len() == places.len()) {
            return Err(Invalid::Empty);
        }

        // Each takes after the old face with which it shares most vertices.
        let ancestor = |(plane, held): &(Plane, Vec<usize>)| {
            let likeness = |face: usize| {
                let shared = rings[face].iter().filter(|vertex| held.contains(vertex)).count();
                shared as f64 + self.faces[face].plane.normal.dot(plane.normal) / 4.0
            };
            (0..rings.len()).max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))).unwrap_or(0)
        };
        let mut planes: Vec<_> = found.iter().map(|it| (it.0, ancestor(it))).collect();
        planes.sort_by_key(|&(_, ancestor)| ancestor);
        let hull = Brush::with_tolerance(&planes, self.tolerance)?;
        let vertices = hull.vertices().0;
        if places.iter().any(|&place| self.index_in(&vertices, place).is_none()) {
            return Err(Invalid::Concave);
        }
        if hull.faces.len() > Brush::MOST_FACES {
            return Err(Invalid::TooManyFaces);
        }
        // A face that was pushed through the far side would look the other way.
        let is_turned = |face: &Face<usize>| face.plane.normal.dot(self.faces[face.data].plane.normal) < -0.999;
        match hull.faces.iter().any(is_turned) {
            true => Err(Invalid::Empty),
            false => Ok(hull.map(|_, ancestor| self.faces[ancestor].data.clone())),
        }
    }

    /// With each face moved outward by what `distance` gives for its index. The others keep their slopes.
    pub fn pushed(&self, distance: impl Fn(usize) -> f64) -> Result<Self, Invalid> {
        let mut planes = self.planes();
        planes.iter_mut().enumerate().for_each(|(index, (plane, _))| plane.distance += distance(index));
        Self::with_tolerance(&planes, self.tolerance)
    }

    /// Walls of a thickness, within it.
    pub fn hollowed(&self, thickness: f64) -> Result<Vec<Self>, Invalid> {
        self.without(&self.pushed(|_| -thickness)?, |face| face.data.clone()).ok_or(Invalid::Empty)
    }

    /// The prism that a face makes as it moves outward. Its sides take after the faces next to that.
    pub fn extruded(&self, face: usize, distance: f64) -> Result<Self, Invalid> {
        let Face { plane, polygon, data } = &self.faces[face];
        let end = Plane { distance: plane.distance + distance, ..*plane };
        let side = |(&from, &to): (&DVec3, &DVec3)| {
            let is_beside = |other: &&Face<T>| other.plane != *plane && other.plane.holds(&[from, to], self.tolerance);
            let data = self.faces.iter().find(is_beside).map_or(data, |neighbour| &neighbour.data);
            Some((Plane::through([to, from, to + plane.normal])?, data.clone()))
        };
        let sides = polygon.iter().zip(polygon.iter().cycle().skip(1)).filter_map(side);
        let ends = [(end, data.clone()), (plane.flipped(), data.clone())];
        Self::with_tolerance(&Vec::from_iter(ends.into_iter().chain(sides)), self.tolerance)
    }
}

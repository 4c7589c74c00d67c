//! How a mesh's triangles join up. Vertices in the same place count as one, so a seam in a texture is no boundary.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec3, Vec3};

use crate::scene::MeshData;

#[derive(Clone, Debug, Default)]
pub(crate) struct Topology {
    /// The places that its triangles use.
    pub vertices: u64,
    /// The edges that have one triangle, each as two of the mesh's vertices.
    pub open_edges: Vec<[u32; 2]>,
    /// Those that have more than two.
    pub nonmanifold_edges: Vec<[u32; 2]>,
    /// The sets of triangles that edges join.
    pub shells: u64,
    /// Those that face the other way from most of their shell.
    pub flipped_triangles: u64,
    /// With those turned round. It is negative for a mesh that is inside out, and means nothing unless it is closed.
    pub volume: f64,
}

/// Disjoint sets of triangles, each of which knows whether it faces the other way from its parent.
struct Shells(Vec<(u32, bool)>);

impl Shells {
    /// A triangle's root, and whether the two face apart. It halves the path as it goes.
    fn find(&mut self, mut triangle: u32) -> (u32, bool) {
        let mut is_flipped = false;
        loop {
            let (parent, from_parent) = self.0[triangle as usize];
            let (above, from_above) = self.0[parent as usize];
            if parent == triangle {
                return (triangle, is_flipped);
            }
            self.0[triangle as usize] = (above, from_parent ^ from_above);
            (triangle, is_flipped) = (above, is_flipped ^ from_parent ^ from_above);
        }
    }

    /// Says whether they were apart.
    fn join(&mut self, triangles: [u32; 2], face_apart: bool) -> bool {
        let [(a, is_a_flipped), (b, is_b_flipped)] = triangles.map(|triangle| self.find(triangle));
        if a != b {
            self.0[a.max(b) as usize] = (a.min(b), face_apart ^ is_a_flipped ^ is_b_flipped);
        }
        a != b
    }
}

impl Topology {
    pub fn of(mesh: &MeshData) -> Self {
        let mut first_at = HashMap::with_hasher(foldhash::fast::FixedState::default());
        // CAD programs write 1e-17 for 0, and each face has its own.
        let noise = mesh.bounds.map_or(0.0, |bounds| bounds.size().max_element() * 1e-9);
        let place = |at: Vec3| at.to_array().map(|value| if value.abs() <= noise { 0 } else { value.to_bits() });
        let weld = |(index, &at): (u32, &Vec3)| *first_at.entry(place(at)).or_insert(index);
        let welded: Vec<_> = (0..).zip(&mesh.vertices.positions).map(weld).collect();
        let corners_of = |corners: &[u32; 3]| corners.map(|corner| welded[corner as usize]);
        let triangles =
            || (0_u32..).zip(mesh.faces().iter().map(corners_of)).filter(|(_, [a, b, c])| a != b && b != c && c != a);
        let mut is_used = vec![false; welded.len()];
        mesh.faces().iter().flat_map(corners_of).for_each(|vertex| is_used[vertex as usize] = true);
        let mut this = Self { vertices: is_used.iter().filter(|&&is_used| is_used).count() as u64, ..Self::default() };

        // Each side has its ends in order, and its triangle over a bit for whether it runs backward.
        let side =
            |triangle: u32, from: u32, to: u32| ([from.min(to), from.max(to)], triangle << 1 | u32::from(from > to));
        let mut sides = Vec::with_capacity(3 * mesh.faces().len());
        sides.extend(
            triangles().flat_map(|(index, [a, b, c])| [side(index, a, b), side(index, b, c), side(index, c, a)]),
        );
        sides.sort_unstable_by_key(|&([from, to], _)| u64::from(from) << 32 | u64::from(to));
        let edges = || sides.chunk_by(|a, b| a.0 == b.0);
        let mut shells = Shells((0..mesh.faces().len() as u32).map(|triangle| (triangle, false)).collect());
        this.shells = triangles().count() as u64;
        for edge in edges() {
            match *edge {
                [(ends, _)] => this.open_edges.push(ends),
                [(_, a), (_, b)] => this.shells -= u64::from(shells.join([a >> 1, b >> 1], (a ^ b) & 1 == 0)),
                _ => this.nonmanifold_edges.push(edge[0].0),
            }
        }

        // Which way a shell faces is settled before the edges that have no one neighbour join it to others.
        let (mut sums, middle) =
            (BTreeMap::new(), mesh.bounds.map_or(DVec3::ZERO, |bounds| bounds.center().as_dvec3()));
        for (index, corners) in triangles() {
            let ((root, is_flipped), [a, b, c]) =
                (shells.find(index), mesh.positions_of(corners).map(|at| at.as_dvec3() - middle));
            let (count, volume): &mut (u64, f64) =
                &mut sums.entry(root).or_insert([(0, 0.0); 2])[usize::from(is_flipped)];
            (*count, *volume) = (*count + 1, *volume + a.dot(b.cross(c)) / 6.0);
        }
        for [one, other] in sums.into_values() {
            let [most, fewest] = if one.0 >= other.0 { [one, other] } else { [other, one] };
            (this.flipped_triangles, this.volume) =
                (this.flipped_triangles + fewest.0, this.volume + most.1 - fewest.1);
        }
        for pair in edges().filter(|edge| edge.len() > 2).flat_map(|edge| edge.windows(2)) {
            this.shells -= u64::from(shells.join([pair[0].1 >> 1, pair[1].1 >> 1], false));
        }
        this
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Mesh, Vertex};

    /// Of an octahedron whose corners are 1 from its middle, with no vertex shared.
    fn topology(change: impl FnOnce(&mut Vec<[Vec3; 3]>)) -> Topology {
        let face = |index: u32| {
            let [a, b, c] = [0, 1, 2].map(|axis| Vec3::AXES[axis] * if index >> axis & 1 == 1 { -1.0 } else { 1.0 });
            if index.count_ones() % 2 == 1 { [a, c, b] } else { [a, b, c] }
        };
        let (mut faces, mut builder) = (Vec::from_iter((0..8).map(face)), Mesh::builder());
        change(&mut faces);
        for face in faces {
            let corners = face.map(|at| builder.add_vertex(Vertex::new(at)));
            builder.add_triangle(corners);
        }
        Topology::of(&builder.build().0)
    }

    /// Its vertices, open edges, non-manifold edges, shells and flipped triangles.
    fn counts(it: &Topology) -> [u64; 5] {
        [it.vertices, it.open_edges.len() as u64, it.nonmanifold_edges.len() as u64, it.shells, it.flipped_triangles]
    }

    #[test]
    fn a_solid_is_closed_in_spite_of_noise_and_has_its_volume_in_spite_of_flips() {
        let noisy = topology(|faces| faces[0][0].y = 1e-17);
        let flipped = topology(|faces| faces[..3].iter_mut().for_each(|face| face.reverse()));
        let inside_out = topology(|faces| faces.iter_mut().for_each(|face| face.reverse()));
        assert_eq!([&noisy, &flipped].map(counts), [[6, 0, 0, 1, 0], [6, 0, 0, 1, 3]]);
        assert_eq!([noisy, flipped, inside_out].map(|it| (it.volume * 3e6).round()), [4e6, 4e6, -4e6]);
    }

    #[test]
    fn holes_fins_and_second_shells_are_counted() {
        assert_eq!(counts(&topology(|faces| faces.truncate(7))), [6, 3, 0, 1, 0]);
        assert_eq!(counts(&topology(|faces| faces.push([Vec3::X, Vec3::Y, Vec3::ONE]))), [7, 2, 1, 1, 0]);
        assert_eq!(
            counts(&topology(|faces| faces.extend(faces.clone().iter().map(|face| face.map(|at| at + 5.0))))),
            [12, 0, 0, 2, 0]
        );
    }
}

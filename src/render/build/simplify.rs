//! LODs of a chunk by vertex clustering, for when its triangles are smaller than pixels.
//!
//! Vertices are merged within the cells of a grid, but only along edges, and only where they face the same way: so a wire
//! keeps its sides, and a speck does not vanish. Those on a boundary or a seam stay, so chunks meet without cracks.

use std::collections::HashMap;

use glam::Vec3;

use super::mesh_records::MeshRecords;
use crate::scene::Triangle;

pub(super) const LOD_COUNT: usize = 4;
/// The cell of the first LOD, over the median triangle's side.
pub(super) const FIRST_CELL: f32 = 3.0;
/// The cosine of the angle between two normals of a surface that is smooth between them.
const MOST_SMOOTH_TURN: f32 = 0.94;
/// The cosine of the most that merging may tilt a triangle, and the most passes taken to repair those that it tilts more.
const MOST_TILT: f32 = 0.8;
const REPAIR_PASSES: usize = 4;

/// All the vertices that have one position, texture coordinate and material, and that deform alike.
struct WeldedVertex {
    /// The index of one of them in the mesh.
    original: u32,
    position: Vec3,
    normal: Vec3,
    /// The hashes of its neighbours in each triangle, XORed. Where the triangles close round it, each comes twice and this is 0.
    boundary: u64,
}

impl WeldedVertex {
    /// The axis that it faces most nearly, and whether backward.
    fn facing(&self) -> (usize, bool) {
        let axis = self.normal.abs().max_position();
        (axis, self.normal[axis] < 0.0)
    }

    /// What it has to share with another to be merged with it.
    fn class(&self, cell: f32) -> Option<(Vec3, (usize, bool))> {
        (self.boundary == 0).then(|| ((self.position / cell).floor(), self.facing()))
    }
}

pub(super) struct Simplified {
    pub triangles: Vec<Triangle>,
    /// Whether hardly any vertex was merged with one that faces another way or may have another colour.
    pub is_smooth: bool,
}

/// The LODs of some triangles, for as long as each is worth its memory. The first cell is given too. Each further one is twice the last.
pub(super) fn simplified_levels(records: &MeshRecords<'_>, triangles: &[Triangle]) -> (f32, Vec<Simplified>) {
    let first_cell = FIRST_CELL
        * median_of(triangles, |triangle| {
            let [a, b, c] = records.positions_of(triangle);
            (b - a).cross(c - a).length().sqrt()
        });
    let mut levels = Vec::<Simplified>::new();
    for level in 0..LOD_COUNT {
        let finer = levels.last().map_or(triangles, |finer| &finer.triangles);
        let coarser = simplify(records, finer, first_cell * (1 << level) as f32);
        if coarser.triangles.len() > if level == 0 { finer.len() / 3 } else { finer.len() * 2 / 3 } {
            break;
        }
        levels.push(coarser);
    }
    (first_cell, levels)
}

/// That of a sample of them.
pub(super) fn median_of(primitives: &[Triangle], measure: impl Fn(&Triangle) -> f32) -> f32 {
    let mut sample: Vec<_> = primitives.iter().step_by(61).map(measure).collect();
    sample.sort_by(f32::total_cmp);
    sample[sample.len() / 2]
}

/// Triangles on fewer of the same vertices, each of which has moved by about a `cell` at most.
fn simplify(records: &MeshRecords<'_>, triangles: &[Triangle], cell: f32) -> Simplified {
    let (welded, faces) = weld(records, triangles);
    let classes: Vec<_> = welded.iter().map(|vertex| vertex.class(cell)).collect();
    let mut parents: Vec<usize> = (0..welded.len()).collect();
    for (a, b) in faces.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        if classes[a].is_some() && classes[a] == classes[b] {
            let root = root_of(&mut parents, a);
            parents[root] = root_of(&mut parents, b);
        }
    }
    let clusters: Vec<_> = (0..welded.len()).map(|vertex| root_of(&mut parents, vertex)).collect();
    let central = most_central(&welded, &clusters);
    let mut kept: Vec<_> = clusters.iter().map(|&cluster| central[cluster]).collect();
    for _ in 0..REPAIR_PASSES {
        collapse_tilted(&welded, &faces, &mut kept, cell);
    }
    let merged = |(face, triangle): (&[usize; 3], &Triangle)| {
        let [a, b, c] = face.map(|vertex| kept[vertex]);
        (a != b && b != c && c != a)
            .then(|| Triangle { corners: [a, b, c].map(|vertex| welded[vertex].original), ..*triangle })
    };
    let has_turned = |(vertex, &kept): (&WeldedVertex, &usize)| {
        vertex.normal.normalize_or_zero().dot(welded[kept].normal.normalize_or_zero()) < MOST_SMOOTH_TURN
    };
    let turned = welded.iter().zip(&kept).filter(|&pair| has_turned(pair)).count();
    Simplified {
        triangles: faces.iter().zip(triangles).filter_map(merged).collect(),
        is_smooth: turned <= welded.len() / 100 && records.mesh.vertices.colors.is_empty(),
    }
}

/// Three vertices in a row on a curved surface make a fin, which would catch the light wrongly. Each such triangle loses
/// its shortest edge that can go. `kept` has the vertex that stands for each.
fn collapse_tilted(welded: &[WeldedVertex], faces: &[[usize; 3]], kept: &mut [usize], cell: f32) {
    let normal_of = |face: [usize; 3]| {
        let [a, b, c] = face.map(|vertex| welded[vertex].position);
        (b - a).cross(c - a).normalize_or_zero()
    };
    let length = |&(a, b): &(usize, usize)| welded[a].position.distance(welded[b].position);
    let mut is_moved_to = vec![false; welded.len()];
    let mut moves: Vec<_> = (0..welded.len()).collect();
    for &face in faces {
        let [a, b, c] = face.map(|vertex| moves[kept[vertex]]);
        if a == b || b == c || c == a || normal_of([a, b, c]).dot(normal_of(face)) >= MOST_TILT {
            continue;
        }
        let can_go = |edge @ &(from, to): &(usize, usize)| {
            let is_free = welded[from].boundary == 0 && !is_moved_to[from];
            is_free && welded[from].facing() == welded[to].facing() && length(edge) < 1.5 * cell
        };
        let edges = [(a, b), (b, a), (b, c), (c, b), (c, a), (a, c)].into_iter().filter(can_go);
        if let Some((from, to)) = edges.min_by(|one, other| length(one).total_cmp(&length(other))) {
            (moves[from], is_moved_to[to]) = (to, true);
        }
    }
    kept.iter_mut().for_each(|vertex| *vertex = moves[*vertex]);
}

/// The welded vertices, and those of each triangle.
fn weld(records: &MeshRecords<'_>, triangles: &[Triangle]) -> (Vec<WeldedVertex>, Vec<[usize; 3]>) {
    let (mut welded, mut known) = (Vec::new(), HashMap::with_capacity(triangles.len()));
    let hash = |vertex: usize| {
        (vertex as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    };
    let mut faces = Vec::with_capacity(triangles.len());
    for triangle in triangles {
        let face = triangle.corners.map(|original| {
            let found = records.mesh.vertices.get(original);
            let uvs: [u32; 4] = bytemuck::cast([found.uv, found.second_uv]);
            let place = (found.position.to_array().map(f32::to_bits), uvs);
            let deformation = records.mesh.rigging.as_ref().map_or(0, |rigging| rigging.hash_of(original as usize));
            *known.entry((place, triangle.material, deformation)).or_insert_with(|| {
                welded.push(WeldedVertex {
                    original,
                    position: records.space.store(found.position),
                    normal: Vec3::ZERO,
                    boundary: 0,
                });
                welded.len() - 1
            })
        });
        let [a, b, c] = face.map(|vertex| welded[vertex].position);
        for vertex in face {
            welded[vertex].normal += (b - a).cross(c - a);
            welded[vertex].boundary ^= hash(face[0]) ^ hash(face[1]) ^ hash(face[2]) ^ hash(vertex);
        }
        faces.push(face);
    }
    (welded, faces)
}

fn root_of(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}

/// For each cluster, the vertex that is nearest to its middle.
fn most_central(welded: &[WeldedVertex], clusters: &[usize]) -> Vec<usize> {
    let mut sums = vec![glam::DVec4::ZERO; welded.len()];
    for (vertex, &cluster) in welded.iter().zip(clusters) {
        sums[cluster] += vertex.position.as_dvec3().extend(1.0);
    }
    let mut kept: Vec<usize> = (0..welded.len()).collect();
    for (vertex, &cluster) in clusters.iter().enumerate() {
        let middle = (sums[cluster].truncate() / sums[cluster].w).as_vec3();
        let distance = |vertex: usize| welded[vertex].position.distance_squared(middle);
        if distance(vertex) < distance(kept[cluster]) {
            kept[cluster] = vertex;
        }
    }
    kept
}

//! Coarser copies of a piece of a mesh, for when its triangles are smaller than pixels.
//!
//! Vertices are merged within the cells of a grid, but only along edges, and only where they face the same way: so a wire
//! keeps its sides, and a speck does not vanish. Those on a rim or a seam stay, so pieces meet without cracks.

use std::collections::HashMap;

use glam::Vec3;

use super::mesh_records::MeshRecords;
use crate::scene::Triangle;

/// All the vertices that have one position, texture coordinate and material.
struct Joint {
    vertex: u32,
    position: Vec3,
    normal: Vec3,
    /// The hashes of its neighbours in each triangle, XORed. Where the triangles close round it, each comes twice and this is 0.
    rim: u64,
}

impl Joint {
    /// What it has to share with another to be merged with it.
    fn class(&self, cell: f32) -> Option<(Vec3, usize, bool)> {
        let axis = self.normal.abs().max_position();
        (self.rim == 0).then(|| ((self.position / cell).floor(), axis, self.normal[axis] < 0.0))
    }
}

/// Triangles on fewer of the same vertices, none of which has moved by more than a `cell`.
pub(super) fn simplify(records: &MeshRecords<'_>, triangles: &[Triangle], cell: f32) -> Vec<Triangle> {
    let (joints, faces) = weld(records, triangles);
    let classes: Vec<_> = joints.iter().map(|joint| joint.class(cell)).collect();
    let mut parents: Vec<usize> = (0..joints.len()).collect();
    for (a, b) in faces.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        if classes[a].is_some() && classes[a] == classes[b] {
            let root = root_of(&mut parents, a);
            parents[root] = root_of(&mut parents, b);
        }
    }
    let clusters: Vec<_> = (0..joints.len()).map(|joint| root_of(&mut parents, joint)).collect();
    let kept = most_central(&joints, &clusters);
    let merged = |(face, triangle): (&[usize; 3], &Triangle)| {
        let [a, b, c] = face.map(|joint| kept[clusters[joint]]);
        (a != b && b != c && c != a)
            .then(|| Triangle { corners: [a, b, c].map(|joint| joints[joint].vertex), ..*triangle })
    };
    faces.iter().zip(triangles).filter_map(merged).collect()
}

/// The joints, and those of each triangle.
fn weld(records: &MeshRecords<'_>, triangles: &[Triangle]) -> (Vec<Joint>, Vec<[usize; 3]>) {
    let (mut joints, mut known) = (Vec::new(), HashMap::with_capacity(triangles.len()));
    let hash = |joint: usize| {
        (joint as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    };
    let mut faces = Vec::with_capacity(triangles.len());
    for triangle in triangles {
        let face = triangle.corners.map(|vertex| {
            let found = records.mesh.vertices.get(vertex);
            let place: [u32; 5] =
                bytemuck::cast([found.position.x, found.position.y, found.position.z, found.uv.x, found.uv.y]);
            *known.entry((place, triangle.material)).or_insert_with(|| {
                joints.push(Joint {
                    vertex,
                    position: records.space.store(found.position),
                    normal: Vec3::ZERO,
                    rim: 0,
                });
                joints.len() - 1
            })
        });
        let [a, b, c] = face.map(|joint| joints[joint].position);
        for joint in face {
            joints[joint].normal += (b - a).cross(c - a);
            joints[joint].rim ^= hash(face[0]) ^ hash(face[1]) ^ hash(face[2]) ^ hash(joint);
        }
        faces.push(face);
    }
    (joints, faces)
}

fn root_of(parents: &mut [usize], mut joint: usize) -> usize {
    while parents[joint] != joint {
        parents[joint] = parents[parents[joint]];
        joint = parents[joint];
    }
    joint
}

/// For each cluster, the joint that is nearest to its middle.
fn most_central(joints: &[Joint], clusters: &[usize]) -> Vec<usize> {
    let mut sums = vec![glam::DVec4::ZERO; joints.len()];
    for (joint, &cluster) in joints.iter().zip(clusters) {
        sums[cluster] += joint.position.as_dvec3().extend(1.0);
    }
    let mut kept: Vec<usize> = (0..joints.len()).collect();
    for (joint, &cluster) in clusters.iter().enumerate() {
        let middle = (sums[cluster].truncate() / sums[cluster].w).as_vec3();
        let distance = |joint: usize| joints[joint].position.distance_squared(middle);
        if distance(joint) < distance(kept[cluster]) {
            kept[cluster] = joint;
        }
    }
    kept
}

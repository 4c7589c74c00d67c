//! LODs of a mesh that deforms. Each is a mesh of its own, so only the one in use is skinned and refitted.

use super::mesh_records::MeshRecords;
use super::nodes::NodeFormat;
use super::simplify::simplified_levels;
use crate::scene::Mesh;

/// A smaller one costs little however far away it is.
const LEAST_TO_SIMPLIFY: usize = 1 << 11;

pub(crate) struct CoarseMesh {
    pub mesh: Mesh,
    /// The cell in which it was clustered, over the diagonal of the mesh's box.
    pub error: f32,
}

pub(crate) fn coarse_meshes(mesh: &Mesh, node_format: NodeFormat) -> Vec<CoarseMesh> {
    let count = mesh.0.triangles.len();
    let (Some(records), Some(bounds), LEAST_TO_SIMPLIFY..) =
        (MeshRecords::new(&mesh.0, node_format), mesh.0.bounds, count)
    else {
        return Vec::new();
    };
    let triangles: Vec<_> = (0..count as u32).map(|index| mesh.0.primitive(index)).collect();
    let (first_cell, levels) = simplified_levels(&records, &triangles);
    let first_error = first_cell * records.space.unit / bounds.size().length();
    let levels = (0..).zip(levels).filter(|(_, level)| !level.triangles.is_empty());
    levels
        .map(|(index, level)| CoarseMesh {
            mesh: mesh.with_only(&level.triangles),
            error: first_error * 2_f32.powi(index),
        })
        .collect()
}

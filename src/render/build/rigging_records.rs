//! The records that the kernels need to deform a mesh. `deform/tasks.wgsl` has the layout.

use std::ops::Range;

use glam::Vec3;

use super::bvh::Bvh;
use crate::render::shader::records::{self, Texel, pack_normal};
use crate::scene::{Influence, MeshData, MorphDelta, Rigging, Triangle};

pub(crate) struct RiggingRecords<'a> {
    pub mesh: &'a MeshData,
    pub rigging: &'a Rigging,
    /// The triangles, in the order of the leaves.
    pub triangles: &'a [Triangle],
    pub bvh: &'a Bvh,
}

pub(crate) struct StoredRigging {
    /// With the fields that are the same in every frame.
    pub params: records::DeformParams,
    /// The length of the nodes and the triangles.
    pub texels: u32,
    pub vertex_count: u32,
    pub triangle_count: u32,
    /// Each level of the BVH, deepest first, as a range of the node order.
    pub levels: Vec<Range<u32>>,
}

impl RiggingRecords<'_> {
    fn vertex_stride(&self) -> usize {
        1 + self.rigging.influences.len() + self.rigging.targets.len()
    }

    pub fn texel_count(&self) -> usize {
        self.triangles.len() + self.bvh.node_count().div_ceil(4) + self.mesh.vertices.len() * self.vertex_stride()
    }

    /// Hands the records to `write`, to follow the nodes and triangles that are at `rest`.
    pub fn pack(&self, rest: Range<u32>, stride: u32, write: impl FnOnce(u32, &[Texel])) -> StoredRigging {
        let corners = self.triangles.iter().map(|triangle| triangle.corners);
        let mut records: Vec<Texel> = corners.map(|[a, b, c]| [a, b, c, 0]).collect();

        let (node_order, mut order, mut levels) = (rest.end + records.len() as u32, Vec::new(), Vec::new());
        for level in self.bvh.levels().into_iter().rev() {
            levels.push(order.len() as u32..(order.len() + level.len()) as u32);
            order.extend(level);
        }
        records.extend(bytemuck::pod_collect_to_vec::<u32, Texel>(&order));

        let vertices = rest.end + records.len() as u32;
        for index in 0..self.mesh.vertices.len() {
            let vertex = self.mesh.vertices.get(index as u32);
            let normal = pack_normal(vertex.normal.normalize_or(Vec3::Z));
            records.push(bytemuck::cast(records::Vertex { position: vertex.position, normal }));
            records.extend(self.rigging.influences.iter().map(|set| pack_influence(set[index])));
            records.extend(self.rigging.targets.iter().map(|target| pack_morph_delta(target[index])));
        }
        write(rest.end, &records);

        let params = records::DeformParams {
            vertices,
            vertex_stride: self.vertex_stride() as u32,
            influences: self.rigging.influences.len() as u32,
            indices: rest.end,
            node_order,
            rest: rest.start,
            first_triangle: self.bvh.node_texels() as u32,
            stride,
            ..Default::default()
        };
        let (vertex_count, triangle_count) = (self.mesh.vertices.len() as u32, self.triangles.len() as u32);
        StoredRigging { params, texels: rest.end - rest.start, vertex_count, triangle_count, levels }
    }
}

/// A joint with no weight may not exist.
fn pack_influence(Influence { joints, weights }: Influence) -> Texel {
    std::array::from_fn(
        |slot| if weights[slot] > 0 { u32::from(weights[slot]) << 16 | u32::from(joints[slot]) } else { 0 },
    )
}

fn pack_morph_delta(delta: MorphDelta) -> Texel {
    let steps = ((delta.normal / 2.0).clamp(Vec3::NEG_ONE, Vec3::ONE) * 511.0 + 511.5).as_uvec3();
    bytemuck::cast(records::MorphDelta { position: delta.position, normal: steps.x | steps.y << 10 | steps.z << 20 })
}

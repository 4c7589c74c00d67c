//! Chunks and their LODs. A large mesh is built a chunk at a time, which bounds the memory and lets threads share the work.

use super::bvh::{Leaves, TreeSummary};
use super::mesh_records::{MeshRecords, Tree};
use super::nodes::pack_box;
use super::simplify::simplified_levels;
use super::thinning::{are_loose, thinned_levels};
use crate::render::shader::records::{self, Texel, texels};
use crate::scene::{Bounds, MeshData};

const LARGEST_CHUNK: usize = 1 << 18;
/// A smaller chunk costs little however far away it is.
const LEAST_TO_SIMPLIFY: usize = 1 << 14;

/// The indices of the primitives of each chunk, by median splits. A mesh that deforms is refitted as one chunk.
pub(crate) fn split_into_chunks(mesh: &MeshData) -> Vec<Vec<u32>> {
    let (mut waiting, mut chunks) = (vec![(0..mesh.primitive_count() as u32).collect::<Vec<_>>()], Vec::new());
    let centroid = |&index: &u32| mesh.positions_of(mesh.primitive(index).corners).into_iter().sum::<glam::Vec3>();
    while let Some(indices) = waiting.pop() {
        if indices.len() <= LARGEST_CHUNK || mesh.rigging.is_some() {
            chunks.push(indices);
            continue;
        }
        let mut sample: Vec<_> = indices.iter().step_by(indices.len() / 1021).map(centroid).collect();
        let axis = Bounds::around(sample.iter().copied()).map_or(0, |bounds| bounds.size().max_position());
        sample.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        let median = sample[sample.len() / 2][axis];
        let (low, high): (Vec<_>, Vec<_>) = indices.iter().partition(|index| centroid(index)[axis] < median);
        if low.len().min(high.len()) >= indices.len() / 8 {
            waiting.extend([low, high]);
        } else {
            waiting.extend(indices.chunks(indices.len().div_ceil(2)).map(<[u32]>::to_vec));
        }
    }
    chunks
}

/// The texels that are set aside for a chunk. It drops its finest LODs if it would take more.
pub(crate) fn texel_budget(records: &MeshRecords<'_>, primitives: usize, leaves: Leaves) -> usize {
    let (nodes, lods) = if leaves == Leaves::Fullest { (0.95, 0.3) } else { (1.6, 0.4) };
    let copies = if may_simplify(records.mesh, primitives) { 1.0 + lods } else { 1.0 };
    (primitives as f64 * (f64::from(records.stride) + nodes) * copies) as usize
}

fn may_simplify(mesh: &MeshData, primitives: usize) -> bool {
    primitives >= LEAST_TO_SIMPLIFY && mesh.rigging.is_none()
}

/// A chunk that is built, before it has an address.
pub(crate) struct Chunk {
    pub full: Tree,
    lods: Vec<Tree>,
    first_cell: f32,
    smooth_lods: u32,
}

impl Chunk {
    /// There is none if there is nothing to hit.
    pub fn build(records: &MeshRecords<'_>, indices: &[u32], leaves: Leaves) -> Option<Self> {
        let full = records.build(indices.iter().map(|&index| records.mesh.primitive(index)), leaves)?;
        let mut chunk = Self { full, lods: Vec::new(), first_cell: 0.0, smooth_lods: 0 };
        if may_simplify(records.mesh, chunk.full.primitives.len()) {
            chunk.add_lods(records);
            while chunk.has_lods() && chunk.texel_count(records) > texel_budget(records, indices.len(), leaves) {
                chunk.lods.remove(0);
                chunk.first_cell *= 2.0;
                chunk.smooth_lods = chunk.smooth_lods.saturating_sub(1);
            }
        }
        Some(chunk)
    }

    fn add_lods(&mut self, records: &MeshRecords<'_>) {
        let primitives = &self.full.primitives;
        if are_loose(records, primitives) {
            (self.first_cell, self.lods) = thinned_levels(records, primitives);
            return;
        }
        let (first_cell, levels) = simplified_levels(records, primitives);
        self.first_cell = first_cell;
        self.smooth_lods = levels.iter().take_while(|level| level.is_smooth).count() as u32;
        self.lods = levels
            .into_iter()
            .map_while(|level| records.build(level.triangles.into_iter(), Leaves::Quickest))
            .collect();
    }

    pub fn has_lods(&self) -> bool {
        !self.lods.is_empty()
    }

    fn trees(&self) -> impl Iterator<Item = &Tree> {
        std::iter::once(&self.full).chain(&self.lods)
    }

    pub fn summary(&self) -> TreeSummary {
        // What has grown may reach past the rest.
        self.trees().map(|tree| tree.bvh.summary).fold(self.full.bvh.summary, |all, tree| TreeSummary {
            bounds: all.bounds.union(tree.bounds),
            stack_depth: all.stack_depth.max(tree.stack_depth),
            ..all
        })
    }

    pub fn texel_count(&self, records: &MeshRecords<'_>) -> usize {
        let group = if self.has_lods() { texels::<records::LodGroup>() as usize } else { 0 };
        self.trees().map(|tree| records.texel_count(tree)).sum::<usize>() + group
    }

    /// Hands `write` the records that are to be stored from `address`, a tree at a time. Returns their node reference.
    pub fn pack(
        &self,
        records: &MeshRecords<'_>,
        mut address: u32,
        materials: &[u32],
        mut write: impl FnMut(u32, &[Texel]),
    ) -> u32 {
        let mut roots = Vec::new();
        for tree in self.trees() {
            let (node_ref, texels) = records.pack(tree, address, materials);
            write(address, &texels);
            roots.push(node_ref);
            address += texels.len() as u32;
        }
        if !self.has_lods() {
            return roots[0];
        }
        let group = records::LodGroup {
            bounds: pack_box(self.full.bvh.summary.bounds),
            lods: std::array::from_fn(|level| roots[self.lods.len().min(level + 1)]),
            full: roots[0],
            first_cell: self.first_cell,
            smooth_lods: self.smooth_lods,
            padding: 0,
        };
        write(address, bytemuck::cast_slice(&[group]));
        records::lod_group_ref(address)
    }
}

//! A large mesh is built a piece at a time, which bounds the memory and lets threads share the work.

use super::bvh::{Leaves, Summary, pack_box};
use super::mesh_records::{MeshRecords, Tree};
use super::records::{self, Texel, texels};
use super::simplify::simplify;
use crate::scene::{Bounds, MeshData};

const LARGEST_PIECE: usize = 1 << 18;
/// A smaller piece costs little however far away it is.
const LEAST_TO_SIMPLIFY: usize = 1 << 14;
const COARSE_LEVELS: usize = 4;
/// The cell of the first coarse level, over a usual triangle's side. Each further one doubles it.
const FIRST_CELL: f32 = 3.0;

/// The indices of the primitives of each piece. A mesh that bends is refitted as one.
pub(super) fn cut(mesh: &MeshData) -> Vec<Vec<u32>> {
    let (mut waiting, mut pieces) = (vec![(0..mesh.primitive_count() as u32).collect::<Vec<_>>()], Vec::new());
    let place = |&index: &u32| mesh.positions_of(mesh.primitive(index).corners).into_iter().sum::<glam::Vec3>();
    while let Some(indices) = waiting.pop() {
        if indices.len() <= LARGEST_PIECE || mesh.rigging.is_some() {
            pieces.push(indices);
            continue;
        }
        let mut sample: Vec<_> = indices.iter().step_by(indices.len() / 1021).map(place).collect();
        let axis = Bounds::around(sample.iter().copied()).map_or(0, |bounds| bounds.size().max_position());
        sample.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        let median = sample[sample.len() / 2][axis];
        let (low, high): (Vec<_>, Vec<_>) = indices.iter().partition(|index| place(index)[axis] < median);
        if low.len().min(high.len()) >= indices.len() / 8 {
            waiting.extend([low, high]);
        } else {
            waiting.extend(indices.chunks(indices.len().div_ceil(2)).map(<[u32]>::to_vec));
        }
    }
    pieces
}

/// The texels that are set aside for a piece. It gives up its finest coarse levels sooner than take more.
pub(super) fn texel_budget(records: &MeshRecords<'_>, primitives: usize, leaves: Leaves) -> usize {
    let (nodes, coarse) = if leaves == Leaves::Fullest { (0.95, 0.3) } else { (1.6, 0.4) };
    let copies = if may_simplify(records.mesh, primitives) { 1.0 + coarse } else { 1.0 };
    (primitives as f64 * (f64::from(records.stride) + nodes) * copies) as usize
}

fn may_simplify(mesh: &MeshData, primitives: usize) -> bool {
    primitives >= LEAST_TO_SIMPLIFY && !mesh.is_cloud() && mesh.rigging.is_none()
}

/// A piece that is built, before it has a place in the heap.
pub(super) struct Piece {
    pub full: Tree,
    coarse: Vec<Tree>,
    first_cell: f32,
}

impl Piece {
    /// There is none if there is nothing to hit.
    pub fn build(records: &MeshRecords<'_>, indices: &[u32], leaves: Leaves) -> Option<Self> {
        let full = records.build(indices.iter().map(|&index| records.mesh.primitive(index)), leaves)?;
        let mut piece = Self { full, coarse: Vec::new(), first_cell: 0.0 };
        if may_simplify(records.mesh, piece.full.primitives.len()) {
            piece.add_coarse_levels(records);
            while piece.has_details() && piece.texel_count(records) > texel_budget(records, indices.len(), leaves) {
                piece.coarse.remove(0);
                piece.first_cell *= 2.0;
            }
        }
        Some(piece)
    }

    fn add_coarse_levels(&mut self, records: &MeshRecords<'_>) {
        let side = |triangle| {
            let [a, b, c] = records.positions_of(triangle);
            (b - a).cross(c - a).length().sqrt()
        };
        let mut sides: Vec<_> = self.full.primitives.iter().step_by(61).map(side).collect();
        sides.sort_by(f32::total_cmp);
        self.first_cell = FIRST_CELL * sides[sides.len() / 2];

        let mut finer = self.full.primitives.clone();
        for level in 0..COARSE_LEVELS {
            let triangles = simplify(records, &finer, self.first_cell * (1 << level) as f32);
            // A level has to be worth its memory.
            let most = if level == 0 { finer.len() / 3 } else { finer.len() * 2 / 3 };
            let Some(tree) =
                (triangles.len() <= most).then(|| records.build(triangles.iter().copied(), Leaves::Quickest)).flatten()
            else {
                break;
            };
            self.coarse.push(tree);
            finer = triangles;
        }
    }

    pub fn has_details(&self) -> bool {
        !self.coarse.is_empty()
    }

    fn trees(&self) -> impl Iterator<Item = &Tree> {
        [&self.full].into_iter().chain(&self.coarse)
    }

    pub fn summary(&self) -> Summary {
        let stack_depth = self.trees().map(|tree| tree.bvh.summary.stack_depth).max().unwrap_or(0);
        Summary { stack_depth, ..self.full.bvh.summary }
    }

    pub fn texel_count(&self, records: &MeshRecords<'_>) -> usize {
        let details = if self.has_details() { texels::<records::Details>() as usize } else { 0 };
        self.trees().map(|tree| records.texel_count(tree)).sum::<usize>() + details
    }

    /// Hands `write` the records that are to be stored from `address`, a tree at a time. Returns the link to them.
    pub fn pack(
        &self,
        records: &MeshRecords<'_>,
        mut address: u32,
        materials: &[u32],
        mut write: impl FnMut(u32, &[Texel]),
    ) -> u32 {
        let mut links = Vec::new();
        for tree in self.trees() {
            let (link, texels) = records.pack(tree, address, materials);
            write(address, &texels);
            links.push(link);
            address += texels.len() as u32;
        }
        if !self.has_details() {
            return links[0];
        }
        let details = records::Details {
            bounds: pack_box(self.full.bvh.summary.bounds),
            coarse: std::array::from_fn(|level| links[self.coarse.len().min(level + 1)]),
            full: links[0],
            first_cell: self.first_cell,
            padding: [0; 2],
        };
        write(address, bytemuck::cast_slice(&[details]));
        records::leaf_link(address, records::Details::MARK)
    }
}

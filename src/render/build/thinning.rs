//! LODs of points and of loose triangles, which have no edges to collapse. Most are left out, and the rest grow to cover
//! as much: Cook and others, "Stochastic Simplification of Aggregate Detail".

use std::collections::HashSet;

use super::bvh::Leaves;
use super::mesh_records::{Growth, MeshRecords, Tree};
use super::simplify::{FIRST_CELL, LOD_COUNT, median_of};
use crate::scene::Triangle;

/// Whether no two neighbours share a corner. The primitives are in the order of a tree's leaves.
pub(super) fn are_loose(records: &MeshRecords<'_>, primitives: &[Triangle]) -> bool {
    let is_loose = |run: &[Triangle]| {
        let corners = run.iter().flat_map(|triangle| records.mesh.positions_of(triangle.corners));
        corners.map(|corner| corner.to_array().map(f32::to_bits)).collect::<HashSet<_>>().len() == 3 * run.len()
    };
    records.mesh.is_cloud() || primitives.chunks(64).step_by(8).all(is_loose)
}

/// The width of a usual primitive in the first LOD, and the LODs. Each further one doubles it.
pub(super) fn thinned_levels(records: &MeshRecords<'_>, primitives: &[Triangle]) -> (f32, Vec<Tree>) {
    let usual = median_of(primitives, |primitive| records.width_of(primitive));
    let (small, large): (Vec<Triangle>, Vec<_>) =
        primitives.iter().partition(|primitive| records.width_of(primitive) <= 2.0 * usual);
    let (mut trees, mut most) = (Vec::new(), primitives.len() / 3);
    for level in 0..LOD_COUNT {
        let factor = FIRST_CELL * (1 << level) as f32;
        // The middle one of each run of neighbours, so that they are spread as evenly as before.
        let kept = small.chunks((factor * factor) as usize).map(|run| run[run.len() / 2]);
        let count = kept.len() + large.len();
        if count > most {
            break;
        }
        let grown = MeshRecords { growth: Growth { widest: 2.0 * usual, factor }, ..*records };
        trees.extend(grown.build(kept.chain(large.iter().copied()), Leaves::Quickest));
        most = count * 2 / 3;
    }
    (FIRST_CELL * usual, trees)
}

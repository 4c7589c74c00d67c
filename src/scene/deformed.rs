//! A skinned or morphed mesh at one moment, as the CPU sees it.

use glam::Vec3;

use super::{Bounds, Deformation, MeshData, Rigging};

/// The kernels deform all of its vertices. This gives a few of them, for framing, and the bounds of them all.
#[derive(Clone, Copy)]
pub(crate) struct Deformed<'a> {
    pub mesh: &'a MeshData,
    pub rigging: &'a Rigging,
    pub deformation: &'a Deformation,
}

impl Deformed<'_> {
    /// The morph targets that play a part, each with its weight.
    pub fn morphs(self) -> impl Iterator<Item = (usize, f32)> {
        let weights = self.deformation.weights.iter().copied().take(self.rigging.targets.len());
        weights.enumerate().filter(|&(_, weight)| weight != 0.0)
    }

    pub fn is_skinned(self) -> bool {
        (1..=self.deformation.joints.len()).contains(&self.rigging.joint_count())
    }

    /// A box that holds every vertex: each is a blend of points in its joints' boxes.
    pub fn bounds(self) -> Option<Bounds> {
        let morphed = |rest: Bounds| {
            self.morphs().fold(rest, |so_far, (target, weight)| {
                let deltas = self.rigging.delta_bounds[target];
                let [a, b] = [deltas.min * weight, deltas.max * weight];
                Bounds { min: so_far.min + a.min(b), max: so_far.max + a.max(b) }
            })
        };
        if !self.is_skinned() {
            return self.mesh.bounds.map(morphed);
        }
        let parts = self.rigging.joint_bounds.iter().zip(&self.deformation.joints);
        parts.filter_map(|(rest, &joint)| Some(morphed((*rest)?).transformed(joint))).reduce(Bounds::union)
    }

    pub fn position(self, vertex: usize) -> Vec3 {
        let deltas = self.morphs().map(|(target, weight)| self.rigging.targets[target][vertex].position * weight);
        let morphed = self.mesh.vertices.positions[vertex] + deltas.sum::<Vec3>();
        if !self.is_skinned() {
            return morphed;
        }
        let weighted_joints = || self.rigging.influences.iter().flat_map(|set| set[vertex].weighted_joints());
        let weighted =
            weighted_joints().map(|(joint, weight)| self.deformation.joints[joint].transform_point3(morphed) * weight);
        weighted.sum::<Vec3>() / weighted_joints().map(|(_, weight)| weight).sum::<f32>()
    }
}

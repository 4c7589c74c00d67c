//! Meshes that bend: skins and morph targets.

use glam::{Affine3A, Vec3};

use super::{Bounds, MeshData};

/// Four joints that pull on a vertex. Only the proportions of a vertex's weights matter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Influence {
    pub joints: [u16; 4],
    pub weights: [u16; 4],
}

/// What a morph target adds to a vertex.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shift {
    pub position: Vec3,
    pub normal: Vec3,
}

/// How a mesh's vertices follow joints and morph targets. Each inner list has an item for every vertex.
#[derive(Clone, Default)]
pub(crate) struct Rigging {
    pub influences: Vec<Vec<Influence>>,
    pub targets: Vec<Vec<Shift>>,
    /// Round the vertices that each joint pulls on.
    joint_bounds: Vec<Option<Bounds>>,
    /// Round the shifts of each target.
    shift_bounds: Vec<Bounds>,
}

impl Rigging {
    pub fn new(mesh: &MeshData, influences: Vec<Vec<Influence>>, targets: Vec<Vec<Shift>>) -> Self {
        let mut joint_bounds: Vec<Option<Bounds>> = Vec::new();
        for (&position, influence) in influences.iter().flat_map(|set| mesh.vertices.positions.iter().zip(set)) {
            for (joint, _) in influence.pulls() {
                joint_bounds.resize(joint_bounds.len().max(joint + 1), None);
                let here = Bounds::around(Some(position).filter(|position| position.is_finite()));
                joint_bounds[joint] = joint_bounds[joint].into_iter().chain(here).reduce(Bounds::union);
            }
        }
        let around =
            |shifts: &Vec<Shift>| Bounds::around(shifts.iter().map(|shift| shift.position).chain([Vec3::ZERO]));
        Self { shift_bounds: targets.iter().filter_map(around).collect(), joint_bounds, influences, targets }
    }

    /// How many joints a skin needs to have.
    pub fn joint_count(&self) -> usize {
        self.joint_bounds.len()
    }
}

impl Influence {
    fn pulls(self) -> impl Iterator<Item = (usize, f32)> {
        let pulls = self.joints.into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0);
        pulls.map(|(joint, weight)| (joint.into(), weight.into()))
    }
}

/// One moment of a mesh that has [`Rigging`].
#[derive(Debug)]
pub(crate) struct Deformation {
    /// From the mesh's space to the object's, for each joint. With none, the mesh is not skinned.
    pub joints: Vec<Affine3A>,
    /// Of the morph targets.
    pub weights: Vec<f32>,
}

/// A mesh, bent. The kernels move its vertices; this answers for a few of them, and for their bounds.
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
                let shifts = self.rigging.shift_bounds[target];
                let [a, b] = [shifts.min * weight, shifts.max * weight];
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
        let shifts = self.morphs().map(|(target, weight)| self.rigging.targets[target][vertex].position * weight);
        let morphed = self.mesh.vertices.positions[vertex] + shifts.sum::<Vec3>();
        if !self.is_skinned() {
            return morphed;
        }
        let pulls = || self.rigging.influences.iter().flat_map(|set| set[vertex].pulls());
        let pulled = pulls().map(|(joint, weight)| self.deformation.joints[joint].transform_point3(morphed) * weight);
        pulled.sum::<Vec3>() / pulls().map(|(_, weight)| weight).sum::<f32>()
    }
}

//! Skins and morph targets.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{Affine3A, Vec3};

use super::error::RigError;
use crate::scene::Bounds;

/// The most joints that may weigh on one vertex.
const MOST_INFLUENCES: usize = 16;

/// Four joints that weigh on a vertex. Only the proportions of a vertex's weights matter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Influence {
    pub joints: [u16; 4],
    pub weights: [u16; 4],
}

/// What a morph target, at a weight of 1, adds to one vertex. See [`Mesh::with_morph_targets`](crate::Mesh::with_morph_targets).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "blend shape")]
pub struct MorphDelta {
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
}

impl MorphDelta {
    /// Moves the vertex by this much.
    pub fn new(position: Vec3) -> Self {
        Self { position, normal: Vec3::ZERO }
    }

    /// Also adds this to its normal.
    #[must_use]
    pub fn with_normal(self, normal: Vec3) -> Self {
        Self { normal, ..self }
    }
}

/// How a mesh's vertices follow joints and morph targets. Each inner list has an item for every vertex.
#[derive(Clone, Default)]
pub(crate) struct Rigging {
    pub influences: Vec<Vec<Influence>>,
    pub targets: Vec<Vec<MorphDelta>>,
    /// Round the vertices that each joint moves.
    pub joint_bounds: Vec<Option<Bounds>>,
    /// Round the deltas of each target.
    pub delta_bounds: Vec<Bounds>,
}

impl Rigging {
    /// The same for two vertices that deform alike.
    pub fn hash_of(&self, vertex: usize) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.influences.iter().for_each(|set| (set[vertex].joints, set[vertex].weights).hash(&mut hasher));
        self.targets.iter().for_each(|target| target[vertex].position.to_array().map(f32::to_bits).hash(&mut hasher));
        hasher.finish()
    }

    pub fn new(positions: &[Vec3], influences: Vec<Vec<Influence>>, targets: Vec<Vec<MorphDelta>>) -> Self {
        let mut joint_bounds: Vec<Option<Bounds>> = Vec::new();
        for (&position, influence) in influences.iter().flat_map(|set| positions.iter().zip(set)) {
            for (joint, _) in influence.weighted_joints() {
                joint_bounds.resize(joint_bounds.len().max(joint + 1), None);
                let here = Bounds::around(Some(position).filter(|position| position.is_finite()));
                joint_bounds[joint] = joint_bounds[joint].into_iter().chain(here).reduce(Bounds::union);
            }
        }
        let around =
            |deltas: &Vec<MorphDelta>| Bounds::around(deltas.iter().map(|delta| delta.position).chain([Vec3::ZERO]));
        Self { delta_bounds: targets.iter().filter_map(around).collect(), joint_bounds, influences, targets }
    }

    /// How many joints a skin needs to have.
    pub fn joint_count(&self) -> usize {
        self.joint_bounds.len()
    }
}

impl Influence {
    /// Packs one vertex's joints and weights, four to a set.
    pub fn pack(weights: &[(usize, f32)]) -> Result<Vec<Self>, RigError> {
        if let Some((joint, weight)) = weights.iter().find(|(_, weight)| !weight.is_finite() || *weight < 0.0) {
            return Err(RigError::new(format!("joint {joint} has a weight of {weight}")));
        }
        let used: Vec<_> = weights.iter().copied().filter(|&(_, weight)| weight > 0.0).collect();
        if !(1..=MOST_INFLUENCES).contains(&used.len()) {
            return Err(RigError::new(format!(
                "{} joints weigh on it, and from 1 to {MOST_INFLUENCES} may",
                used.len()
            )));
        }
        let largest = used.iter().map(|&(_, weight)| weight).fold(0.0, f32::max);
        let mut sets = vec![Self::default(); used.len().div_ceil(4)];
        for (index, (joint, weight)) in used.into_iter().enumerate() {
            let too_high = |_| RigError::new(format!("joint {joint} is over the limit of {}", u16::MAX));
            sets[index / 4].joints[index % 4] = joint.try_into().map_err(too_high)?;
            sets[index / 4].weights[index % 4] = (weight / largest * f32::from(u16::MAX)).round() as u16;
        }
        Ok(sets)
    }

    /// The joints that have a weight, each with it.
    pub fn weighted_joints(self) -> impl Iterator<Item = (usize, f32)> {
        let weighted_joints = self.joints.into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0);
        weighted_joints.map(|(joint, weight)| (joint.into(), weight.into()))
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

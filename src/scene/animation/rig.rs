//! A model's tree of nodes, and the clips that move it.

use std::collections::HashSet;

use glam::{Affine3A, Vec3};

use super::error::RigError;
use super::node::Node;
use super::track::Track;

/// A node that grows from nothing is this large at rest, so that its transform there can be inverted.
const LEAST_SCALE: f32 = 1e-6;

pub(crate) struct Rig {
    pub nodes: Vec<Node>,
    /// The indices of the nodes, each after its parent.
    pub order: Vec<usize>,
    /// The joints of each skin: a node, and the transform from the mesh's space to the node's.
    pub skins: Vec<Vec<(usize, Affine3A)>>,
    pub clips: Vec<Clip>,
}

pub(crate) struct Clip {
    pub seconds: f32,
    pub tracks: Vec<Track>,
}

impl Clip {
    /// It lasts until the last key.
    pub fn new(tracks: Vec<Track>) -> Self {
        Self { seconds: tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max), tracks }
    }
}

/// The nodes at one moment.
pub(crate) struct SkeletonPose {
    pub(super) nodes: Vec<Node>,
    pub rig_from_node: Vec<Affine3A>,
}

impl Rig {
    /// A rig of parts that may refer to nothing, or in a circle.
    pub fn checked(nodes: Vec<Node>, skins: Vec<Vec<(usize, Affine3A)>>, clips: Vec<Clip>) -> Result<Self, RigError> {
        if let Some(index) = nodes.iter().position(|node| !node.parent_from_node().is_finite()) {
            return Err(RigError::new(format!("node {index}: its transform is not finite")));
        }
        for (skin, joints) in skins.iter().enumerate() {
            for (joint, &(node, node_from_mesh)) in joints.iter().enumerate() {
                if node >= nodes.len() {
                    return Err(RigError::new(format!("skin {skin}, joint {joint}: there is no node {node}")));
                }
                if !node_from_mesh.is_finite() {
                    return Err(RigError::new(format!("skin {skin}, joint {joint}: its matrix is not finite")));
                }
            }
        }
        for (clip, Clip { tracks, .. }) in clips.iter().enumerate() {
            for (index, track) in tracks.iter().enumerate() {
                track
                    .check(nodes.len())
                    .map_err(|cause| RigError::new(format!("clip {clip}, track {index}: {cause}")))?;
            }
        }
        Ok(Self { order: parents_first(&nodes)?, nodes, skins, clips })
    }

    /// If there are clips, which may grow a node from nothing, gives each node a size at rest.
    pub fn avoid_zero_scales(&mut self) {
        if !self.clips.is_empty() {
            for node in &mut self.nodes {
                node.scale = Vec3::select(node.scale.cmpeq(Vec3::ZERO), Vec3::splat(LEAST_SCALE), node.scale);
            }
        }
    }

    /// The first clip, and each that moves only what those before it leave alone: some exporters write one for each object.
    pub fn default_clips(&self) -> Vec<usize> {
        let mut taken = HashSet::new();
        let is_free = |&clip: &usize| {
            let targets: Vec<_> = self.clips[clip].tracks.iter().map(|track| (track.node, track.property)).collect();
            let is_free = !targets.iter().any(|target| taken.contains(target));
            taken.extend(targets);
            is_free
        };
        (0..self.clips.len()).filter(is_free).collect()
    }

    /// For each node, whether it or an ancestor can move: by a clip, or as a joint of a ragdoll.
    pub fn moving_nodes(&self) -> Vec<bool> {
        let mut moves = vec![false; self.nodes.len()];
        for track in self.clips.iter().flat_map(|clip| &clip.tracks) {
            moves[track.node] = true;
        }
        for &(joint, _) in self.skins.iter().flatten() {
            moves[joint] = true;
        }
        for &index in &self.order {
            moves[index] |= self.nodes[index].parent.is_some_and(|parent| moves[parent]);
        }
        moves
    }

    /// With no clips, it is the rig at rest.
    pub fn pose(&self, clips: &[usize], time: f32) -> SkeletonPose {
        let mut nodes = self.nodes.clone();
        for track in clips.iter().flat_map(|&clip| &self.clips[clip].tracks) {
            track.apply(time, &mut nodes[track.node]);
        }
        let mut rig_from_node = vec![Affine3A::IDENTITY; nodes.len()];
        for &index in &self.order {
            let rig_from_parent = nodes[index].parent.map_or(Affine3A::IDENTITY, |parent| rig_from_node[parent]);
            rig_from_node[index] = rig_from_parent * nodes[index].parent_from_node();
        }
        SkeletonPose { nodes, rig_from_node }
    }
}

/// The indices of the nodes, each after its parent. It does not recurse, so a chain may be of any length.
fn parents_first(nodes: &[Node]) -> Result<Vec<usize>, RigError> {
    let (mut order, mut is_seen, mut is_ordered) = (Vec::new(), vec![false; nodes.len()], vec![false; nodes.len()]);
    for start in 0..nodes.len() {
        // Climb to a root, or to a node that is in the order already.
        let (first, mut next) = (order.len(), Some(start));
        while let Some(index) = next.filter(|&index| !is_ordered[index]) {
            if std::mem::replace(&mut is_seen[index], true) {
                return Err(RigError::new(format!("node {index}: it is its own ancestor")));
            }
            order.push(index);
            next = nodes[index].parent;
            if let Some(parent) = next.filter(|&parent| parent >= nodes.len()) {
                return Err(RigError::new(format!("node {index}: there is no node {parent} to be its parent")));
            }
        }
        order[first..].reverse();
        for &index in &order[first..] {
            is_ordered[index] = true;
        }
    }
    Ok(order)
}

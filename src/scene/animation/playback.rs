//! Playing clips, and tying things to the nodes that they move.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Affine3A;

use super::deformation::Deformation;
use super::rig::{Rig, SkeletonPose};
use crate::scene::thickened;

/// Clips of a rig that play together, in a loop.
pub(crate) struct Playback {
    pub rig: Arc<Rig>,
    pub clips: Vec<usize>,
    /// Those of the longest clip.
    pub seconds: f32,
    /// Every part of a model asks for the same moment.
    last: Mutex<Option<(f32, Arc<SkeletonPose>)>>,
}

impl Playback {
    pub fn new(rig: Arc<Rig>, clips: Vec<usize>) -> Arc<Self> {
        let seconds = clips.iter().map(|&clip| rig.clips[clip].seconds).fold(0.0, f32::max);
        Arc::new(Self { rig, clips, seconds, last: Mutex::default() })
    }

    pub fn within_loop(&self, time: f64) -> f32 {
        if self.seconds > 0.0 { time.rem_euclid(self.seconds.into()) as f32 } else { 0.0 }
    }

    pub fn pose(&self, time: f64) -> Arc<SkeletonPose> {
        let time = self.within_loop(time);
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| *known != time);
        last.get_or_insert_with(|| (time, Arc::new(self.rig.pose(&self.clips, time)))).1.clone()
    }
}

impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Playback({:?})", self.clips)
    }
}

/// What ties an object, a light or a camera to a node.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub playback: Arc<Playback>,
    pub node: usize,
    pub skin: Option<usize>,
    /// Undoes the node's transform at rest.
    pub node_from_rig: Affine3A,
}

impl Binding {
    /// `at_rest` is the node's transform when no clip plays, in the rig's space.
    pub fn new(playback: &Arc<Playback>, node: usize, skin: Option<usize>, at_rest: Affine3A) -> Self {
        Self { playback: playback.clone(), node, skin, node_from_rig: thickened(at_rest).inverse() }
    }

    /// From where the node's things are at rest to where they are at `time`, in the rig's space.
    pub fn motion(&self, time: f64) -> Affine3A {
        self.playback.pose(time).rig_from_node[self.node] * self.node_from_rig
    }

    /// The transform and the deformation, in a pose of its rig, of an object whose transform is `at_rest`.
    pub fn pose(&self, at_rest: Affine3A, pose: &SkeletonPose) -> (Affine3A, Option<Deformation>) {
        let placement = at_rest * self.node_from_rig;
        let joints = self.skin.iter().flat_map(|&skin| &self.playback.rig.skins[skin]);
        let joints: Vec<_> = joints.map(|&(node, node_from_mesh)| pose.rig_from_node[node] * node_from_mesh).collect();
        let weights = pose.nodes[self.node].weights.clone();
        // A skin's joints place its mesh by themselves.
        let transform = if joints.is_empty() { placement * pose.rig_from_node[self.node] } else { placement };
        let is_deformed = !joints.is_empty() || weights.iter().any(|&weight| weight != 0.0);
        (transform, is_deformed.then_some(Deformation { joints, weights }))
    }
}

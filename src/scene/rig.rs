//! A model's tree of nodes, and the clips that move it.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::Deformation;

#[derive(Default)]
pub(crate) struct Rig {
    pub nodes: Vec<Node>,
    /// The indices of the nodes, each after its parent.
    pub order: Vec<usize>,
    /// The joints of each skin: a node, and the transform from the mesh's space to the node's.
    pub skins: Vec<Vec<(usize, Affine3A)>>,
    pub clips: Vec<Clip>,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub parent: Option<usize>,
    /// If there is one, it takes the place of the next three, and no clip can move the node.
    pub matrix: Option<Affine3A>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Of its mesh's morph targets.
    pub weights: Vec<f32>,
}

impl Node {
    pub fn parent_from_node(&self) -> Affine3A {
        self.matrix.unwrap_or(Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation))
    }
}

pub(crate) struct Clip {
    pub seconds: f32,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the slope before it, its own, and the slope after.
    Cubic,
}

/// One property of one node, over time.
pub(crate) struct Track {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one, in order.
    pub times: Arc<[f32]>,
    pub values: Arc<[f32]>,
    /// The numbers in a value.
    pub width: usize,
}

impl Track {
    fn apply(&self, time: f32, node: &mut Node) {
        let next = self.times.partition_point(|&key| key <= time);
        let (before, after) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let t = if span > 0.0 { (time - self.times[before]) / span } else { 0.0 };
        let at = |value: usize, component: usize| self.values[value * self.width + component];
        let number = |component: usize| match self.interpolation {
            Interpolation::Step => at(before, component),
            Interpolation::Linear => at(before, component) * (1.0 - t) + at(after, component) * t,
            Interpolation::Cubic => {
                let [start, leaving, arriving, end] =
                    [3 * before + 1, 3 * before + 2, 3 * after, 3 * after + 1].map(|value| at(value, component));
                start
                    + (end - start) * t * t * (3.0 - 2.0 * t)
                    + span * t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
            }
        };
        let rotation = |numbers| Vec4::from_array(numbers).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        match self.property {
            Property::Translation => node.translation = Vec3::from_array(std::array::from_fn(number)),
            Property::Scale => node.scale = Vec3::from_array(std::array::from_fn(number)),
            Property::Weights => node.weights = (0..self.width).map(number).collect(),
            Property::Rotation if self.interpolation == Interpolation::Linear => {
                let [from, to] =
                    [before, after].map(|key| rotation(std::array::from_fn(|component| at(key, component))));
                node.rotation = from.slerp(to, t).normalize();
            }
            Property::Rotation => node.rotation = rotation(std::array::from_fn(number)),
        }
    }
}

/// The nodes at one moment.
pub(crate) struct Posture {
    nodes: Vec<Node>,
    pub rig_from_node: Vec<Affine3A>,
}

impl Rig {
    /// With no clips, it is the rig at rest.
    pub fn posture(&self, clips: &[usize], time: f32) -> Posture {
        let mut nodes = self.nodes.clone();
        clips
            .iter()
            .flat_map(|&clip| &self.clips[clip].tracks)
            .for_each(|track| track.apply(time, &mut nodes[track.node]));
        let mut rig_from_node = vec![Affine3A::IDENTITY; nodes.len()];
        for &index in &self.order {
            let rig_from_parent = nodes[index].parent.map_or(Affine3A::IDENTITY, |parent| rig_from_node[parent]);
            rig_from_node[index] = rig_from_parent * nodes[index].parent_from_node();
        }
        Posture { nodes, rig_from_node }
    }
}

/// Clips of a rig that play together, in a loop.
pub(crate) struct Playback {
    pub rig: Arc<Rig>,
    pub clips: Vec<usize>,
    /// Those of the longest clip.
    pub seconds: f32,
    /// Every part of a model asks for the same moment.
    last: Mutex<Option<(f32, Arc<Posture>)>>,
}

impl Playback {
    pub fn new(rig: Arc<Rig>, clips: Vec<usize>) -> Arc<Self> {
        let seconds = clips.iter().map(|&clip| rig.clips[clip].seconds).fold(0.0, f32::max);
        Arc::new(Self { rig, clips, seconds, last: Mutex::default() })
    }

    fn posture(&self, time: f64) -> Arc<Posture> {
        let time = if self.seconds > 0.0 { time.rem_euclid(self.seconds.into()) as f32 } else { 0.0 };
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| *known != time);
        last.get_or_insert_with(|| (time, Arc::new(self.rig.posture(&self.clips, time)))).1.clone()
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
    /// From where the node's things are at rest to where they are at `time`, in the rig's space.
    pub fn motion(&self, time: f64) -> Affine3A {
        self.playback.posture(time).rig_from_node[self.node] * self.node_from_rig
    }

    /// The transform and the deformation at `time` of an object whose transform is `at_rest`.
    pub fn pose(&self, at_rest: Affine3A, time: f64) -> (Affine3A, Option<Deformation>) {
        let (placement, posture) = (at_rest * self.node_from_rig, self.playback.posture(time));
        let joints = self.skin.iter().flat_map(|&skin| &self.playback.rig.skins[skin]);
        let joints: Vec<_> =
            joints.map(|&(node, node_from_mesh)| posture.rig_from_node[node] * node_from_mesh).collect();
        let weights = posture.nodes[self.node].weights.clone();
        // A skin's joints place its mesh by themselves.
        let transform = if joints.is_empty() { placement * posture.rig_from_node[self.node] } else { placement };
        let is_bent = !joints.is_empty() || weights.iter().any(|&weight| weight != 0.0);
        (transform, is_bent.then_some(Deformation { joints, weights }))
    }
}

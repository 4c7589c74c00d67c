//! Building an animated model from data that may be wrong.

use std::sync::Arc;

use glam::Affine3A;

use super::{Animation, AnimationPlayer, Level, name_or_number};
use crate::scene::{Binding, Clip, Node, Object, Playback, Property, Rig, RigError, Shape, Track};

/// Builds an animated model: a tree of [`Node`]s, skins, clips, and the objects that hang on the nodes.
///
/// Nodes, skins and clips are numbered from 0 as they are added, and may be referred to before that. Nothing is checked
/// until [`Self::build`], so indices can come straight from a file. Meshes get their part of it from
/// [`Mesh::with_joint_weights`](crate::Mesh::with_joint_weights) and
/// [`Mesh::with_morph_targets`](crate::Mesh::with_morph_targets).
///
/// ```
/// use glyphray::glam::{Quat, Vec3};
/// use glyphray::level::RigBuilder;
/// use glyphray::scene::{Node, Track};
/// use glyphray::{Object, Shape};
///
/// let mut rig = RigBuilder::new();
/// let shoulder = rig.add_node(Node::new());
/// let hand = rig.add_node(Node::new().with_parent(shoulder).with_translation(Vec3::X));
/// rig.add_object(hand, Object::new(Shape::Sphere));
/// let raised = Quat::from_rotation_z(90_f32.to_radians());
/// rig.add_clip("wave", [Track::rotation(shoulder, [(0.0, Quat::IDENTITY), (1.0, raised), (2.0, Quat::IDENTITY)])]);
///
/// let level = rig.build()?;
/// assert!(level.object_at(0, 1.0).transform.translation.abs_diff_eq(Vec3::Y.into(), 1e-6));
/// # Ok::<(), glyphray::scene::RigError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "skeleton")]
pub struct RigBuilder {
    nodes: Vec<Node>,
    skins: Vec<Vec<(usize, Affine3A)>>,
    clips: Vec<(String, Vec<Track>)>,
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Part {
    object: Object,
    node: usize,
    skin: Option<usize>,
}

impl RigBuilder {
    /// One with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node, and returns its index.
    pub fn add_node(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Adds a skin, and returns its index. Each joint is a node and its inverse bind matrix, which takes the mesh's
    /// space to the node's.
    pub fn add_skin(&mut self, joints: impl IntoIterator<Item = (usize, Affine3A)>) -> usize {
        self.skins.push(joints.into_iter().collect());
        self.skins.len() - 1
    }

    /// Adds a clip, and returns its index among the [animations](Level::animations). It loops at its last key.
    pub fn add_clip(&mut self, name: &str, tracks: impl IntoIterator<Item = Track>) -> usize {
        self.clips.push((name_or_number(Some(name), self.clips.len()), tracks.into_iter().collect()));
        self.clips.len() - 1
    }

    /// Hangs an object on a node, and returns its index in the level. Its transform counts from the node, and its mesh
    /// takes the node's morph weights.
    pub fn add_object(&mut self, node: usize, object: Object) -> usize {
        self.parts.push(Part { object, node, skin: None });
        self.parts.len() - 1
    }

    /// As [`Self::add_object`], for a mesh with joint weights. As in glTF, the skin's joints alone then place it.
    pub fn add_skinned_object(&mut self, node: usize, skin: usize, object: Object) -> usize {
        self.parts.push(Part { object, node, skin: Some(skin) });
        self.parts.len() - 1
    }

    /// Makes the level. Its first clip [plays](Level::play), with any others that move only other parts.
    ///
    /// It is an error if an index refers to nothing, a node is its own ancestor, a number is not finite, a track's times
    /// do not rise, or a skin lacks a joint that its mesh uses.
    pub fn build(self) -> Result<Level, RigError> {
        let Self { nodes, skins, clips, mut parts } = self;
        let (names, clips): (Vec<_>, _) = clips.into_iter().map(|(name, tracks)| (name, Clip::new(tracks))).unzip();
        let mut rig = Rig::checked(nodes, skins, clips)?;
        for (index, part) in parts.iter().enumerate() {
            part.check(&rig).map_err(|cause| RigError::new(format!("object {index}: {cause}")))?;
        }
        for part in &mut parts {
            part.move_transform_to_node(&mut rig);
        }
        rig.avoid_zero_scales();

        let animation = |(name, clip): (String, &Clip)| Animation { name, seconds: clip.seconds };
        let animations = names.into_iter().zip(&rig.clips).map(animation).collect();
        let (at_rest, moves, playing) = (rig.pose(&[], 0.0).rig_from_node, rig.moving_nodes(), rig.default_clips());
        let (playback, mut level) = (Playback::new(Arc::new(rig), playing), Level::new());
        for (index, Part { mut object, node, skin }) in parts.into_iter().enumerate() {
            let binding = (moves[node] || skin.is_some()).then(|| Binding::new(&playback, node, skin, at_rest[node]));
            if !at_rest[node].is_finite() || binding.as_ref().is_some_and(|binding| !binding.node_from_rig.is_finite())
            {
                return Err(RigError::new(format!(
                    "object {index}: its transform is not finite, or cannot be inverted"
                )));
            }
            (object.transform, object.binding) = (at_rest[node], binding.map(Arc::new));
            level.add_object(object, &[]);
        }
        level.animator = AnimationPlayer { animations, playback: Some(playback), ..AnimationPlayer::default() };
        Ok(level)
    }
}

impl Part {
    fn check(&self, rig: &Rig) -> Result<(), String> {
        if self.node >= rig.nodes.len() {
            return Err(format!("there is no node {}", self.node));
        }
        let Some(skin) = self.skin else { return Ok(()) };
        let joints = rig.skins.get(skin).ok_or_else(|| format!("there is no skin {skin}"))?.len();
        let rigging = if let Shape::Mesh(mesh) = &self.object.shape { mesh.0.rigging.as_ref() } else { None };
        match rigging.map_or(0, |rigging| rigging.joint_count()) {
            0 => Err("it has a skin, but is not a mesh with joint weights".to_owned()),
            needed if needed > joints => Err(format!("its mesh uses {needed} joints, and skin {skin} has {joints}")),
            _ => Ok(()),
        }
    }

    /// A binding follows a node exactly, so an object with a transform of its own gets a child node for it.
    fn move_transform_to_node(&mut self, rig: &mut Rig) {
        if self.object.transform == Affine3A::IDENTITY {
            return;
        }
        let (parent, child) = (self.node, rig.nodes.len());
        rig.nodes.push(Node { matrix: Some(self.object.transform), ..Node::new().with_parent(parent) });
        rig.order.push(child);
        self.node = child;
        // Unlike a transform, morph weights are not inherited.
        if matches!(&self.object.shape, Shape::Mesh(mesh) if mesh.0.rigging.is_some()) {
            for Clip { tracks, .. } in &mut rig.clips {
                let morphs = tracks.iter().filter(|track| track.node == parent && track.property == Property::Weights);
                let copies: Vec<_> = morphs.map(|track| Track { node: child, ..track.clone() }).collect();
                tracks.extend(copies);
            }
        }
    }
}

//! A ragdoll's bones: where an animation has them, and how they move the model.

use std::fmt;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use super::hull::Hull;
use super::limits::{Limit, limits};
use super::merging::{Piece, merge};
use super::model::{Model, rig_placement};
use crate::scene::{Bounds, Mesh, Object};

/// The least half-thickness of a bone, and the gap between two that are not joined, as shares of the model's length.
const THINNEST: f32 = 0.012;
const GAP: f32 = 0.004;
/// The heaviest bone is at most so many times the lightest, since a solver converges slowly where that is large.
const MASS_RATIO: f32 = 10.0;

#[derive(Clone, Debug)]
pub(crate) struct Bone {
    /// The index of an earlier bone, and how this one may turn from it. Only the first has none.
    pub joint: Option<(usize, Limit)>,
    /// In its own space.
    pub shape: Mesh,
    pub center: Vec3,
    pub volume: f32,
    /// Its share of the whole mass.
    pub share: f32,
    node: usize,
    /// At rest.
    bone_from_node: Affine3A,
}

impl Bone {
    /// To its nearest corner or its centre, from a point in its own space.
    pub fn distance_from(&self, point: Vec3) -> f32 {
        self.shape
            .0
            .vertices
            .positions
            .iter()
            .fold(self.center.distance(point), |least, at| least.min(at.distance(point)))
    }
}

/// A moment of a model's animation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moment {
    clips: Vec<usize>,
    time: f32,
}

#[derive(Clone)]
pub(crate) struct Skeleton {
    pub bones: Vec<Bone>,
    /// The model's longest side.
    pub length: f32,
    model: Model,
    /// For each node, the bone that moves it.
    owners: Vec<usize>,
    /// Each with the bone nearest to it, which it follows if it is not the model's.
    objects: Vec<(Object, usize)>,
}

impl Skeleton {
    /// `objects` are a prefab's, in its space and not posed.
    pub fn fit(objects: Vec<Object>) -> Result<Self, &'static str> {
        const SHAPELESS: &str = "its skin has no size";
        let model = Model::among(&objects).ok_or("it has no model with a skin")?;
        let flesh = model.flesh(&objects);
        let length = Bounds::around(flesh.iter().flat_map(Hull::points)).map(|bounds| bounds.size().max_element());
        let length = length.filter(|length| (1e-6..1e9).contains(length)).ok_or(SHAPELESS)?;

        let mut pieces = merge(&model, &flesh, length);
        pieces.iter_mut().for_each(|piece| piece.hull.thicken(THINNEST * length));
        let (limits, volumes) = (limits(&model, &pieces), Vec::from_iter(pieces.iter().map(|it| it.hull.volume())));
        keep_apart(&mut pieces, GAP * length);

        let least = volumes.iter().copied().fold(0.0, f32::max) / MASS_RATIO;
        let whole: f32 = volumes.iter().map(|volume| volume.max(least)).sum();
        let bone = |((piece, limit), volume): ((&Piece, _), f32)| {
            let pivot = model.pivot(piece.node);
            let bone_from_node = Affine3A::from_translation(-pivot) * model.prefab_from_node[piece.node];
            Some(Bone {
                joint: piece.parent.zip(limit),
                shape: piece.hull.mesh(pivot).filter(|_| bone_from_node.inverse().is_finite())?,
                center: piece.hull.center() - pivot,
                volume: piece.hull.volume(),
                share: volume.max(least) / whole,
                node: piece.node,
                bone_from_node,
            })
        };
        let bones = pieces.iter().zip(limits).zip(volumes).map(bone).collect::<Option<_>>().ok_or(SHAPELESS)?;
        let with_nearest = |object: Object| {
            let center = object.rough_bounds().map_or(Vec3::ZERO, Bounds::center);
            (object, nearest(&pieces, center))
        };
        let (owners, objects) = (owners(&model, &pieces, &flesh), objects.into_iter().map(with_nearest).collect());
        Ok(Self { bones, length, model, owners, objects })
    }

    /// Where an animation has the bones at `time`. `objects` are the prefab's in any of its poses, in the world and not posed.
    pub fn animated(&self, objects: &[Object], time: f64) -> Option<(Moment, Vec<Affine3A>)> {
        let object = objects.iter().find(|object| object.is_skinned())?;
        let binding = object.binding.as_ref().filter(|it| it.playback.rig.nodes.len() == self.owners.len())?;
        let moment = Moment { clips: binding.playback.clips.clone(), time: binding.playback.within_loop(time) };
        let (pose, world_from_rig) = (binding.playback.pose(time), rig_placement(object, binding));
        let place = |bone: &Bone| world_from_rig * pose.rig_from_node[bone.node] * bone.bone_from_node.inverse();
        Some((moment, self.bones.iter().map(place).collect()))
    }

    /// Whether a moment that was saved is still one of this model's.
    pub fn has(&self, moment: &Moment) -> bool {
        moment.clips.iter().all(|&clip| clip < self.model.rig.clips.len()) && moment.time.is_finite()
    }

    /// The prefab's objects in the world, with the bones at these transforms. What was merged into a bone stays as it
    /// was at the `moment`. It also gives the transform that takes the prefab along with the first bone.
    pub fn pose(&self, moment: &Moment, bones: &[Affine3A]) -> (Affine3A, impl Iterator<Item = Object>) {
        let (model, mut pose) = (&self.model, self.model.rig.pose(&moment.clips, moment.time));
        // From where each bone's nodes were in the rig, to where they are in the world.
        let mut motions = Vec::<Affine3A>::new();
        for (bone, &world_from_bone) in self.bones.iter().zip(bones) {
            let rig_from_node = pose.rig_from_node[bone.node];
            let mut motion = world_from_bone * bone.bone_from_node * rig_from_node.inverse();
            // A hard hit parts a joint for a step or two, which must not stretch the skin.
            if let Some((parent, _)) = bone.joint {
                let [held, own] = [motions[parent], motion].map(|it| it.transform_point3a(rig_from_node.translation));
                motion.translation += held - own;
            }
            motions.push(motion);
        }
        let (rig_from_world, rig_from_prefab) = (motions[0].inverse(), model.prefab_from_rig.inverse());
        for (rig_from_node, &owner) in pose.rig_from_node.iter_mut().zip(&self.owners) {
            *rig_from_node = rig_from_world * motions[owner] * *rig_from_node;
        }
        let world_from_prefab = motions[0] * rig_from_prefab;
        let place = move |(object, nearest): &(Object, usize)| match model.binding_of(object) {
            Some(_) => object.clone().posed_as(&pose).transformed(world_from_prefab),
            None => object.clone().posed(moment.time.into()).transformed(motions[*nearest] * rig_from_prefab),
        };
        (world_from_prefab, self.objects.iter().map(place))
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Skeleton({} bones)", self.bones.len())
    }
}

/// Bones that a joint holds inside each other would never come to rest, so those that collide do not touch at rest.
fn keep_apart(pieces: &mut [Piece], gap: f32) {
    for later in 1..pieces.len() {
        let (earlier, [piece, ..]) = pieces.split_at_mut(later) else { continue };
        for (_, other) in earlier.iter_mut().enumerate().filter(|&(index, _)| piece.parent != Some(index)) {
            piece.hull.part_from(&mut other.hull, gap);
        }
    }
}

fn nearest(pieces: &[Piece], point: Vec3) -> usize {
    let distance = |index: &usize| pieces[*index].hull.distance_from(point);
    (0..pieces.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

/// A node goes with the bone above it. With none there, it goes with the one that took its flesh, or else the first.
fn owners(model: &Model, pieces: &[Piece], flesh: &[Hull]) -> Vec<usize> {
    let mut owners = vec![None; flesh.len()];
    for &node in &model.rig.order {
        let own = pieces.iter().position(|piece| piece.node == node);
        let above = model.rig.nodes[node].parent.and_then(|parent| owners[parent]);
        owners[node] =
            own.or(above).or_else(|| (!flesh[node].is_empty()).then(|| nearest(pieces, flesh[node].center())));
    }
    owners.into_iter().map(Option::unwrap_or_default).collect()
}

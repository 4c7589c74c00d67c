//! The host's entities after a step, in the form in which they are sent.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::motion::{Motion, quantum};
use super::table::{Appearance, Description, Record};
use crate::level::triggers::PLAYER;
use crate::scene::Bounds;
use crate::world::World;
use crate::world::actor::Footing;
use crate::world::entities::{Node, Resolved};
use crate::world::entity::{BONE, EntityId};
use crate::world::poses::Side;
use crate::world::snapshot::JointState;

/// A step that differs from the last by so many metres is a teleport.
const JUMP: f32 = 0.75;

pub(super) struct Captured {
    pub id: EntityId,
    pub record: Record,
    pub bounds: Bounds,
    /// Whether it can show from anywhere: by its light, as an end of a rope, or as a part of a ragdoll.
    pub is_far_reaching: bool,
    transform: Affine3A,
    /// How far the last step moved it.
    step: Vec3,
}

/// All guests share it.
#[derive(Default)]
pub(crate) struct Capture {
    pub(super) tick: u32,
    /// As a table's.
    pub(super) slots: Vec<(u32, Option<Captured>)>,
    pub(super) metre: f32,
    pub(super) is_flat: bool,
    /// The number of entities that the level starts with.
    pub(super) originals: u32,
}

impl Capture {
    /// Call it after every step, since speeds come from the difference.
    pub fn update(&mut self, world: &World, tick: u32) {
        let mut earlier = std::mem::take(&mut self.slots).into_iter().peekable();
        (self.tick, self.metre, self.is_flat) = (tick, world.unit(), world.is_flat());
        self.originals = world.assets.originals.len() as u32;
        for slot in 0..world.entities.slot_count() {
            let before = earlier.next_if(|(known, _)| *known == slot).and_then(|(_, before)| before);
            let captured = match world.entities.at_index(slot) {
                Some((_, node)) if node.is_pristine => continue,
                Some((id, node)) => capture(world, id, node, before.filter(|before| before.id == id)),
                None => None,
            };
            if captured.is_some() || slot < self.originals {
                self.slots.push((slot, captured));
            }
        }
    }

    /// The entities that differ from the level's.
    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.slots.iter().filter_map(|(_, captured)| Some(captured.as_ref()?.id))
    }
}

/// The old one if it is the same, so that most comparisons are of pointers.
fn shared<T: PartialEq>(new: T, old: Option<&Arc<T>>) -> Arc<T> {
    old.filter(|old| ***old == new).cloned().unwrap_or_else(|| Arc::new(new))
}

/// A player is sent as their figure. In a level with no rules they have none, and are sent as if they were one.
fn capture(world: &World, id: EntityId, node: &Node, before: Option<Captured>) -> Option<Captured> {
    let (mut resolved, is_player) = (world.entities.resolve(node), world.players.contains(&id));
    if !resolved.transform.is_finite() || is_player && world.figure_of(id) != id {
        return None;
    }
    resolved.transform.translation.y -= if is_player { world.assets.kinds.height } else { 0.0 };
    let (transform, old) = (resolved.transform, before.as_ref().map(|before| &before.record));
    let at = Vec3::from(transform.translation);

    let step = before.as_ref().map_or(Vec3::ZERO, |before| at - Vec3::from(before.transform.translation));
    let has_jumped = before.as_ref().is_some_and(|before| step.distance(before.step) > JUMP * world.unit());
    let (rotation, stretch) = split(transform, old.and_then(|old| old.description.stretch));
    let motion = Motion::at_rest(at, rotation, quantum(world.unit()));
    let motion = old.filter(|_| !has_jumped).map_or(motion, |old| motion.coming_from(old.motion));

    let description = Description {
        generation: id.generation,
        origin: node.origin,
        class: if is_player { PLAYER } else { &node.entity.class }.to_owned(),
        prefab: if is_player { Some(PLAYER) } else { node.entity.prefab.as_deref() }.map(str::to_owned),
        name: node.name.clone(),
        stretch,
        joint: node.joint.as_deref().map(|joint| Box::new(JointState::new(joint))),
        ragdoll: world.ragdolls.limp.get(&id).map(|ragdoll| (ragdoll.bones.clone(), ragdoll.moment.clone())),
    };
    let jumps = old.map_or(0, |old| old.appearance.jumps.wrapping_add(has_jumped.into()));
    let record = Record {
        description: shared(description, old.map(|old| &old.description)),
        appearance: shared(Appearance { jumps, ..appearance(world, node, resolved) }, old.map(|old| &old.appearance)),
        motion,
        corrected: 0,
    };
    let parts = world.assets.parts_of(&node.entity);
    let is_part = node.is_limp || node.joint.is_some() || node.entity.class == BONE;
    let is_far_reaching = is_part || parts.is_some_and(|parts| parts.has_lights() || !parts.simulated.is_empty());
    let bounds = parts.and_then(|parts| parts.bounds()).map(|bounds| bounds.transformed(transform));
    let bounds = bounds.filter(|it| it.size().is_finite()).unwrap_or(Bounds { min: at, max: at });
    Some(Captured { id, record, bounds, is_far_reaching, transform, step })
}

/// A rotation, and what is left. That stays as it was `before` if it differs by no more than rounding.
fn split(transform: Affine3A, before: Option<Mat3>) -> (Quat, Option<Mat3>) {
    let matrix = Mat3::from(transform.matrix3);
    let x = matrix.x_axis.normalize_or(Vec3::X);
    let y = matrix.y_axis.reject_from_normalized(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    let rotation = Mat3::from_cols(x, y, x.cross(y));
    let stretch = rotation.transpose() * matrix;
    let is_near = |other: Mat3| stretch.abs_diff_eq(other, 1e-4 * stretch.x_axis.x.abs());
    let stretch = (!is_near(Mat3::IDENTITY)).then(|| before.filter(|&before| is_near(before)).unwrap_or(stretch));
    (Quat::from_mat3(&rotation).normalize(), stretch)
}

fn appearance(world: &World, node: &Node, Resolved { visibility, is_solid, .. }: Resolved) -> Appearance {
    let plain = Appearance { visibility, is_solid, ..Appearance::default() };
    let Some(actor) = &node.actor else { return plain };
    let side = |facing: Vec3| match Side::of(facing.truncate()) {
        _ if !world.is_flat() => [1, 0],
        Side::Up => [0, -1],
        Side::Down => [0, 1],
        Side::Left => [-1, 0],
        Side::Right => [1, 0],
    };
    Appearance {
        activity: actor.activity,
        played: actor.played.as_ref().map(|(name, _)| name.clone()),
        since: actor.since as f32,
        state: actor.state.clone(),
        facing: actor.facing.map(side),
        faces_left: actor.faces_left,
        footing: if world.is_flat() { actor.footing } else { Footing::Unknown },
        ..plain
    }
}

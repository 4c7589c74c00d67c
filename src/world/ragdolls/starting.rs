//! Taking over from an animation, and handing back.

use glam::{Affine3A, Quat, Vec3};

use crate::level::keys::Ranges;
use crate::level::rigid::{MOST_BODIES, MOST_JOINTS};
use crate::level::{Joint, JointKind, RigidBody};
use crate::physics::ragdoll::{Limit, Moment, Skeleton};
use crate::world::assets::object_id;
use crate::world::entity::{AttachedJoint, BONE, JOINT};
use crate::world::physics_state::ragdolls::{Ragdoll, bone_prefab};
use crate::world::poses::Side;
use crate::world::{Entity, EntityId, STEP_SECONDS, Visibility, World, WorldError};

/// The class of one that was [spawned](World::spawn_ragdoll).
const RAGDOLL: &str = "ragdoll";
/// The least angular damping of a bone. It stands for the friction in its joints.
const JOINT_DAMPING: f32 = 2.0;
/// In radians a second. An animation that turns a bone faster has jumped.
const FASTEST_TURN: f32 = 30.0;

/// A bone as it takes over.
struct Start {
    transform: Affine3A,
    rotation: Quat,
    /// That of its pivot.
    velocity: Vec3,
    angular_velocity: Vec3,
}

impl World {
    /// Makes an entity's skinned model a ragdoll, or gives it back to its animation where it then lies.
    ///
    /// It takes over in the pose and with the speed of this moment. Its [bones](Self::bones) are entities with rigid
    /// bodies. If the entity has a [body](Self::rigid_body) of its own, they share that one's mass and take its other
    /// settings. The entity goes with them and is not solid meanwhile, and they are removed with it.
    ///
    /// It fails if its prefab has no skin, if it is a player or is mirrored, or if the world would have too many bodies.
    pub fn set_ragdoll(&mut self, id: EntityId, is_ragdoll: bool) -> Result<(), WorldError> {
        if is_ragdoll && self.bones(id).is_empty() {
            self.start_ragdoll(id, id)?;
        } else if !is_ragdoll {
            // It is then no longer as the level has it, so a save does not bring its time back.
            self.get_mut(id).ok_or_else(|| WorldError::new("there is no such entity"))?;
            self.end_ragdoll(id);
        }
        Ok(())
    }

    /// Adds a ragdoll that looks and moves as an entity does, and has nothing else of it.
    pub(crate) fn spawn_ragdoll(&mut self, like: EntityId) -> Result<EntityId, WorldError> {
        let Some((entity, transform)) = self.get(like).zip(self.world_transform(like)) else {
            return Err(WorldError::new("there is no such entity"));
        };
        let id = self.spawn(Entity { prefab: entity.prefab.clone(), transform, ..Entity::new(RAGDOLL) });
        self.start_ragdoll(id, like).map(|()| id).inspect_err(|_| _ = self.remove(id))
    }

    /// Whether its level or its kind has it go limp later.
    pub(crate) fn awaits_ragdoll(&self, id: EntityId) -> bool {
        self.ragdolls.due.contains_key(&id)
    }

    fn start_ragdoll(&mut self, id: EntityId, like: EntityId) -> Result<(), WorldError> {
        let entity = self.get(like).ok_or_else(|| WorldError::new("there is no such entity"))?;
        let (prefab, name) = (entity.prefab.as_deref().unwrap_or_default().to_owned(), self.name(like));
        let name =
            name.or(Some(&prefab).filter(|it| !it.is_empty()).map(String::as_str)).unwrap_or(&entity.class).to_owned();
        let refusal = |cause: &str| WorldError::new(format!("{name:?} cannot be a ragdoll: {cause}"));
        if self.player_of(id).is_some() {
            return Err(refusal("it is a player"));
        }
        let skeleton = self.skeleton_of(&prefab).map_err(refusal)?;
        let count = skeleton.bones.len();
        if self.entities.rigid_bodies.len() + count > MOST_BODIES || self.entities.joints.len() + count > MOST_JOINTS {
            return Err(refusal(&format!("the world may have {MOST_BODIES} rigid bodies and {MOST_JOINTS} joints")));
        }
        let (moment, starts) =
            self.take_over(like, &skeleton).ok_or_else(|| refusal("it is mirrored, flat or not finite"))?;

        let own = self.rigid_body(like).map(|body| body.mended());
        let bones = self.spawn_bones(&prefab, &skeleton, &starts, own.unwrap_or_else(RigidBody::of_flesh));
        for (index, bone) in skeleton.bones.iter().enumerate() {
            if let Some((parent, limit)) = bone.joint {
                self.join_bones(limit, [index, parent].map(|index| (bones[index], &starts[index])));
            }
        }
        let was_solid = self.get(id).is_some_and(|entity| entity.is_solid);
        let was_dynamic = id == like && own.is_some_and(|body| !body.is_kinematic);
        self.ragdolls.limp.insert(
            id,
            Ragdoll { prefab, bones, moment, was_solid, was_dynamic, resting: Default::default(), tangled: 0 },
        );
        self.ragdolls.due.remove(&id);
        self.hand_joints_to_bones(id);
        self.find_tangles(id, skeleton.length * starts[0].transform.x_axis.length());
        self.entities.set_limp(id, true);
        self.stand_aside(id);
        Ok(())
    }

    /// Leaves all that is solid and that moves to the bones.
    pub(super) fn stand_aside(&mut self, id: EntityId) {
        let still = |body: &RigidBody| RigidBody {
            is_kinematic: true,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            ..*body
        };
        if let Some(body) = self.rigid_body(id).filter(|&body| *body != still(body)).map(still) {
            self.entities.set_rigid_body(id, Some(body));
        }
        if self.get(id).is_some_and(|entity| entity.is_solid) {
            self.get_mut(id).into_iter().for_each(|entity| entity.is_solid = false);
        }
    }

    /// Removes an entity's bones, and leaves it as solid as it was. The entity itself may have been removed.
    pub(in crate::world) fn end_ragdoll(&mut self, id: EntityId) {
        self.ragdolls.due.remove(&id);
        let Some(Ragdoll { bones, was_solid, was_dynamic, .. }) = self.ragdolls.limp.remove(&id) else { return };
        let holds_a_bone = |joint: &AttachedJoint| joint.entities().any(|id| bones.contains(&id));
        let joints = Vec::from_iter(self.joints().filter(|(_, joint)| holds_a_bone(joint)).map(|(id, _)| id));
        joints.into_iter().chain(bones).for_each(|part| _ = self.remove(part));
        self.entities.set_limp(id, false);
        self.get_mut(id).into_iter().for_each(|entity| entity.is_solid = was_solid);
        self.rigid_body_mut(id).into_iter().for_each(|body| body.is_kinematic = !was_dynamic);
    }

    /// Each bone as the entity is drawn now, with the speed that it has there.
    fn take_over(&self, id: EntityId, skeleton: &Skeleton) -> Option<(Moment, Vec<Start>)> {
        let (node, transform) = (self.entities.get(id)?, self.world_transform(id)?);
        let actor = node.actor.as_deref();
        let look = self.assets.poses_of(&node.entity).and_then(|poses| poses.of_actor(actor, Side::Right, false));
        let parts = look.map(|look| look.parts).or(self.assets.parts_of(&node.entity))?;
        let bones_at = |steps: f64| {
            let time = self.time + steps * f64::from(STEP_SECONDS);
            skeleton.animated(&parts.unposed(transform, time), time - actor.map_or(0.0, |actor| actor.since))
        };
        let [(_, before), (moment, now), (_, after)] = [bones_at(-1.0)?, bones_at(0.0)?, bones_at(1.0)?];
        // An animation may jump where it starts again.
        let change =
            |other: &[Affine3A]| other.iter().zip(&now).map(|(a, b)| a.translation.distance(b.translation)).sum();
        let [backward, forward]: [f32; 2] = [change(&before), change(&after)];
        let (from, to) = if backward <= 2.0 * forward { (&before, &now) } else { (&now, &after) };

        let scale = Some(transform.matrix3.determinant().cbrt()).filter(|scale| scale.is_normal() && *scale > 0.0)?;
        let start = |((now, from), to): ((&Affine3A, &Affine3A), &Affine3A)| {
            let [rotation, first, last] = [now, from, to].map(|it| it.to_scale_rotation_translation().1.normalize());
            let (pivot, turn) = (Vec3::from(now.translation), last * first.inverse());
            let spin = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis() / STEP_SECONDS;
            let (own_velocity, own_spin) = self.motion_of(id, pivot);
            let start = Start {
                transform: Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, pivot),
                rotation,
                velocity: own_velocity + Vec3::from(to.translation - from.translation) / STEP_SECONDS,
                angular_velocity: own_spin + spin.clamp_length_max(FASTEST_TURN),
            };
            (start.transform.is_finite() && (start.velocity + start.angular_velocity).is_finite()).then_some(start)
        };
        Some((moment, now.iter().zip(from).zip(to).map(start).collect::<Option<_>>()?))
    }

    /// The velocity that an entity's own motion gives a point, and its angular velocity.
    fn motion_of(&self, id: EntityId, point: Vec3) -> (Vec3, Vec3) {
        let body = self.rigid_body(id).map(|body| body.mended()).unwrap_or_default();
        if (body.velocity, body.angular_velocity) != (Vec3::ZERO, Vec3::ZERO) {
            let center = self.center_of_mass(id).or(self.position_of(id)).unwrap_or(point);
            return (body.velocity + body.angular_velocity.cross(point - center), body.angular_velocity);
        }
        // With no rules, only the solids note how things move. What the level's motions do is in the poses already.
        let skin = self.get(id).and_then(|entity| self.assets.parts_of(entity)?.skin_without_motions());
        let carried = || Some(self.solids().carried_by_part((object_id(id) as usize, skin? as u32), point));
        (self.actor(id).map(|actor| actor.moved).or_else(carried).unwrap_or_default() / STEP_SECONDS, Vec3::ZERO)
    }

    fn spawn_bones(&mut self, prefab: &str, skeleton: &Skeleton, starts: &[Start], whole: RigidBody) -> Vec<EntityId> {
        let volume: f32 = skeleton.bones.iter().map(|bone| bone.volume).sum();
        let mut bones = Vec::new();
        for (index, (bone, start)) in skeleton.bones.iter().zip(starts).enumerate() {
            let entity = Entity { transform: start.transform, visibility: Visibility::Hidden, ..Entity::new(BONE) };
            let id = self.spawn(entity.with_prefab(&bone_prefab(prefab, index)));
            let body = RigidBody {
                is_kinematic: false,
                mass: whole.mass.map(|mass| mass * bone.share),
                density: whole.density * bone.share * volume / bone.volume,
                angular_damping: whole.angular_damping.max(JOINT_DAMPING),
                velocity: start.velocity + start.angular_velocity.cross(start.transform.transform_vector3(bone.center)),
                angular_velocity: start.angular_velocity,
                is_asleep: false,
                ..whole
            };
            self.entities.set_rigid_body(id, Some(body.mended()));
            bones.push(id);
        }
        bones
    }

    /// The limits count from the model at rest, and not from the pose in which the joint is added.
    fn join_bones(&mut self, limit: Limit, [(id, own), (parent_id, parent)]: [(EntityId, &Start); 2]) {
        let at = Vec3::from(own.transform.translation);
        let (joint, axis, on_parent) = match limit {
            Limit::Hinge { axis, angles } => {
                let limits = Some(angles.map(|angle| angle.to_degrees().clamp(-175.0, 175.0)));
                // An animation may lean a hinge a little, and it keeps that.
                let lean = Quat::from_rotation_arc(axis, (parent.rotation.inverse() * own.rotation * axis).normalize());
                (Joint { limits, ..Joint::new(JointKind::Hinge, at) }, axis, lean)
            }
            Limit::Ball { along, middle, swing, twist } => {
                let (swing, limits) = (Some(swing.to_degrees()), Some([-twist, twist].map(f32::to_degrees)));
                (Joint { swing, limits, ..Joint::new(JointKind::Ball, at) }, along, middle)
            }
        };
        let (turn, pivot) = (Quat::from_rotation_arc(Vec3::X, axis), parent.transform.inverse().transform_point3(at));
        let frames = [Affine3A::from_quat(turn), Affine3A::from_rotation_translation(on_parent * turn, pivot)];
        let (joint, entity) = (Joint { axis: own.rotation * axis, ..joint }, self.spawn(Entity::new(JOINT).at(at)));
        self.entities.set_joint(entity, AttachedJoint { joint, body: id, to: Some(parent_id), frames });
    }

    /// What held the entity holds its nearest bone, so that a figure can hang by a hand.
    fn hand_joints_to_bones(&mut self, id: EntityId) {
        let own = self.joints().filter(|(_, joint)| joint.entities().any(|end| end == id));
        for (joint_id, mut joint) in Vec::from_iter(own.map(|(id, joint)| (id, *joint))) {
            let end = usize::from(joint.body != id);
            let in_world = self.world_transform(id).unwrap_or_default() * joint.frames[end];
            let Some(bone) = self.nearest_bone(id, in_world.translation.into()) else { continue };
            joint.frames[end] = self.world_transform(bone).unwrap_or_default().inverse() * in_world;
            (joint.body, joint.to) = if end == 0 { (bone, joint.to) } else { (joint.body, Some(bone)) };
            self.joint_mut(joint_id).into_iter().for_each(|own| *own = joint);
        }
    }
}

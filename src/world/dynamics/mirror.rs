//! The solver's copy of a world: what the game has changed goes in, and what the solver has moved comes out.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, Mat3};

use super::crowding::Crowding;
use crate::level::keys::Ranges;
use crate::level::{Parts, RigidBody};
use crate::physics::{BodyShape, JointEnd, Pose, RigidSolver, is_same_stretch, split_transform};
use crate::scene::{Object, Shape};
use crate::world::collision::{key, objects_of};
use crate::world::entities::Node;
use crate::world::entity::{AttachedJoint, BONE};
use crate::world::physics_state::dynamics::{Mirror, Slot, Source};
use crate::world::{EntityId, STEP_SECONDS, Visibility, World};

/// The shape of an entity's body, and the stretch that it was made for. The mirror's is taken if it still fits.
pub(super) fn shape_of(
    world: &World,
    mirror: Option<&Mirror>,
    id: EntityId,
    stretch: Mat3,
) -> Option<(Arc<BodyShape>, Mat3)> {
    let node = world.entities.get(id)?;
    let collider = node.rigid.as_ref()?.body.collider;
    let known = mirror.filter(|mirror| mirror.is_of(world)).and_then(|mirror| {
        let source = mirror.slots.get(id.index as usize)?.source.as_ref()?;
        let fits = (source.id, &source.prefab, source.collider) == (id, &node.entity.prefab, collider);
        let shape = mirror.solver.body(id.index)?.shape.clone();
        (fits && is_same_stretch(source.stretch, stretch)).then_some((shape, source.stretch))
    });
    known.or_else(|| {
        let stretch = if is_same_stretch(stretch, Mat3::IDENTITY) { Mat3::IDENTITY } else { stretch };
        let objects = colliding_objects(world, node, Affine3A::from_mat3(stretch));
        let mut shape = BodyShape::new(&objects, collider, world.unit(), &world.dynamics.hulls)?;
        shape.is_bone = node.entity.class == BONE;
        Some((Arc::new(shape), stretch))
    })
}

/// Its solid objects; or with none, all of its objects; or with none of those, its box.
fn colliding_objects(world: &World, node: &Node, transform: Affine3A) -> Vec<Object> {
    let parts = world.assets.parts_of(&node.entity);
    let mut objects: Vec<_> = parts.into_iter().flat_map(|parts| objects_of(parts, transform, 0.0)).collect();
    if objects.iter().any(|object| object.is_solid) {
        objects.retain(|object| object.is_solid);
    }
    let own_box = world.assets.local_body(node).filter(|_| objects.is_empty());
    objects.extend(
        own_box.map(|it| Object::new(Shape::Box).scaled(it.size()).translated(it.center()).transformed(transform)),
    );
    objects
}

impl Mirror {
    /// With the scenery, and no entities.
    pub fn new(world: &World) -> Self {
        let (mut solver, scenery) =
            (RigidSolver::new(STEP_SECONDS, world.unit(), world.gravity), &world.assets.scenery);
        for &index in &scenery.objects {
            solver.set_obstacle((index, 0), &scenery.object_at(index, world.time), RigidBody::default(), true);
        }
        Self { solver, slots: Vec::new(), animated: BTreeSet::new(), edition: world.assets.edition.clone() }
    }

    pub fn is_of(&self, world: &World) -> bool {
        Arc::ptr_eq(&self.edition, &world.assets.edition)
    }

    /// Takes in the slots that have `changed`, or with `None` all of them; and whatever moves by itself.
    pub fn take_in(&mut self, world: &World, changed: Option<&[u32]>) {
        let scenery = &world.assets.scenery;
        for &index in &scenery.moving {
            self.solver.set_obstacle((index, 0), &scenery.object_at(index, world.time), RigidBody::default(), false);
        }
        self.slots.resize(self.slots.len().max(world.entities.slot_count() as usize), Slot::default());
        let mut slots = changed.map_or_else(|| (0..self.slots.len() as u32).collect(), <[u32]>::to_vec);
        slots.extend(&self.animated);
        slots.sort_unstable();
        slots.dedup();
        let mut crowding = Crowding::default();
        for slot in slots {
            let found = world.entities.at_index(slot);
            let source = found.and_then(|(id, node)| self.take_in_body(world, id, node, &mut crowding));
            if source.is_none() {
                self.solver.remove_body(slot);
            }
            self.slots[slot as usize].source = source;
            self.take_in_obstacles(world, slot, found.map(|(_, node)| node));
            if found.is_none_or(|(_, node)| node.joint.is_none()) {
                self.solver.remove_joint(slot);
            }
        }
        for (id, attached) in world.joints() {
            match self.ends_of(world, attached) {
                Some(ends) => self.solver.set_joint(id.index, &attached.joint.mended(), ends),
                None => self.solver.remove_joint(id.index),
            }
        }
    }

    fn take_in_body(&mut self, world: &World, id: EntityId, node: &Node, crowding: &mut Crowding) -> Option<Source> {
        let body = node.rigid.as_ref().map(|rigid| rigid.body.mended()).filter(|body| !body.is_kinematic)?;
        let resolved = world.entities.resolve(node);
        let is_out_of_the_way = resolved.visibility == Visibility::Hidden && !resolved.is_solid;
        if is_out_of_the_way || !is_within_reach(resolved.transform) {
            return None;
        }
        let known = self.slots[id.index as usize].source.as_ref().filter(|source| source.id == id);
        let (mut pose, stretch) = match known.zip(self.solver.body(id.index)) {
            Some((source, simulated)) if source.transform == resolved.transform => (simulated.pose, source.stretch),
            _ => split_transform(resolved.transform),
        };
        let (shape, stretch) = shape_of(world, Some(self), id, stretch)?;
        if known.is_none() {
            self.solver.remove_body(id.index);
            pose = crowding.place(&shape, pose);
        }
        self.solver.set_body(id.index, &shape, pose, body);
        Some(Source {
            id,
            prefab: node.entity.prefab.clone(),
            collider: body.collider,
            stretch,
            transform: resolved.transform,
        })
    }

    fn take_in_obstacles(&mut self, world: &World, slot: u32, node: Option<&Node>) {
        let solid = node.and_then(|node| obstacle_of(world, node));
        let count = solid.map_or(0, |(parts, ..)| parts.objects.len());
        let before = std::mem::replace(&mut self.slots[slot as usize].obstacles, count);
        (count..before).for_each(|part| self.solver.remove_obstacle(key(slot, part)));
        self.animated.remove(&slot);
        let Some((parts, transform, surface)) = solid else { return };
        for (part, object) in objects_of(parts, transform, world.time).enumerate() {
            self.solver.set_obstacle(key(slot, part), &object, surface, world.teleported.contains(&slot));
        }
        self.animated.extend((!parts.moving.is_empty()).then_some(slot));
    }

    fn ends_of(&self, world: &World, attached: &AttachedJoint) -> Option<[JointEnd; 2]> {
        let end = |id: Option<EntityId>, frame: Affine3A| {
            let pose_of = |transform| is_within_reach(transform).then(|| split_transform(transform).0);
            let Some(id) = id else { return pose_of(frame).map(JointEnd::InWorld) };
            match &self.slots[id.index as usize].source {
                Some(source) => Some(JointEnd::OnBody(id.index, pose_of(Affine3A::from_mat3(source.stretch) * frame)?)),
                None => pose_of(world.world_transform(id)? * own_motion(world, id) * frame).map(JointEnd::InWorld),
            }
        };
        Some([end(Some(attached.body), attached.frames[0])?, end(attached.to, attached.frames[1])?])
    }

    pub fn entity_of(&self, key: u32) -> Option<EntityId> {
        Some(self.slots.get(key as usize)?.source.as_ref()?.id)
    }

    /// Gives the entities what the last step did to their bodies. Those that have `jumped` are not drawn on the way.
    pub fn give_out(&mut self, world: &mut World, jumped: &BTreeSet<u32>) {
        let mut in_families = Vec::new();
        for &key in self.solver.moved() {
            let (Some(source), Some(simulated)) = (&mut self.slots[key as usize].source, self.solver.body(key)) else {
                continue;
            };
            let Some(Node { entity, rigid: Some(rigid), parent, children, .. }) = world.entities.get_mut(source.id)
            else {
                continue;
            };
            rigid.body = simulated.body;
            rigid.earlier = (!rigid.body.is_asleep && !jumped.contains(&key)).then_some(source.transform);
            if parent.is_none() {
                entity.transform = transform_of(simulated.pose, source.stretch);
                source.transform = entity.transform;
            }
            if parent.is_some() || !children.is_empty() {
                in_families.push(source.id);
            }
        }
        // A body does not follow its parent's, so each is put back where it is.
        for id in Vec::from_iter(in_families.into_iter().flat_map(|id| world.entities.with_descendants(id))) {
            if let (Some(source), Some(simulated)) =
                (&mut self.slots[id.index as usize].source, self.solver.body(id.index))
            {
                world.set_world_transform(id, transform_of(simulated.pose, source.stretch));
                source.transform = world.world_transform(id).unwrap_or(source.transform);
            }
        }
        for id in jumped.iter().filter_map(|&key| self.entity_of(key)) {
            world.note_jump(id);
        }
    }
}

fn transform_of(pose: Pose, stretch: Mat3) -> Affine3A {
    Affine3A::from_mat3_translation(Mat3::from_quat(pose.rotation) * stretch, pose.translation)
}

fn is_within_reach(transform: Affine3A) -> bool {
    transform.is_finite() && transform.translation.abs().max_element() < 1e9
}

/// A solid entity's objects, its transform and its surface; unless it is a dynamic body, or is carried by one.
fn obstacle_of<'w>(world: &'w World, node: &Node) -> Option<(&'w Parts, Affine3A, RigidBody)> {
    let (parts, resolved) = (world.assets.parts_of(&node.entity)?, world.entities.resolve(node));
    let mut family = std::iter::successors(Some(node), |node| world.entities.get(node.parent?));
    let is_dynamic = family.any(|node| node.rigid.as_ref().is_some_and(|rigid| !rigid.body.is_kinematic));
    let RigidBody { friction, bounce, layers, collides_with, .. } =
        node.rigid.as_ref().map(|rigid| rigid.body.mended()).unwrap_or_default();
    let surface = RigidBody { friction, bounce, layers, collides_with, ..RigidBody::default() };
    (resolved.is_solid && !is_dynamic).then_some((parts, resolved.transform, surface))
}

/// Where `spin`, `swing` and `orbit` have taken an entity's first object, in the entity's space.
fn own_motion(world: &World, id: EntityId) -> Affine3A {
    let parts = world.get(id).and_then(|entity| world.assets.parts_of(entity));
    parts.map_or(Affine3A::IDENTITY, |parts| parts.motion_at(world.time))
}

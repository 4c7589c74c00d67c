//! A world as a scene.

use std::sync::{Mutex, PoisonError};

use glam::Affine3A;

use super::appearance::Frame;
use super::assets::{Assets, object_id};
use super::entities::{Entities, Node, Resolved};
use super::entity::{EntityId, Visibility};
use crate::level::Parts;
use crate::scene::{Group, Object, Scene};

/// Fewer objects than this cost less to add in each frame than to keep in a group.
const LEAST_BATCHED: usize = 256;

/// The objects of the level's entities that have never changed, as one group, so that a name costs a frame nothing.
/// It is apart from the scenery's, and is made again when one of them first changes.
#[derive(Debug, Default)]
pub(super) struct PristineBatch(Mutex<Option<(usize, Option<Group>)>>);

impl Clone for PristineBatch {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }
}

impl PristineBatch {
    fn get(&self, assets: &Assets, entities: &Entities) -> Option<Group> {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cached.take_if(|(pristine, _)| *pristine != entities.pristine);
        let make = || {
            let mut objects = Vec::new();
            for (id, node) in entities.iter() {
                if let Some(parts) = assets.parts_of(&node.entity).filter(|parts| is_batched(node, parts, assets)) {
                    objects.extend(objects_of(id, parts, entities.resolve(node), 0.0));
                }
            }
            (entities.pristine, (objects.len() >= LEAST_BATCHED).then(|| Group::passing(objects)))
        };
        cached.get_or_insert_with(make).1.clone()
    }
}

fn is_batched(node: &Node, parts: &Parts, assets: &Assets) -> bool {
    node.is_pristine && node.rigid.is_none() && parts.moving.is_empty() && assets.poses_of(&node.entity).is_none()
}

fn objects_of(id: EntityId, parts: &Parts, resolved: Resolved, time: f64) -> impl Iterator<Item = Object> {
    let placement = parts.placement(resolved.transform);
    let is_drawn = resolved.visibility != Visibility::Hidden && placement.is_finite();
    parts.objects.iter().filter(move |_| is_drawn).map(move |&index| {
        let object = parts.object_at(index, time).transformed(placement);
        Object {
            id: object_id(id),
            is_visible: object.is_visible && resolved.visibility == Visibility::Visible,
            ..object
        }
    })
}

pub(super) fn add_to(scene: &mut Scene, frame: &Frame<'_>, batch: &PristineBatch) {
    let Frame { assets, entities, camera, time, .. } = *frame;
    assets.level.add_surroundings_to(scene, camera, time);
    scene.add_group(&assets.still);
    for &index in &assets.scenery.moving {
        scene.add(assets.scenery.object_at(index, time));
    }
    assets.scenery.add_lights_and_art_to(scene, Affine3A::IDENTITY, None, time);

    add_joints_to(scene, frame);

    let batch = batch.get(assets, entities);
    if let Some(group) = &batch {
        scene.add_group(group);
    }
    let is_in_batch = |node: &Node, parts: &Parts| batch.is_some() && is_batched(node, parts, assets);
    if assets.level.rules.is_some() {
        return frame.add_to(scene, is_in_batch);
    }
    for (id, node) in entities.iter().filter(|(_, node)| !node.is_limp) {
        let Some(parts) = assets.parts_of(&node.entity) else { continue };
        let mut resolved = entities.resolve(node);
        resolved.transform = entities.between_steps(node, frame.lag).unwrap_or(resolved.transform);
        if !is_in_batch(node, parts) {
            objects_of(id, parts, resolved, time).for_each(|object| scene.add(object));
        }
        if resolved.visibility == Visibility::Visible && resolved.transform.is_finite() {
            parts.add_lights_and_art_to(scene, parts.placement(resolved.transform), Some(object_id(id)), time);
        }
    }
}

/// Ropes and springs.
fn add_joints_to(scene: &mut Scene, &Frame { assets, entities, time, lag, .. }: &Frame<'_>) {
    let end = |id: Option<EntityId>, frame: Affine3A| {
        let Some(id) = id else { return Some(frame.translation.into()) };
        let node = entities.get(id)?;
        let transform = entities.between_steps(node, lag).unwrap_or_else(|| entities.resolve(node).transform);
        let motion = assets.parts_of(&node.entity).map_or(Affine3A::IDENTITY, |parts| parts.motion_at(time));
        Some((transform * motion * frame).translation.into())
    };
    for (id, node) in entities.joints.iter().filter_map(|&slot| entities.at_index(slot)) {
        if let Some(attached) = node.joint.as_ref().filter(|it| it.joint.has_length())
            && node.entity.visibility == Visibility::Visible
            && let Some(ends) = end(Some(attached.body), attached.frames[0]).zip(end(attached.to, attached.frames[1]))
        {
            scene.objects.extend(attached.joint.strands(ends.into(), assets.kinds.unit, object_id(id)));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::Vec3;

    use super::*;
    use crate::level::{Level, Named};
    use crate::scene::{Camera, Shape};
    use crate::world::{Entity, World};

    fn scene_of(world: &World) -> Scene {
        let mut scene = Scene::new();
        world.add_to(&mut scene, Camera::new(Vec3::Z, Vec3::ZERO), 0.0);
        scene
    }

    /// The renderer builds a BVH for each group that it has not seen.
    #[test]
    fn the_scenery_stays_one_group_and_the_batch_changes_only_when_one_of_it_does() {
        let mut level = Level::new();
        level.add_object(Object::new(Shape::Box), &[]);
        for _ in 0..300 {
            let index = level.add_object(Object::new(Shape::Sphere), &[]);
            level.names.insert(index.to_string(), Named::new(index..index + 1, Vec3::ZERO));
        }
        let mut world = World::new(level);
        let (start, mut last) = (world.snapshot(), scene_of(&world));
        // Which groups were kept, the objects in the batch, and the loose ones.
        let mut look = |world: &World| {
            let before = std::mem::replace(&mut last, scene_of(world));
            let is_kept = [0, 1].map(|index| Arc::ptr_eq(&before.groups[index].0, &last.groups[index].0));
            (is_kept, last.groups[1].0.objects.len(), last.objects.len())
        };
        let [one, two] = ["1", "2"].map(|name| world.find(name).unwrap());
        world.spawn(Entity::new("").with_prefab("7"));
        world.step();
        assert_eq!(look(&world), ([true, true], 300, 1));
        world.get_mut(one).unwrap().set_position(Vec3::X);
        assert_eq!(look(&world), ([true, false], 299, 2));
        world.get_mut(one).unwrap().visibility = Visibility::Hidden;
        assert_eq!(look(&world), ([true, true], 299, 1));
        world.remove(two);
        assert_eq!(look(&world), ([true, false], 298, 1));
        world.restore(&start).unwrap();
        assert_eq!(look(&world), ([true, false], 300, 0));
    }
}

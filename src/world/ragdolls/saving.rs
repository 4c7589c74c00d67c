//! Fitting skeletons, timing ragdolls, and saving and restoring them.

use std::sync::Arc;

use glam::Affine3A;

use crate::level::Level;
use crate::physics::ragdoll::Skeleton;
use crate::scene::Object;
use crate::world::assets::Origin;
use crate::world::physics_state::ragdolls::{Ragdoll, Ragdolls, SavedRagdolls, bone_prefab};
use crate::world::{EntityId, World};

impl World {
    /// The rigid bodies of an entity that is a [ragdoll](Self::set_ragdoll), from its root outward. Any other has none.
    pub fn bones(&self, id: EntityId) -> &[EntityId] {
        self.ragdolls.limp.get(&id).map_or(&[], |ragdoll| &ragdoll.bones)
    }

    /// It is fitted the first time.
    pub(in crate::world) fn skeleton_of(&mut self, prefab: &str) -> Result<Arc<Skeleton>, &'static str> {
        if let Some(known) = self.ragdolls.skeletons.get(prefab) {
            return Ok(known.clone());
        }
        let objects = self.assets.prefabs.get(prefab).map(|parts| parts.unposed(Affine3A::IDENTITY, 0.0));
        let skeleton = Arc::new(Skeleton::fit(objects.unwrap_or_default())?);
        for (index, bone) in skeleton.bones.iter().enumerate() {
            let mut shape = Level::new();
            shape.add_object(Object::new(bone.shape.clone()), &[]);
            self.add_prefab(&bone_prefab(prefab, index), shape);
        }
        self.ragdolls.skeletons.insert(prefab.to_owned(), skeleton.clone());
        Ok(skeleton)
    }

    /// The next step ends the ragdolls that have it.
    pub(in crate::world) fn forget_skeleton(&mut self, prefab: &str) {
        self.ragdolls.skeletons.remove(prefab);
    }

    /// Has an entity go limp when its level or its kind says so, counting from a time.
    pub(in crate::world) fn schedule_ragdoll(&mut self, id: EntityId, from: f64) {
        let Some(node) = self.entities.get(id) else { return };
        let of_things = node.origin.and_then(|origin| match &self.assets.originals[origin as usize].0 {
            Origin::Named(name) => self.level().names[name].ragdoll,
            _ => None,
        });
        if let Some(seconds) = self.assets.setup_of(node).and_then(|setup| setup.ragdoll).or(of_things) {
            self.ragdolls.due.insert(id, from + f64::from(seconds));
        }
    }

    /// For the entities that are as the level has them.
    pub(in crate::world) fn schedule_ragdolls(&mut self) {
        for id in Vec::from_iter(self.entities.iter().filter(|(_, node)| node.is_pristine).map(|(id, _)| id)) {
            self.schedule_ragdoll(id, 0.0);
        }
    }

    pub(in crate::world) fn saved_ragdolls(&self) -> SavedRagdolls {
        let Ragdolls { limp, due, .. } = &self.ragdolls;
        let due = due.iter().filter(|&(&id, _)| self.entities.get(id).is_some_and(|node| !node.is_pristine));
        SavedRagdolls { limp: limp.clone().into_iter().collect(), due: due.map(|(&id, &time)| (id, time)).collect() }
    }

    /// Comes before the entities are restored, so that the bones have their shapes.
    pub(in crate::world) fn fit_saved_skeletons(&mut self, saved: &SavedRagdolls) {
        // The next step ends one whose model has lost its skin.
        saved.limp.iter().for_each(|(_, ragdoll)| _ = self.skeleton_of(&ragdoll.prefab));
    }

    pub(in crate::world) fn restore_ragdolls(&mut self, saved: &SavedRagdolls) {
        self.ragdolls.limp = saved.limp.iter().cloned().collect();
        self.ragdolls.due = saved.due.iter().copied().collect();
        saved.limp.iter().for_each(|(id, _)| self.entities.set_limp(*id, true));
        self.schedule_ragdolls();
    }

    /// None once it no longer fits its model, or has lost its entity or a bone.
    pub(super) fn skeleton_if_whole(&self, id: EntityId, ragdoll: &Ragdoll) -> Option<&Skeleton> {
        let (skeleton, entity) = (self.ragdolls.skeletons.get(&ragdoll.prefab)?, self.get(id)?);
        let is_whole = entity.prefab.as_deref() == Some(&ragdoll.prefab)
            && skeleton.bones.len() == ragdoll.bones.len()
            && skeleton.has(&ragdoll.moment)
            && ragdoll.bones.iter().all(|&bone| self.get(bone).is_some());
        is_whole.then_some(skeleton)
    }
}

//! What a world keeps of its ragdolls, and what it saves.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

use crate::level::Level;
use crate::physics::ragdoll::{Moment, Skeleton};
use crate::scene::Object;
use crate::world::assets::Origin;
use crate::world::{EntityId, World};

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Ragdolls {
    pub(super) limp: BTreeMap<EntityId, Ragdoll>,
    /// The times at which others go limp by themselves.
    pub(super) due: BTreeMap<EntityId, f64>,
    /// By prefab. Each of their bones has a prefab too.
    pub(super) skeletons: BTreeMap<String, Arc<Skeleton>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ragdoll {
    pub prefab: String,
    pub bones: Vec<EntityId>,
    /// That at which it took over.
    pub moment: Moment,
    /// How the entity was until then.
    pub was_solid: bool,
    pub was_dynamic: bool,
    /// The middle of each bone, and for how many steps all have stayed near those.
    pub resting: (Vec<Vec3>, u32),
    /// The steps for which it is still eased out of another.
    pub tangled: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::world) struct SavedRagdolls {
    limp: Vec<(EntityId, Ragdoll)>,
    due: Vec<(EntityId, f64)>,
}

impl SavedRagdolls {
    pub fn is_empty(&self) -> bool {
        self.limp.is_empty() && self.due.is_empty()
    }
}

pub(super) fn bone_prefab(prefab: &str, bone: usize) -> String {
    format!("{prefab} (bone {bone})")
}

impl World {
    /// The rigid bodies of an entity that is a [ragdoll](Self::set_ragdoll), from its root outward. Any other has none.
    pub fn bones(&self, id: EntityId) -> &[EntityId] {
        self.ragdolls.limp.get(&id).map_or(&[], |ragdoll| &ragdoll.bones)
    }

    /// It is fitted the first time.
    pub(super) fn skeleton_of(&mut self, prefab: &str) -> Result<Arc<Skeleton>, &'static str> {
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

//! A ragdoll as if it were one rigid body.

use glam::Vec3;

use crate::level::RigidBody;
use crate::world::entity::BONE;
use crate::world::{EntityId, World};

/// A blow gives the bone that it meets about so many times the speed that it would give the whole figure.
const BRUNT: f32 = 3.0;

impl World {
    /// The entity whose bone this is.
    pub(crate) fn ragdoll_of(&self, bone: EntityId) -> Option<EntityId> {
        self.get(bone).filter(|entity| entity.class == BONE)?;
        self.ragdolls.limp.iter().find(|(_, ragdoll)| ragdoll.bones.contains(&bone)).map(|(&id, _)| id)
    }

    /// By the distance to its shape's corners and its centre.
    pub(crate) fn nearest_bone(&self, id: EntityId, point: Vec3) -> Option<EntityId> {
        let ragdoll = self.ragdolls.limp.get(&id)?;
        let bones = ragdoll.bones.iter().zip(&self.skeleton_if_whole(id, ragdoll)?.bones);
        let distances = bones.filter_map(|(&id, bone)| {
            Some((id, bone.distance_from(self.world_transform(id)?.inverse().transform_point3(point))))
        });
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    /// In the world. None if one is not finite.
    pub(super) fn middles_of_bones(&self, id: EntityId) -> Option<Vec<Vec3>> {
        let ragdoll = self.ragdolls.limp.get(&id)?;
        let bones = ragdoll.bones.iter().zip(&self.skeleton_if_whole(id, ragdoll)?.bones);
        let middles = bones.map(|(&id, bone)| Some(self.world_transform(id)?.transform_point3(bone.center)));
        middles.map(|middle| middle.filter(|middle| middle.is_finite())).collect()
    }

    pub(in crate::world) fn ragdoll_mass(&self, id: EntityId) -> Option<f32> {
        self.bones(id).iter().filter_map(|&bone| self.mass_of(bone)).reduce(|a, b| a + b)
    }

    /// Of something that its bones have, by their masses.
    pub(in crate::world) fn mean_of_bones(&self, id: EntityId, of: impl Fn(EntityId) -> Option<Vec3>) -> Option<Vec3> {
        let mass = self.ragdoll_mass(id)?;
        Some(self.bones(id).iter().filter_map(|&bone| Some(of(bone)? * self.mass_of(bone)?)).sum::<Vec3>() / mass)
    }

    pub(crate) fn ragdoll_velocity(&self, id: EntityId) -> Option<Vec3> {
        self.mean_of_bones(id, |bone| Some(self.rigid_body(bone)?.velocity))
    }

    /// Adds the same velocity to each bone.
    pub(crate) fn throw_ragdoll(&mut self, id: EntityId, by: Vec3) {
        for bone in self.bones(id).to_vec().into_iter().filter(|_| by.length_squared().is_finite()) {
            let thrown = |body: &mut RigidBody| body.velocity = (body.velocity + by).clamp_length_max(1e5);
            self.rigid_body_mut(bone).into_iter().for_each(thrown);
        }
    }

    /// The bones share the impulse, or a hand that was struck would be torn off. None if it is no ragdoll.
    pub(in crate::world) fn strike_ragdoll(&mut self, id: EntityId, impulse: Vec3, point: Vec3) -> Option<()> {
        let (bone, mass) = (self.nearest_bone(id, point)?, self.ragdoll_mass(id)?);
        let (share, center) = (((BRUNT - 1.0) * self.mass_of(bone)? / mass).min(1.0), self.center_of_mass(bone)?);
        self.apply_impulse(bone, impulse * share, center);
        self.throw_ragdoll(id, impulse * (1.0 - share) / mass);
        Some(())
    }
}

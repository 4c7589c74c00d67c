//! An entity's rigid body.

use std::sync::Arc;

use glam::Vec3;

use super::mirror::shape_of;
use crate::level::RigidBody;
use crate::level::keys::Ranges;
use crate::level::rigid::MOST_BODIES;
use crate::physics::{BodyShape, Pose, split_transform};
use crate::world::{EntityId, World, WorldError};

impl World {
    /// An entity's rigid body, as the last step left it.
    pub fn rigid_body(&self, id: EntityId) -> Option<&RigidBody> {
        Some(&self.entities.get(id)?.rigid.as_ref()?.body)
    }

    /// The same, to change. That wakes it. The next step puts the default in place of a number that is out of its range.
    pub fn rigid_body_mut(&mut self, id: EntityId) -> Option<&mut RigidBody> {
        self.rigid_body(id)?;
        Some(&mut self.entities.get_mut(id)?.rigid.as_mut()?.body)
    }

    /// Gives an entity a rigid body, or takes it away. Its shape is its prefab's solid objects, and with none it stays still.
    ///
    /// It fails if the entity has been removed or is a player, if a number is out of [its key's range](crate::level::json_schema),
    /// if the level is flat, or if there are 20,000 bodies already.
    pub fn set_rigid_body(&mut self, id: EntityId, body: Option<RigidBody>) -> Result<(), WorldError> {
        let node = self.entities.get(id).ok_or_else(|| WorldError::new("there is no such entity"))?;
        if let Some(body) = body {
            body.check().map_err(WorldError::new)?;
            if self.player_of(id).is_some() || self.level().background.is_some() {
                return Err(WorldError::new("neither a player nor anything in a flat level can be a rigid body"));
            }
            if node.rigid.is_none() && self.is_full_of_bodies() {
                return Err(WorldError::new(format!("the world is at its limit of {MOST_BODIES} rigid bodies")));
            }
        }
        self.entities.set_rigid_body(id, body);
        Ok(())
    }

    pub(crate) fn is_full_of_bodies(&self) -> bool {
        self.entities.rigid_bodies.len() >= MOST_BODIES
    }

    /// Every rigid body, in the order of their entities' ids.
    pub fn rigid_bodies(&self) -> impl Iterator<Item = (EntityId, &RigidBody)> {
        let nodes = self.entities.rigid_bodies.iter().filter_map(|&slot| self.entities.at_index(slot));
        nodes.filter_map(|(id, node)| Some((id, &node.rigid.as_ref()?.body)))
    }

    /// A dynamic body's mass, or a [ragdoll's](Self::set_ragdoll), in kilograms.
    pub fn mass_of(&self, id: EntityId) -> Option<f32> {
        let Some((body, shape, _)) = self.dynamic_body(id) else { return self.ragdoll_mass(id) };
        Some(shape.mass(&body, self.unit()))
    }

    /// Where a dynamic body's or a ragdoll's centre of mass is, in the world.
    pub fn center_of_mass(&self, id: EntityId) -> Option<Vec3> {
        let Some((_, shape, pose)) = self.dynamic_body(id) else {
            return self.mean_of_bones(id, |bone| self.center_of_mass(bone));
        };
        Some(pose * shape.center_of_mass())
    }

    /// Strikes a dynamic body at a point of the world. Its velocity changes at once, by `impulse` over its mass.
    /// A ragdoll's bones share it, and the nearest takes the brunt.
    pub fn apply_impulse(&mut self, id: EntityId, impulse: Vec3, point: Vec3) {
        let Some((mut body, shape, pose)) = self.dynamic_body(id) else {
            self.strike_ragdoll(id, impulse, point);
            return;
        };
        shape.apply_impulse(&mut body, pose, impulse, point, self.unit());
        if let Some(own) = self.rigid_body_mut(id).filter(|_| (body.velocity + body.angular_velocity).is_finite()) {
            let [velocity, angular_velocity] =
                [body.velocity, body.angular_velocity].map(|it| it.clamp_length_max(1e5));
            *own = RigidBody { velocity, angular_velocity, is_asleep: false, ..body };
        }
    }

    pub(in crate::world) fn dynamic_body(&self, id: EntityId) -> Option<(RigidBody, Arc<BodyShape>, Pose)> {
        let body = self.rigid_body(id).filter(|body| !body.is_kinematic)?.mended();
        let (pose, stretch) = split_transform(self.world_transform(id)?);
        let (shape, _) = shape_of(self, self.dynamics.mirror.as_deref(), id, stretch)?;
        Some((body, shape, pose))
    }
}

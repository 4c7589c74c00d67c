//! The entities that are joints.

use crate::level::Joint;
use crate::level::keys::Ranges;
use crate::level::rigid::MOST_JOINTS;
use crate::world::entity::{AttachedJoint, JOINT};
use crate::world::{Entity, EntityId, World, WorldError};

impl World {
    /// Holds a rigid body `to` another entity, or with `None` to the world, as the two now are.
    ///
    /// The joint is an entity of the class `joint`. Remove it to let go; it is also removed when either of the two is.
    /// It fails if a number is out of its key's range, if `body` has no rigid body, or if there are 20,000 joints already.
    pub fn add_joint(&mut self, joint: Joint, body: EntityId, to: Option<EntityId>) -> Result<EntityId, WorldError> {
        joint.check().map_err(WorldError::new)?;
        let place =
            |id| self.world_transform(id).map(|at| (id, at)).ok_or_else(|| WorldError::new("there is no such entity"));
        let attached = AttachedJoint::new(joint, place(body)?, to.map(place).transpose()?);
        if self.rigid_body(body).is_none() {
            return Err(WorldError::new("the joint's `body` is no rigid body"));
        }
        if to == Some(body) {
            return Err(WorldError::new("a body cannot be joined to itself"));
        }
        if self.entities.joints.len() >= MOST_JOINTS {
            return Err(WorldError::new(format!("the world is at its limit of {MOST_JOINTS} joints")));
        }
        let id = self.spawn(Entity::new(JOINT).at(joint.at));
        self.entities.set_joint(id, attached);
        Ok(id)
    }

    /// The joint that an entity is.
    pub fn joint(&self, id: EntityId) -> Option<&AttachedJoint> {
        self.entities.get(id)?.joint.as_deref()
    }

    /// The same, to change its motor, its limits or its length.
    pub fn joint_mut(&mut self, id: EntityId) -> Option<&mut AttachedJoint> {
        self.joint(id)?;
        self.entities.get_mut(id)?.joint.as_deref_mut()
    }

    /// Every joint, in the order of their ids.
    pub fn joints(&self) -> impl Iterator<Item = (EntityId, &AttachedJoint)> {
        let nodes = self.entities.joints.iter().filter_map(|&slot| self.entities.at_index(slot));
        nodes.filter_map(|(id, node)| Some((id, node.joint.as_deref()?)))
    }

    pub(super) fn remove_loose_joints(&mut self) {
        let is_loose = |joint: &AttachedJoint| joint.entities().any(|id| self.get(id).is_none());
        for id in Vec::from_iter(self.joints().filter(|(_, joint)| is_loose(joint)).map(|(id, _)| id)) {
            self.remove(id);
        }
    }
}

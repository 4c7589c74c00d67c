//! The parts of a level that move only in steps.

use glam::Vec3;

use super::Level;
use super::triggers::{PlayerStart, USUAL_HEIGHT};
use crate::scene::Scene;

/// In metres a second, each second.
const EARTH_GRAVITY: f32 = 9.81;

impl Level {
    /// Whether it has parts that move only as a [`World`](crate::world::World) steps them.
    /// [`Self::add_to`] shows those as they start.
    pub fn is_simulated(&self) -> bool {
        self.has_bodies() || self.has_cloth_or_fluid()
    }

    /// Among its objects, or in the look of any kind.
    fn has_cloth_or_fluid(&self) -> bool {
        self.simulated_count() > 0 || self.looks.values().any(|look| look.at_rest.simulated_count() > 0)
    }

    /// How many of its objects are cloth or fluid.
    pub(crate) fn simulated_count(&self) -> usize {
        self.moving.iter().filter(|&&index| self.objects[index].0.simulation.is_some()).count()
    }

    /// Whether it has any bodies, or a kind that would be one.
    pub(crate) fn has_bodies(&self) -> bool {
        let mut kinds = self.rules.iter().flat_map(|rules| rules.kinds.values());
        let mut placed = self.rules.iter().flat_map(|rules| rules.placed.values());
        self.body_count > 0
            || kinds.any(|setup| setup.rigid_body.is_some() || setup.ragdoll.is_some())
            || placed.any(|setup| setup.ragdoll.is_some())
    }

    /// In the world's axes. `unit` is what stands for a metre.
    pub(crate) fn gravity_in_world(&self, unit: f32) -> Vec3 {
        Vec3::NEG_Y * self.gravity.unwrap_or(EARTH_GRAVITY * unit)
    }

    pub(super) fn add_joints_to(&self, scene: &mut Scene) {
        if self.joints.is_empty() {
            return;
        }
        let unit = PlayerStart::read(self, "".as_ref()).map_or(1.0, |start| start.height / USUAL_HEIGHT);
        for placed in &self.joints {
            let joint = placed.joint.transformed(self.up.world_from_level());
            scene.objects.extend(joint.strands([joint.at, joint.anchor], unit, placed.id));
        }
    }
}

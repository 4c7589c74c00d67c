//! A level's bodies and joints, as they start.

use glam::Vec3;

use crate::level::Level;
use crate::level::triggers::{PlayerStart, USUAL_HEIGHT};
use crate::scene::Scene;

/// In metres a second, each second.
const EARTH_GRAVITY: f32 = 9.81;

impl Level {
    /// Whether it has any, or a kind that would be one.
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

    pub(in crate::level) fn add_joints_to(&self, scene: &mut Scene) {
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

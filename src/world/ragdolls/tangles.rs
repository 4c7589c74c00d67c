//! Ragdolls that start inside each other. Their limbs are interlocked, and to push those apart would fling them all.

use glam::{Affine3A, Vec3};

use crate::world::{EntityId, World};

/// Two are tangled if the middles of two bones are closer than this share of the figure's length.
const TOUCHING: f32 = 0.04;
/// So many may start in one place.
const MOST_TANGLED: usize = 3;
/// For so many steps, a tangled bone keeps only this share of any speed but that of its fall.
const STEPS: u32 = 60;
const KEPT: f32 = 0.75;

impl World {
    /// For a ragdoll that has just started. Past the first few in its place, it goes in a column above them.
    pub(super) fn find_tangles(&mut self, id: EntityId, length: f32) -> Option<()> {
        let (root, middles) = (self.position_of(*self.bones(id).first()?)?, self.middles_of_bones(id)?);
        let others = self.ragdolls.limp.iter().filter(|&(&other, _)| other != id);
        let offsets = others.filter_map(|(&other, it)| Some((other, self.position_of(*it.bones.first()?)? - root)));
        let column: Vec<_> = offsets.filter(|(_, offset)| offset.with_y(0.0).length() < length / 2.0).collect();
        let touches = |other: &Vec3| middles.iter().any(|own| own.distance(*other) < TOUCHING * length);
        let near = column.iter().filter(|(_, offset)| offset.y.abs() < length).map(|&(other, _)| other);
        let tangled: Vec<_> =
            near.filter(|&other| self.middles_of_bones(other).is_some_and(|them| them.iter().any(touches))).collect();
        if tangled.len() >= MOST_TANGLED {
            let rise = Vec3::Y * 1.1 * length * (1 + column.len() - MOST_TANGLED) as f32;
            for bone in self.bones(id).to_vec() {
                self.set_world_transform(bone, Affine3A::from_translation(rise) * self.world_transform(bone)?);
            }
        } else if !tangled.is_empty() {
            for id in tangled.into_iter().chain([id]) {
                self.ragdolls.limp.get_mut(&id)?.tangled = STEPS;
            }
        }
        Some(())
    }

    /// Comes after the solver.
    pub(super) fn ease_apart(&mut self, id: EntityId) -> Option<()> {
        let (ragdoll, down) = (self.ragdolls.limp.get_mut(&id)?, self.gravity.normalize_or_zero());
        ragdoll.tangled = ragdoll.tangled.checked_sub(1)?;
        for bone in ragdoll.bones.clone() {
            let body = self.rigid_body_mut(bone)?;
            let fall = down * body.velocity.dot(down).max(0.0);
            body.velocity = fall + (body.velocity - fall) * KEPT;
            body.angular_velocity *= KEPT;
        }
        Some(())
    }
}

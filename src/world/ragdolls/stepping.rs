//! Keeping an entity and its bones together, and drawing the one where the others are.

use glam::{Affine3A, Vec3};

use crate::scene::{Object, Scene};
use crate::world::assets::object_id;
use crate::world::{EntityId, STEP_RATE, STEP_SECONDS, Visibility, World};

/// A ragdoll is at rest once no bone has strayed by this share of its length for so many steps.
const STILL: f32 = 0.012;
const STEPS_TO_SLEEP: u32 = 60;
/// Those that touch can sleep only all at once, so each tries at the same steps.
const STEPS_BETWEEN_TRIES: u64 = 20;

impl World {
    /// Comes before the solver.
    pub(in crate::world) fn prepare_ragdolls(&mut self) {
        let now = self.time + f64::from(STEP_SECONDS) / 2.0;
        for (id, _) in Vec::from_iter(self.ragdolls.due.extract_if(.., |_, time| *time <= now)) {
            // Its skin was checked as the level was read. In a world that is full of bodies, it stays as it is.
            let _ = self.set_ragdoll(id, true);
        }
        for id in Vec::from_iter(self.ragdolls.limp.keys().copied()) {
            if self.skeleton_if_whole(id, &self.ragdolls.limp[&id]).is_none() {
                self.end_ragdoll(id);
                continue;
            }
            self.stand_aside(id);
            let is_there =
                self.entities.get(id).is_some_and(|it| self.entities.resolve(it).visibility != Visibility::Hidden);
            for bone in self.bones(id).to_vec() {
                if self.get(bone).is_some_and(|bone| bone.is_solid != is_there) {
                    self.get_mut(bone).into_iter().for_each(|bone| bone.is_solid = is_there);
                }
            }
        }
    }

    /// Comes after it. Puts each entity under its first bone, as low as its lowest.
    pub(in crate::world) fn follow_ragdolls(&mut self) {
        for id in Vec::from_iter(self.ragdolls.limp.keys().copied()) {
            let pivots = self.bones(id).iter().filter_map(|&bone| self.position_of(bone));
            let base = pivots.reduce(|base, pivot| base.with_y(base.y.min(pivot.y)));
            if let Some((base, transform)) = base.zip(self.world_transform(id))
                && !base.abs_diff_eq(transform.translation.into(), 1e-4 * self.unit())
            {
                self.set_world_transform(id, Affine3A { translation: base.into(), ..transform });
            }
            self.ease_apart(id);
            self.sleep_if_at_rest(id);
        }
    }

    /// A solver goes by speeds, and a bone that is caught between a limit and a contact may tremble for good.
    fn sleep_if_at_rest(&mut self, id: EntityId) -> Option<()> {
        let is_awake = |&bone: &EntityId| self.rigid_body(bone).is_some_and(|body| !body.is_asleep);
        let ragdoll = self.ragdolls.limp.get(&id).filter(|ragdoll| ragdoll.bones.iter().any(is_awake))?;
        let skeleton = self.skeleton_if_whole(id, ragdoll)?;
        let slack = STILL * skeleton.length * self.world_transform(ragdoll.bones[0])?.x_axis.length();
        let middles = self.middles_of_bones(id)?;

        let (earlier, steps) = &mut self.ragdolls.limp.get_mut(&id)?.resting;
        *steps = (*steps + 1).min(STEPS_TO_SLEEP);
        if earlier.len() != middles.len() || earlier.iter().zip(&middles).any(|(a, b)| a.distance(*b) > slack) {
            (*earlier, *steps) = (middles, 0);
        } else if *steps == STEPS_TO_SLEEP
            && ((self.time * STEP_RATE).round() as u64).is_multiple_of(STEPS_BETWEEN_TRIES)
        {
            for bone in self.bones(id).to_vec() {
                let body = self.rigid_body_mut(bone)?;
                (body.velocity, body.angular_velocity, body.is_asleep) = (Vec3::ZERO, Vec3::ZERO, true);
            }
        }
        Some(())
    }

    /// Takes the bones along with an entity that is about to jump to `transform`.
    pub(in crate::world) fn teleport_bones(&mut self, id: EntityId, transform: Affine3A) {
        let Some(before) = self.world_transform(id).filter(|_| !self.bones(id).is_empty()) else { return };
        for bone in self.bones(id).to_vec() {
            let moved = self.world_transform(bone).map(|bone| transform * before.inverse() * bone);
            moved.filter(Affine3A::is_finite).into_iter().for_each(|moved| self.teleport(bone, moved));
        }
    }

    /// As they were `lag` of a step ago.
    pub(in crate::world) fn add_ragdolls_to(&self, scene: &mut Scene, time: f64, lag: f32) {
        for (&id, ragdoll) in &self.ragdolls.limp {
            let Some((skeleton, node)) = self.skeleton_if_whole(id, ragdoll).zip(self.entities.get(id)) else {
                continue;
            };
            let visibility = self.entities.resolve(node).visibility;
            let place = |bone| self.entities.between_steps(bone, lag).unwrap_or(self.entities.resolve(bone).transform);
            let bones: Vec<_> = ragdoll.bones.iter().filter_map(|&bone| self.entities.get(bone)).map(place).collect();
            let (transform, objects) = skeleton.pose(&ragdoll.moment, &bones);
            if visibility == Visibility::Hidden || !bones.iter().chain([&transform]).all(Affine3A::is_finite) {
                continue;
            }
            let is_visible = visibility == Visibility::Visible;
            objects
                .for_each(|it| scene.add(Object { id: object_id(id), is_visible: it.is_visible && is_visible, ..it }));
            if let Some(parts) = self.assets.parts_of(&node.entity).filter(|_| is_visible) {
                parts.add_lights_and_art_to(scene, parts.placement(transform), Some(object_id(id)), time);
            }
        }
    }
}

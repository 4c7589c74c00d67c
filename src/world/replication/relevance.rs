//! Interest management: which entities a guest could see or hear. In doubt, it is sent them.

use glam::Vec3;

use super::capture::{Capture, Captured};
use super::motion::quantum;
use crate::level::Level;
use crate::scene::{Material, Object, Shape};
use crate::world::{EntityId, World};

/// Within so many metres a thing is heard, or may come round a corner at any moment.
const NEAR: f32 = 12.0;
/// The fog's distance times this leaves a 64th of the light.
const FOGGED: f32 = 6.0;
/// On the canvas, in widths of the view that the level asks for. A screen may show nearly twice that.
const SCREENS: f32 = 1.5;
const USUAL_TILES: f32 = 20.0;
/// Lines of sight are also tried so many metres aside, and from where both will be in so many ticks.
const MARGIN: f32 = 1.5;
const LOOK_AHEAD: f32 = 30.0;
const RAYS_A_TEST: usize = 5;
/// The ticks for which a test holds, if it found the entity hidden, and if it found it in sight.
const HIDDEN_FOR: u32 = 6;
const SEEN_FOR: u32 = 45;

/// For each of a level's objects, whether it is scenery that hides what is behind it. Empty if none can be relied on to.
pub(crate) struct Occluders(Vec<bool>);

impl Occluders {
    pub fn of(level: &Level) -> Self {
        let is_opaque = |material: &Material| {
            let data = &material.0;
            data.cutout.is_none() && data.opacity >= 1.0 && data.pbr.as_ref().is_none_or(|pbr| pbr.transmission == 0.0)
        };
        let hides = |object: &Object| {
            let own = if let Shape::Mesh(mesh) = &object.shape { &mesh.0.materials[..] } else { &[] };
            object.is_visible && !object.is_liquid() && object.material.iter().chain(own).all(is_opaque)
        };
        let looks = level.looks.values().map(|look| &*look.at_rest);
        let has_vistas = looks.chain([level]).flat_map(Level::objects).any(|object| object.vista.is_some());
        Self(if has_vistas || level.background.is_some() { Vec::new() } else { level.objects().map(hides).collect() })
    }

    fn is_between(&self, world: &World, from: Vec3, to: Vec3) -> bool {
        world.solids().among(|solid| self.0.get(solid) == Some(&true), |solids| solids.ray(from, to - from)).is_some()
    }
}

#[derive(Clone, Copy, Default)]
struct Sighting {
    generation: u32,
    is_hidden: bool,
    /// The tick at which it is to be tested again.
    due: u32,
}

/// One guest's.
#[derive(Default)]
pub(crate) struct Relevance {
    /// By slot.
    sightings: Vec<Sighting>,
    /// The eye at the last call, and its tick.
    earlier: Option<(Vec3, u32)>,
}

impl Relevance {
    /// For each of the capture's slots, whether to send it. `rule` overrides the usual one. It casts up to so many `rays`.
    pub fn select(
        &mut self,
        (world, capture, occluders): (&World, &Capture, &Occluders),
        eye: Vec3,
        mut rays: usize,
        rule: impl Fn(EntityId) -> Option<bool>,
    ) -> Vec<bool> {
        let (level, metre, tick) = (world.level(), capture.metre, capture.tick);
        let far = match capture.is_flat {
            true => SCREENS * level.canvas.map_or(USUAL_TILES * metre, |size| size.max_element() as f32),
            false => level.environment.fog.filter(|_| !occluders.0.is_empty()).map_or(f32::MAX, |fog| fog * FOGGED),
        };
        let (before, then) = self.earlier.replace((eye, tick)).unwrap_or((eye, tick));
        let ahead =
            ((eye - before) * (LOOK_AHEAD / tick.saturating_sub(then).max(1) as f32)).clamp_length_max(NEAR * metre);
        self.sightings.resize(world.entities.slot_count() as usize, Sighting::default());

        let (mut is_sent, mut due, mut hidden) = (vec![true; capture.slots.len()], Vec::new(), 0);
        for (index, captured) in
            capture.slots.iter().enumerate().filter_map(|(index, (_, it))| Some((index, it.as_ref()?)))
        {
            let distance = eye.distance(eye.clamp(captured.bounds.min, captured.bounds.max));
            let sighting = &mut self.sightings[captured.id.index as usize];
            if sighting.generation != captured.id.generation {
                *sighting = Sighting { generation: captured.id.generation, ..Sighting::default() };
            }
            is_sent[index] = match rule(captured.id) {
                Some(verdict) => verdict,
                None if captured.is_far_reaching || distance < NEAR * metre => true,
                None if distance > far || occluders.0.is_empty() => distance <= far,
                None if tick < sighting.due => !sighting.is_hidden,
                None => {
                    due.push((!sighting.is_hidden, sighting.due, index, captured));
                    true
                }
            };
            hidden += usize::from(sighting.is_hidden && tick < sighting.due);
        }

        // Only as many are hidden as can be tested again in time. One that came and went would cost more than it saves.
        let most_hidden = 3 * rays / (2 * RAYS_A_TEST);
        due.sort_unstable_by_key(|&(is_seen, due, index, _)| (is_seen, due, index));
        for (_, _, index, captured) in due {
            let sighting = &mut self.sightings[captured.id.index as usize];
            sighting.is_hidden = false;
            if rays >= RAYS_A_TEST && hidden < most_hidden {
                let is_blocked = |&[from, to]: &[Vec3; 2]| occluders.is_between(world, from, to);
                let blocked =
                    lines_of_sight(captured, [eye, ahead], metre).iter().take_while(|it| is_blocked(it)).count();
                (rays, sighting.is_hidden) = (rays - (blocked + 1).min(RAYS_A_TEST), blocked == RAYS_A_TEST);
                sighting.due = tick + if sighting.is_hidden { HIDDEN_FOR } else { SEEN_FOR };
                (is_sent[index], hidden) = (!sighting.is_hidden, hidden + usize::from(sighting.is_hidden));
            }
        }
        is_sent
    }
}

/// Each ends at the entity's near side, which may be all that is out of a wall.
fn lines_of_sight(captured: &Captured, [eye, ahead]: [Vec3; 2], metre: f32) -> [[Vec3; 2]; RAYS_A_TEST] {
    let (center, radius, motion) =
        (captured.bounds.center(), captured.bounds.size().length() / 2.0, captured.record.motion);
    let [now, later] = [0.0, LOOK_AHEAD].map(|ticks| motion.pose(ticks, quantum(metre)).0);
    let (near_side, aside) = (center.move_towards(eye, radius), (center - eye).cross(Vec3::Y).normalize_or(Vec3::X));
    let shifted = |way: Vec3| [eye + way * MARGIN * metre, near_side + way * (MARGIN * metre + radius)];
    [[eye, near_side], [eye + ahead, near_side + later - now], shifted(aside), shifted(-aside), shifted(Vec3::Y)]
}

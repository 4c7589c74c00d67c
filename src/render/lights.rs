//! A frame's lights, and how they are shared out among dispatches.

use glam::{UVec2, Vec3};

use super::instances::Subtree;
use super::kernel::Features;
use super::records::{self, pack_rgb, texels};
use super::shot::Shot;
use crate::scene::{Light, Scene, Show, Source};

/// It bounds the time of one dispatch, and `nearby.wgsl` has a bit for each.
const MOST_IN_A_BATCH: usize = 64;
/// The invocations that a software adapter runs as one, and whose turns count toward one loop limit.
const LANES: u64 = 8;
/// The most turns of a loop that a node takes, and that a primitive with a cut-out does, for the two sides of eight rays.
const NODE_TURNS: u64 = 5;
const CUTOUT_TURNS: u64 = 20;
/// All the lights that a pixel skips add less than this: a third of the first step above black.
const NEGLIGIBLE: f32 = 1e-4;

/// Lights few enough for one dispatch; or under a loop limit, for some `rounds` of it.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub addresses: UVec2,
    pub rounds: u32,
}

/// What a packet may do in one dispatch, and stay within the adapter's loop limit.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// It may trace this many shadows even if each walks the whole scene.
    pub shadows: u32,
    /// It may start another while it has visited fewer nodes and primitives than this.
    pub steps: u32,
}

impl Allowance {
    pub fn new(loop_limit: Option<u64>, top: Option<Subtree>) -> Self {
        let (Some(limit), Some(top)) = (loop_limit, top) else { return Self { shadows: u32::MAX, steps: u32::MAX } };
        let has_cutouts = top.features.contains(Features::CUTOUTS);
        let whole_walk = top.summary.turns * if has_cutouts { CUTOUT_TURNS } else { 1 };
        let shadows = (limit / LANES / (whole_walk + MOST_IN_A_BATCH as u64)).max(1);
        // Half is left for that last shadow.
        let steps = limit / LANES / 2 / if has_cutouts { CUTOUT_TURNS } else { NODE_TURNS };
        Self { shadows: shadows as u32, steps: steps as u32 }
    }
}

/// The lights that a shot needs.
pub(super) struct Lights {
    pub records: Vec<records::Light>,
    /// These two go by all of the scene's lights, so that no kernel is compiled when one comes into view.
    pub features: Features,
    count: usize,
}

impl Lights {
    pub fn new(scene: &Scene, shot: &Shot, has_vistas: bool) -> Self {
        let is_wanted = |(index, light): &(usize, Light)| match shot.show {
            Show::Color => light.power.0.max_element() > 0.0 && (has_vistas || reaches_view(light, shot)),
            Show::Shadows => *index == 0,
            _ => false,
        };
        let carried = scene.billboards.iter().filter_map(|billboard| billboard.light_at(scene.time));
        let all: Vec<_> = scene.lights.iter().copied().chain(carried).collect();
        let kind = |light: &Light| if light.position().is_some() { Features::LAMPS } else { Features::SUNS };
        let wanted = all.iter().copied().enumerate().filter(is_wanted);
        let records = wanted.map(|(_, light)| light_record(&light, shot.camera.eye, scene.environment.exposure));
        Self {
            records: records.filter(|record| record.position.is_finite() && record.power.is_finite()).collect(),
            features: all.iter().map(kind).collect(),
            count: all.len(),
        }
    }

    /// Whether they may take more than one dispatch.
    pub fn are_batched(&self, allowance: Allowance) -> bool {
        self.count > MOST_IN_A_BATCH.min(allowance.shadows as usize)
    }

    /// Light too faint to be worth a shadow ray.
    pub fn negligible(&self) -> f32 {
        NEGLIGIBLE / self.records.len().max(1) as f32
    }

    /// At least one, if only an empty one: the last also grades the picture. The lights are stored from `first`.
    pub fn batches(&self, mut first: u32, allowance: Allowance, has_rounds: bool) -> Vec<Batch> {
        let (mut batches, mut rest) = (Vec::new(), &self.records[..]);
        while batches.is_empty() || !rest.is_empty() {
            let (mut count, mut shadows) = (0, 0);
            for light in rest.iter().take(MOST_IN_A_BATCH) {
                if !has_rounds && shadows + light.casts_shadows > allowance.shadows {
                    break;
                }
                (count, shadows) = (count + 1, shadows + light.casts_shadows);
            }
            let end = first + count as u32 * texels::<records::Light>();
            // A round that uses up its shadows may leave lights that cast none.
            let ends_unshadowed = rest[..count].last().is_some_and(|light| light.casts_shadows == 0);
            let rounds = (shadows + u32::from(ends_unshadowed)).div_ceil(allowance.shadows).max(1);
            batches.push(Batch { addresses: UVec2::new(first, end), rounds: if has_rounds { rounds } else { 1 } });
            (first, rest) = (end, &rest[count..]);
        }
        batches
    }
}

/// Whether a light's range reaches inside all four sides of the view.
fn reaches_view(light: &Light, shot: &Shot) -> bool {
    let (Some(position), Some(range)) = (light.position(), light.range) else { return true };
    let [right, up, ahead] = shot.camera.axes();
    let (offset, half) = (position - shot.camera.eye, shot.half_extent());
    let outside = |axis: Vec3, half: f32| (offset.dot(axis).abs() - half * offset.dot(ahead)) / half.hypot(1.0);
    range > 0.0 && outside(right, half.x) < range && outside(up, half.y) < range
}

fn light_record(light: &Light, eye: Vec3, exposure: f32) -> records::Light {
    let (cone_axis, cone_offset) = light.cone.map_or((Vec3::ZERO, 1.0), |cone| {
        let [inner, outer] = [cone.inner, cone.outer].map(|degrees| degrees.to_radians().cos());
        let steepness = 1.0 / (inner - outer).max(1e-4);
        (cone.axis * steepness, -outer * steepness)
    });
    records::Light {
        position: match light.source {
            Source::Point { position } => position - eye,
            Source::Sun { toward } => toward,
        },
        inverse_range: light.position().and(light.range).map_or(0.0, f32::recip),
        power: light.power.0.max(Vec3::ZERO) * exposure,
        radius: light.radius.max(0.0),
        cone_axis,
        cone_offset,
        casts_shadows: light.casts_shadows.into(),
        core: light
            .limit
            .map_or(0.0, |limit| (light.power.0.max_element() / limit).sqrt())
            .max(light.radius)
            .max(1e-15),
        tint: pack_rgb(light.tint.to_srgb8()),
        is_sun: light.position().is_none().into(),
    }
}

//! A frame's lights, and how they are shared out among dispatches.

use std::ops::Range;

use glam::Vec3;

use crate::render::device::LoopBudget;
use crate::render::shader::records::{self, pack_rgb, texels};
use crate::render::shader::{Features, FrameParams};
use crate::scene::{Light, Lighting, Scene, Show, Source};

/// It bounds the time of one dispatch, and `light_culling.wgsl` has a bit for each.
pub(super) const MOST_IN_A_BATCH: usize = 64;
/// All the lights that a pixel skips add less than this: a third of the first step above black.
const NEGLIGIBLE: f32 = 1e-4;

/// Lights few enough for one dispatch; or under a loop limit, for some `rounds` of it.
pub(super) struct Batch {
    pub addresses: Range<u32>,
    pub rounds: u32,
    /// How many of them cast shadows.
    pub shadows: u32,
}

/// The lights that a frame needs.
pub(super) struct Lights {
    pub records: Vec<records::Light>,
    /// These two go by all of the scene's lights, so that no kernel is compiled when one comes into view.
    pub features: Features,
    count: usize,
}

impl Lights {
    pub fn new(scene: &Scene, frame: &FrameParams, has_vistas: bool) -> Self {
        let is_wanted = |(index, light): &(usize, Light)| match frame.show {
            Show::Color => light.power.0.max_element() > 0.0 && (has_vistas || reaches_view(light, frame)),
            Show::Shadows => *index == 0,
            _ => false,
        };
        let all: Vec<_> = scene.all_lights().filter(|_| frame.lighting(scene) != Lighting::Baked).collect();
        let wanted = all.iter().copied().enumerate().filter(is_wanted);
        let records = wanted.map(|(_, light)| light_record(&light, frame.camera.eye, scene.environment.exposure));
        Self {
            records: records.filter(|record| record.source.is_finite() && record.power.is_finite()).collect(),
            features: all.iter().map(features_of).collect(),
            count: all.len(),
        }
    }

    /// Whether they may take more than one dispatch.
    pub fn are_batched(&self, budget: LoopBudget) -> bool {
        self.count > MOST_IN_A_BATCH.min(budget.shadows as usize)
    }

    /// Light too faint to be worth a shadow ray.
    pub fn negligible(&self) -> f32 {
        NEGLIGIBLE / self.records.len().max(1) as f32
    }

    /// At least one, if only an empty one: the last also resolves the picture. The lights are stored from `first`.
    /// A kernel that cannot run in rounds gets smaller batches instead.
    pub fn batches(&self, mut first: u32, budget: LoopBudget, has_rounds: bool) -> Vec<Batch> {
        let (mut batches, mut rest) = (Vec::new(), &self.records[..]);
        while batches.is_empty() || !rest.is_empty() {
            let (mut count, mut shadows) = (0, 0);
            for light in rest.iter().take(MOST_IN_A_BATCH) {
                if !has_rounds && shadows + light.casts_shadows > budget.shadows {
                    break;
                }
                (count, shadows) = (count + 1, shadows + light.casts_shadows);
            }
            let end = first + count as u32 * texels::<records::Light>();
            let casts_shadows = rest[..count].iter().map(|light| light.casts_shadows != 0);
            batches.push(Batch {
                addresses: first..end,
                shadows,
                rounds: if has_rounds { budget.rounds_for(casts_shadows) } else { 1 },
            });
            (first, rest) = (end, &rest[count..]);
        }
        batches
    }
}

pub(super) fn features_of(light: &Light) -> Features {
    let kind = if light.position().is_some() { Features::POINT_LIGHTS } else { Features::SUNS };
    if light.size > 0.0 { kind | Features::SOFT_SHADOWS } else { kind }
}

/// Frustum culling: whether a light's range reaches inside all four sides of the view.
fn reaches_view(light: &Light, frame: &FrameParams) -> bool {
    let (Some(position), Some(range)) = (light.position(), light.range) else { return true };
    let [right, up, ahead] = frame.camera.axes();
    let (offset, half) = (position - frame.camera.eye, frame.half_extent());
    let depth = frame.apex() + offset.dot(ahead);
    let outside = |axis: Vec3, half: f32| (offset.dot(axis).abs() - half * depth) / half.hypot(1.0);
    range > 0.0 && outside(right, half.x) < range && outside(up, half.y) < range
}

pub(crate) fn light_record(light: &Light, eye: Vec3, exposure: f32) -> records::Light {
    let (cone_axis, cone_offset) = light.cone.map_or((Vec3::ZERO, 1.0), |cone| {
        let [inner, outer] = [cone.inner, cone.outer].map(|degrees| degrees.to_radians().cos());
        let steepness = 1.0 / (inner - outer).max(1e-4);
        (cone.axis * steepness, -outer * steepness)
    });
    let (kind, source, inverse_range) = match light.source {
        Source::Point { position } => (records::Light::POINT, position - eye, light.range.map_or(0.0, f32::recip)),
        Source::Sun { toward } => (records::Light::SUN, toward, 0.0),
    };
    let half_size = match light.source {
        Source::Point { .. } => light.size / 2.0,
        Source::Sun { .. } => (light.size.clamp(0.0, 90.0).to_radians() / 2.0).sin(),
    };
    let reaches_limit_at = light.limit.map_or(0.0, |limit| (light.power.0.max_element() / limit).sqrt());
    records::Light {
        source,
        inverse_range,
        power: light.power.0.max(Vec3::ZERO) * exposure,
        radius: light.radius.max(0.0),
        cone_axis,
        cone_offset,
        casts_shadows: light.casts_shadows.into(),
        min_distance: reaches_limit_at.max(light.radius).max(1e-15),
        tint: pack_rgb(light.tint.to_srgb8()),
        kind,
        half_size: half_size.max(0.0),
        ..Default::default()
    }
}

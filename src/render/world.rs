//! One frame's records: the top of the BVH, the lights and the sky.

use std::ops::Range;

use glam::{UVec2, Vec3};

use super::RenderError;
use super::commands::Commands;
use super::instances::{Subtree, TopTree};
use super::kernel::{Features, Traversal};
use super::records::{self, NONE, Texel, texels};
use super::residents::Residents;
use super::tracer::Shot;
use crate::scene::{Light, Scene, Show, Sky, Source, Texture, Wrap};

/// lavapipe 22 silently ends every loop once eight neighbouring invocations have made this many turns.
const LOOP_LIMIT: f32 = 65535.0;
/// How many times a random ray's steps are allowed for 64 rays, in the densest part of a scene.
const STEP_MARGIN: f32 = 48.0;
const MOST_LIGHTS_IN_A_BATCH: f32 = 64.0;

/// All the lights that a pixel skips add less than this: a third of the first step above black.
const NEGLIGIBLE_LIGHT: f32 = 1e-4;

/// Lights of one kind, few enough for one dispatch.
#[derive(Clone, Copy, Default)]
pub(super) struct LightBatch {
    pub suns: bool,
    pub addresses: UVec2,
}

pub(super) struct World {
    pub view: records::View,
    pub traversal: Traversal,
    /// At least one, if only an empty one: the last batch also grades the picture.
    pub light_batches: Vec<LightBatch>,
    /// To be freed once the frame is recorded.
    pub texels: Range<u32>,
}

impl World {
    pub fn upload(
        commands: &mut Commands<'_>,
        residents: &mut Residents,
        scene: &Scene,
        shot: &Shot,
    ) -> Result<Self, RenderError> {
        let gpu = &mut *commands.gpu;
        residents.sweep();
        let groups = scene
            .groups
            .iter()
            .filter_map(|group| residents.group(gpu, group).transpose())
            .collect::<Result<_, _>>()?;
        let tree = TopTree::build(gpu, residents, &scene.objects, groups)?;
        let (points, suns) = light_records(scene, shot);
        let mut sky_faces = Vec::new();
        if let Sky::Pictures(pictures) = &scene.environment.sky {
            for picture in pictures {
                sky_faces
                    .push(residents.texture(gpu, &Texture::new(picture.clone()).with_wrap(Wrap::Clamp, Wrap::Clamp))?);
            }
        }

        let mut records: Vec<Texel> =
            [bytemuck::cast_slice(&sky_faces), bytemuck::cast_slice(&points), bytemuck::cast_slice(&suns)].concat();
        let range = residents.heap.allocate(gpu, records.len() + tree.as_ref().map_or(0, TopTree::texel_count))?;
        let top = tree.map(|tree| {
            let (top, texels) = tree.pack(range.start + records.len() as u32);
            records.extend(texels);
            top
        });
        residents.heap.write_for_frame(commands, range.start, &records);

        let first_point = range.start + sky_faces.len() as u32 * texels::<records::Texture>();
        let first_sun = first_point + points.len() as u32 * texels::<records::Light>();
        let steps = top.map_or(1.0, |top| top.summary.steps);
        let mut light_batches: Vec<_> = batches(false, first_point, points.len(), steps)
            .chain(batches(true, first_sun, suns.len(), steps))
            .collect();

        if light_batches.is_empty() {
            light_batches.push(LightBatch::default());
        }

        let view = records::View {
            sky_faces: if sky_faces.is_empty() { NONE } else { range.start },
            negligible_light: NEGLIGIBLE_LIGHT / (points.len() + suns.len()).max(1) as f32,
            ..view_record(scene, shot, top)
        };
        let mut features = top.map(|top| top.features).unwrap_or_default();
        features.set(Features::SKY_PICTURES, !sky_faces.is_empty());
        features.set(Features::STARS, view.stars > 0.0);
        features.set(Features::FOG, view.fog > 0.0);
        let traversal = Traversal::new(features, top.map_or(0, |top| top.summary.stack_depth));
        Ok(Self { view, traversal, light_batches, texels: range })
    }
}

/// Cuts a run of lights into batches that keep an invocation within the loop limit.
fn batches(suns: bool, first: u32, count: usize, steps_per_ray: f32) -> impl Iterator<Item = LightBatch> {
    let lights = (LOOP_LIMIT / (STEP_MARGIN * steps_per_ray)).clamp(1.0, MOST_LIGHTS_IN_A_BATCH) as u32;
    let length = lights.max(1) * texels::<records::Light>();
    let end = first + count as u32 * texels::<records::Light>();
    (first..end)
        .step_by(length as usize)
        .map(move |start| LightBatch { suns, addresses: UVec2::new(start, end.min(start + length)) })
}

/// The point lights and the suns that the shot needs.
fn light_records(scene: &Scene, shot: &Shot) -> (Vec<records::Light>, Vec<records::Light>) {
    let wanted = |(index, light): &(usize, &Light)| match shot.show {
        Show::Color => light.power.0.max_element() > 0.0 && reaches_view(light, shot),
        Show::Shadows => *index == 0,
        _ => false,
    };
    let (mut points, mut suns) = (Vec::new(), Vec::new());
    for (_, light) in scene.lights.iter().enumerate().filter(wanted) {
        let record = light_record(light, shot.camera.eye, scene.environment.exposure);
        if record.position.is_finite() && record.power.is_finite() {
            if light.position().is_some() { &mut points } else { &mut suns }.push(record);
        }
    }
    (points, suns)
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
        inverse_range: light.range.map_or(0.0, f32::recip),
        power: light.power.0.max(Vec3::ZERO) * exposure,
        radius: light.radius.max(0.0),
        cone_axis,
        cone_offset,
        casts_shadows: light.casts_shadows.into(),
        padding: [0; 3],
    }
}

fn view_record(scene: &Scene, shot: &Shot, top: Option<Subtree>) -> records::View {
    let environment = &scene.environment;
    let (eye, [right, up, ahead], half) = (shot.camera.eye, shot.camera.axes(), shot.half_extent());
    let [zenith, horizon, ground] = match environment.sky {
        Sky::Gradient { zenith, horizon, ground } => [zenith.0, horizon.0, ground.0],
        Sky::Pictures(_) => [Vec3::ZERO; 3],
    };
    let (nearest, farthest) = top.map_or((1.0, 2.0), |top| {
        let bounds = top.summary.bounds;
        let farthest = (bounds.min - eye).abs().max((bounds.max - eye).abs()).length();
        (eye.distance(eye.clamp(bounds.min, bounds.max)).min(farthest * 0.99).max(farthest / 64.0), farthest)
    });
    records::View {
        eye,
        root: top.map_or(NONE, |top| top.link),
        corner: ahead - right * half.x + up * half.y,
        per_column: right * (2.0 * half.x / shot.size.x as f32),
        per_row: -up * (2.0 * half.y / shot.size.y as f32),
        exposure: environment.exposure,
        fog: environment.fog.filter(|&distance| distance > 0.0).map_or(0.0, f32::recip),
        stars: environment.stars,
        ambient_above: environment.ambient_above.0,
        ambient_below: environment.ambient_below.0,
        nearest,
        farthest,
        zenith,
        horizon,
        ground,
        samples: shot.samples,
        shows_cost: (shot.show == Show::Cost).into(),
        ..Default::default()
    }
}

//! One frame's records: the top of the BVH, the lights and the sky.

use glam::{UVec2, Vec3};

use super::RenderError;
use super::bender::{Bender, Bends};
use super::billboards::Billboards;
use super::commands::Commands;
use super::gpu::Gpu;
use super::instances::{Ids, Placed, Subtree, TopTree, place};
use super::kernel::{Features, Traversal};
use super::records::{self, Instance, NONE, Texel, pack_rgb, texels};
use super::residents::Residents;
use super::shot::Shot;
use crate::scene::{Bounds, Camera, Light, Material, Object, Scene, Show, Sky, Source, Texture, Wrap};

/// It bounds the time of one dispatch.
const MOST_LIGHTS_IN_A_BATCH: usize = 64;
/// The invocations that a software adapter runs as one, and whose turns count toward one loop limit.
const LANES: u64 = 8;
/// The most turns of a loop that a primitive with a cut-out takes, for the two sides of eight rays.
const CUTOUT_TURNS: u64 = 20;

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
    pub shadow_traversal: Traversal,
    /// At least one, if only an empty one: the last batch also grades the picture.
    pub light_batches: Vec<LightBatch>,
    pub ids: Vec<Ids>,
}

impl World {
    pub fn upload(
        commands: &mut Commands<'_>,
        residents: &mut Residents,
        bender: &mut Bender,
        scene: &Scene,
        shot: &Shot,
    ) -> Result<Self, RenderError> {
        let gpu = &mut *commands.gpu;
        let (groups, mut ids): (Vec<_>, Vec<_>) = scene
            .groups
            .iter()
            .filter_map(|group| residents.group(gpu, group).transpose())
            .collect::<Result<_, _>>()?;
        let mut bends = Bends::plan(gpu, residents, &scene.objects)?;
        let (objects, translucent) = place_objects(gpu, residents, &scene.objects, &mut bends, shot)?;
        let has_vistas = objects.iter().any(|placed| placed.vista.is_some())
            || groups.iter().any(|group| group.features.contains(Features::VISTAS));
        let Billboards { placed, marks, first_mark } = Billboards::new(gpu, residents, scene, shot, has_vistas)?;
        let (mut blended, mut opaque): (Vec<_>, Vec<_>) =
            placed.into_iter().partition(|placed| placed.features.contains(Features::BLENDS));
        blended.extend(translucent);
        blended.retain(|_| shot.show == Show::Color);
        let shadow_casters = opaque.iter().filter(|placed| placed.instance.flags & Instance::CASTS_SHADOWS != 0);
        let shadowing_art: Features = shadow_casters.map(|placed| placed.features).collect();
        opaque.extend(objects);
        let trees = [TopTree::build(opaque, groups), TopTree::build(blended, Vec::new())];
        let (points, suns) = light_records(scene, shot, has_vistas);
        let mut sky_faces = Vec::new();
        if let Sky::Pictures(pictures) = &scene.environment.sky {
            for picture in pictures {
                sky_faces
                    .push(residents.texture(gpu, &Texture::new(picture.clone()).with_wrap(Wrap::Clamp, Wrap::Clamp))?);
            }
        }

        let mut records: Vec<Texel> =
            [bytemuck::cast_slice(&sky_faces), bytemuck::cast_slice(&points), bytemuck::cast_slice(&suns)].concat();
        let tree_texels: usize = trees.iter().flatten().map(TopTree::texel_count).sum();
        let start = residents.heap.allocate_for_frame(gpu, records.len() + tree_texels)?;
        let [top, blended] = trees.map(|tree| {
            let (tree, address) = (tree?, start + records.len() as u32);
            let (top, texels) = tree.pack(address);
            ids.push(tree.ids(address));
            records.extend(texels);
            Some(top)
        });
        residents.heap.write_for_frame(commands, start, &records);
        residents.heap.write_for_frame(commands, first_mark, bytemuck::cast_slice(&marks));
        bender.bend(commands, &residents.heap, &bends);

        let first_point = start + sky_faces.len() as u32 * texels::<records::Texture>();
        let first_sun = first_point + points.len() as u32 * texels::<records::Light>();
        let shadows = most_shadows_in_a_batch(commands.gpu.adapter.loop_limit(), top);
        let mut light_batches =
            [batches(false, first_point, &points, shadows), batches(true, first_sun, &suns, shadows)].concat();
        if light_batches.is_empty() {
            light_batches.push(LightBatch::default());
        }

        let view = records::View {
            sky_faces: if sky_faces.is_empty() { NONE } else { start },
            negligible_light: NEGLIGIBLE_LIGHT / (points.len() + suns.len()).max(1) as f32,
            blended_root: blended.map_or(NONE, |blended| blended.link),
            ..view_record(scene, shot, top)
        };
        let mut features: Features = top.iter().chain(&blended).map(|tree| tree.features).collect();
        features.set(Features::SKY_PICTURES, !sky_faces.is_empty());
        features.set(Features::STARS, view.stars > 0.0);
        features.set(Features::FOG, view.fog > 0.0);
        if shot.is_console {
            features = (features | Features::CONSOLE) - (Features::STARS | Features::FOG | Features::RELIEF);
        }
        let stack_depth = top.iter().chain(&blended).map(|tree| tree.summary.stack_depth).max().unwrap_or(0);
        let art = Features::BILLBOARDS | Features::PICTURES;
        let shadow_traversal = Traversal::new((features - art) | shadowing_art, stack_depth).for_shadows();
        Ok(Self { view, traversal: Traversal::new(features, stack_depth), shadow_traversal, light_batches, ids })
    }
}

/// The records for the tree of what is solid, and those for the tree of what blends. A mesh may be in both.
fn place_objects(
    gpu: &mut Gpu,
    residents: &mut Residents,
    objects: &[Object],
    bends: &mut Bends,
    shot: &Shot,
) -> Result<(Vec<Placed>, Vec<Placed>), RenderError> {
    let (mut solid, mut blended, mut bent) = (Vec::new(), Vec::new(), bends.meshes.drain(..).peekable());
    for (index, object) in objects.iter().enumerate() {
        let mesh = bent.next_if(|(of, _)| *of == index).map(|(_, mesh)| mesh);
        let Some(mut placed) = place(gpu, residents, object, mesh)? else { continue };
        blended.extend(object.blends().then(|| placed.blended()));
        if object.blends() && object.own_materials().iter().all(Material::is_clear) {
            if shot.show == Show::Color {
                continue;
            }
            // A diagnostic view would show nothing of it.
            placed.instance.flags &= !Instance::HAS_CUTOUT;
        }
        solid.push(placed);
    }
    Ok((solid, blended))
}

/// How many shadow packets stay within the loop limit, even if each walks the whole scene.
fn most_shadows_in_a_batch(loop_limit: Option<u64>, top: Option<Subtree>) -> u32 {
    let (Some(limit), Some(top)) = (loop_limit, top) else { return u32::MAX };
    let turns = top.summary.turns * if top.features.contains(Features::CUTOUTS) { CUTOUT_TURNS } else { 1 };
    (limit / (LANES * (turns + MOST_LIGHTS_IN_A_BATCH as u64))).max(1) as u32
}

/// Cuts the lights that are stored from `first` into batches.
fn batches(suns: bool, mut first: u32, mut lights: &[records::Light], most_shadows: u32) -> Vec<LightBatch> {
    let mut batches = Vec::new();
    while !lights.is_empty() {
        let mut shadows = 0;
        let has_room = |light: &&records::Light| {
            shadows += light.casts_shadows;
            shadows <= most_shadows
        };
        let count = lights.iter().take(MOST_LIGHTS_IN_A_BATCH).take_while(has_room).count();
        let end = first + count as u32 * texels::<records::Light>();
        batches.push(LightBatch { suns, addresses: UVec2::new(first, end) });
        (first, lights) = (end, &lights[count..]);
    }
    batches
}

/// The point lights and the suns that the shot needs.
fn light_records(scene: &Scene, shot: &Shot, has_vistas: bool) -> (Vec<records::Light>, Vec<records::Light>) {
    let wanted = |(index, light): &(usize, Light)| match shot.show {
        Show::Color => light.power.0.max_element() > 0.0 && (has_vistas || reaches_view(light, shot)),
        Show::Shadows => *index == 0,
        _ => false,
    };
    let (mut points, mut suns) = (Vec::new(), Vec::new());
    let carried = scene.billboards.iter().filter_map(|billboard| billboard.light_at(scene.time));
    for (_, light) in scene.lights.iter().copied().chain(carried).enumerate().filter(wanted) {
        let record = light_record(&light, shot.camera.eye, scene.environment.exposure);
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
        core: light
            .limit
            .map_or(0.0, |limit| (light.power.0.max_element() / limit).sqrt())
            .max(light.radius)
            .max(1e-15),
        tint: pack_rgb(light.tint.to_srgb8()),
        padding: 0,
    }
}

/// What the depth view spreads its greys over. A vast floor must not flatten what is looked at.
fn depth_range(bounds: Bounds, camera: Camera) -> (f32, f32) {
    let Camera { eye, look_at, .. } = camera;
    let farthest = (bounds.min - eye).abs().max((bounds.max - eye).abs()).length();
    let usual = (eye.distance(look_at) / 2.0).max(farthest / 1000.0).min(farthest / 4.0);
    let nearest = eye.distance(eye.clamp(bounds.min, bounds.max)).max(usual).min(farthest * 0.99);
    (nearest, farthest.min(32.0 * nearest))
}

fn view_record(scene: &Scene, shot: &Shot, top: Option<Subtree>) -> records::View {
    let environment = &scene.environment;
    let (eye, [right, up, ahead], half) = (shot.camera.eye, shot.camera.axes(), shot.half_extent());
    let [zenith, horizon, ground] = match environment.sky {
        Sky::Gradient { zenith, horizon, ground } => [zenith.0, horizon.0, ground.0],
        Sky::Pictures(_) => [Vec3::ZERO; 3],
    };
    let (nearest, farthest) = top.map_or((1.0, 2.0), |top| depth_range(top.summary.bounds, shot.camera));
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
        // More rays a pixel can resolve more of a texture. The console ramp never filters one.
        sharpness: if shot.is_console { 0.0 } else { (shot.samples as f32).sqrt().recip().max(0.4) },
        report: if shot.show == Show::Cost { records::View::COST } else { 0 },
        ..Default::default()
    }
}

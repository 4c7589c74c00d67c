//! One frame's records: the top of the BVH, the lights and the sky.

use glam::Vec3;

use super::RenderError;
use super::bender::{Bender, Bends};
use super::billboards::Billboards;
use super::commands::Commands;
use super::gpu::Gpu;
use super::instances::{Ids, Placed, Subtree, TopTree, place};
use super::kernel::{Features, Traversal};
use super::lights::{Allowance, Batch, Lights};
use super::records::{self, Instance, NONE, Texel, texels};
use super::residents::Residents;
use super::shot::Shot;
use crate::scene::{Bounds, Camera, Material, Object, Scene, Show, Sky, Texture, Wrap};

pub(super) struct World {
    pub view: records::View,
    pub traversal: Traversal,
    pub shadow_traversal: Traversal,
    pub batches: Vec<Batch>,
    pub is_batched: bool,
    pub allowance: Allowance,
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
        residents.store_meshes_of(gpu, scene, &mut |_| ())?;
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
        let lights = Lights::new(scene, shot, has_vistas);
        let mut sky_faces = Vec::new();
        if let Sky::Pictures(pictures) = &scene.environment.sky {
            for picture in pictures {
                sky_faces
                    .push(residents.texture(gpu, &Texture::new(picture.clone()).with_wrap(Wrap::Clamp, Wrap::Clamp))?);
            }
        }

        let mut records: Vec<Texel> =
            [bytemuck::cast_slice(&sky_faces), bytemuck::cast_slice(&lights.records)].concat();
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

        let first_light = start + sky_faces.len() as u32 * texels::<records::Texture>();
        let allowance = Allowance::new(commands.gpu.adapter.loop_limit(), top);
        let batches = lights.batches(first_light, allowance, shot.show == Show::Color && !shot.is_console);

        let view = records::View {
            sky_faces: if sky_faces.is_empty() { NONE } else { start },
            negligible_light: lights.negligible(),
            // Through a vista, what is far from the eye may be seen close up.
            coarsest_cell: if has_vistas { 0.0 } else { coarsest_cell(shot) },
            blended_root: blended.map_or(NONE, |blended| blended.link),
            ..view_record(scene, shot, top)
        };
        let mut features: Features = top.iter().chain(&blended).map(|tree| tree.features).collect();
        features.set(Features::SKY_PICTURES, !sky_faces.is_empty());
        features.set(Features::STARS, view.stars > 0.0);
        features.set(Features::CLEAR_SKY, shot.has_clear_sky(scene));
        features.set(Features::FOG, view.fog > 0.0);
        if shot.is_console {
            features = (features | Features::CONSOLE) - (Features::STARS | Features::FOG | Features::RELIEF);
        }
        let stack_depth = top.iter().chain(&blended).map(|tree| tree.summary.stack_depth).max().unwrap_or(0);
        let art = Features::BILLBOARDS | Features::PICTURES;
        let shadow_traversal =
            Traversal::new((features - art) | shadowing_art | lights.features, stack_depth).for_shadows();
        Ok(Self {
            view,
            traversal: Traversal::new(features, stack_depth),
            shadow_traversal,
            batches,
            is_batched: lights.are_batched(allowance),
            allowance,
            ids,
        })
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

/// What the depth view spreads its greys over. A vast floor must not flatten what is looked at.
fn depth_range(bounds: Bounds, camera: Camera) -> (f32, f32) {
    let Camera { eye, look_at, .. } = camera;
    let farthest = (bounds.min - eye).abs().max((bounds.max - eye).abs()).length();
    let usual = (eye.distance(look_at) / 2.0).max(farthest / 1000.0).min(farthest / 4.0);
    let nearest = eye.distance(eye.clamp(bounds.min, bounds.max)).max(usual).min(farthest * 0.99);
    (nearest, farthest.min(32.0 * nearest))
}

/// More rays a pixel can resolve more of a texture. The console ramp never filters one.
fn sharpness(shot: &Shot) -> f32 {
    if shot.is_console { 0.0 } else { (shot.samples as f32).sqrt().recip().max(0.4) }
}

/// A pixel and a half, one unit from the eye. The views that show a mesh's own depth, normals and shadows use all of it.
fn coarsest_cell(shot: &Shot) -> f32 {
    let pixel = (2.0 * shot.half_extent() / shot.size.as_vec2()).min_element();
    if matches!(shot.show, Show::Color | Show::Cost) { 1.5 * pixel * sharpness(shot) } else { 0.0 }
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
        sharpness: sharpness(shot),
        sky_opacity: environment.sky_opacity,
        premultiplies: shot.is_for_cells.into(),
        report: if shot.show == Show::Cost { records::View::COST } else { 0 },
        ..Default::default()
    }
}

//! The prepared scene: what is uploaded anew for each frame, and all that its passes need to know.

use glam::Affine3A;

use super::deformer::{DeformPlan, Deformer};
use super::fluids::Fluids;
use super::lights::{Batch, Lights, MOST_IN_A_BATCH};
use super::lod_tolerance::LodTolerance;
use super::transport_scene::TransportScene;
use super::view::view_record;
use crate::render::build::{InstanceIds, NodeFormat, StoredTlas, Tlas, TlasInstance};
use crate::render::device::{Commands, Gpu, LoopBudget, RenderError};
use crate::render::shader::records::{self, Instance, NONE, Texel};
use crate::render::shader::{Features, FrameParams, Traversal};
use crate::render::simulate::Simulator;
use crate::render::sprites::Billboards;
use crate::render::store::{ResourceCache, SceneBuffer};
use crate::scene::{Lighting, Material, Object, Scene, Show, Sky, Texture, Vista, Wrap};

bitflags::bitflags! {
    /// What a frame's passes need besides view rays and shadow rays.
    #[derive(Clone, Copy, PartialEq)]
    pub(crate) struct Needs: u8 {
        const LIGHTMAP = 1;
        const SCATTERING = 2;
    }
}

pub(crate) struct PreparedScene {
    pub view: records::View,
    /// The most that a view ray and those that go on from it come to.
    pub rays_per_path: u32,
    pub traversal: Traversal,
    pub shadow_traversal: Traversal,
    pub(super) batches: Vec<Batch>,
    pub is_batched: bool,
    pub loop_budget: LoopBudget,
    pub ids: Vec<InstanceIds>,
    pub has_clear_sky: bool,
    /// Whether all its light is in a lightmap.
    pub is_baked: bool,
    transport: Option<(TransportScene, Traversal)>,
}

impl PreparedScene {
    pub(super) fn upload(
        commands: &mut Commands<'_>,
        cache: &mut ResourceCache,
        deformer: &mut Deformer,
        simulator: &Simulator,
        scene: &Scene,
        frame: &FrameParams,
        needs: Needs,
    ) -> Result<Self, RenderError> {
        // Store the assets that are new, and gather this frame's instances, lights and sky.
        cache.store_built_chunks(commands.gpu, frame.stands_alone || !needs.is_empty())?;
        cache.store_meshes_of(commands.gpu, scene, &mut |_| ())?;
        let (groups, mut ids) = store_groups(commands, cache, scene)?;
        let (gpu, is_traced) = (&mut *commands.gpu, needs == Needs::SCATTERING);
        // A lightmap is of the whole meshes, and rays that scatter see things from anywhere.
        let lod_tolerance = if needs.is_empty() { LodTolerance::new(scene, frame) } else { LodTolerance::NONE };
        let mut deformations = DeformPlan::new(gpu, cache, simulator, &scene.objects, &lod_tolerance)?;
        let mut fluids = Fluids::new(simulator, is_traced);
        let objects = object_instances(
            gpu,
            cache,
            &scene.objects,
            &mut deformations,
            &mut fluids,
            frame.sees_through(),
            is_traced,
        )?;
        let opaque = objects.opaque.iter().map(|instance| instance.features);
        let opaque: Features = opaque.chain(groups.iter().map(|group| group.features)).collect();
        let sends_rays_on = opaque.intersects(Features::VISTAS | Features::TRANSMISSION);
        let billboards = Billboards::new(gpu, cache, scene, frame, sends_rays_on)?;
        let shadowing_art = shadow_features(&billboards.instances);
        let lights = Lights::new(scene, frame, sends_rays_on);
        let sky_faces = store_sky(gpu, cache, &scene.environment.sky)?;
        let panorama = match &scene.environment.sky {
            Sky::Panorama { picture, .. } if !frame.is_console => cache.panorama(gpu, picture)?,
            _ => NONE,
        };
        let transport = needs.contains(Needs::SCATTERING).then(|| {
            // A lightmap leaves out what would change it in every frame: flicker, and billboards, which turn to the eye.
            let lights: Vec<_> = if is_traced { scene.all_lights().collect() } else { scene.steady_lights().collect() };
            let art = billboards.instances.iter().filter(|art| is_traced && !art.features.contains(Features::BLENDS));
            let instances = objects.opaque.iter().chain(art).cloned().collect();
            TransportScene::new(gpu, cache, scene, frame.camera.eye, &lights, instances, groups.clone())
        });
        let transport = transport.transpose()?;

        // Build the two TLASes, and write the frame's records. From here on, the scene buffer does not grow.
        let trees =
            build_trees(billboards.instances, objects, groups, frame.sees_through(), cache.scene_buffer.node_format);
        let stored =
            FrameRecords::write(commands, &mut cache.scene_buffer, &sky_faces, &lights.records, trees, &mut ids)?;
        cache.scene_buffer.write_for_frame(commands, billboards.address, bytemuck::cast_slice(&billboards.primitives));
        transport.iter().for_each(|transport| transport.write(commands, &cache.scene_buffer));
        deformer.deform(commands, &cache.scene_buffer, &deformations);
        fluids.write(commands, &cache.scene_buffer)?;

        // Describe the frame to the kernels, and choose their variants.
        let mut view = records::View {
            root: stored.opaque.map_or(NONE, |tree| tree.root),
            blended_root: stored.blended.map_or(NONE, |tree| tree.root),
            sky_faces: stored.sky_faces,
            panorama,
            negligible_light: lights.negligible(),
            ..view_record(scene, frame, stored.opaque.map(|tree| tree.summary.bounds))
        };
        lod_tolerance.write_to(&mut view);
        let mut features = stored.trees().map(|tree| tree.features).collect::<Features>();
        let has_lods = features.intersects(Features::LODS | Features::IMPOSTORS);
        features.set(Features::VIEWPOINTS, has_lods && lod_tolerance.has_viewpoints());
        let features = with_environment(features, &view, scene, frame);
        if features.contains(Features::CUSTOM_SHADERS) {
            commands.gpu.pipelines.set_shaders(cache.shaders());
        }
        let shadow_features =
            (features - (Features::BILLBOARDS | Features::PICTURES)) | shadowing_art | lights.features;
        let stack_depth = stored.trees().map(|tree| tree.summary.stack_depth).max().unwrap_or(0);
        let loop_budget = loop_budget(commands.gpu, stored.opaque);
        let kernels = commands.gpu.target().kernels;
        let sky = Features::SKY_PICTURES | Features::PANORAMA | Features::STUDIO;
        let transport = transport.map(|transport| {
            let (seen, depth) = if is_traced { (features, stack_depth) } else { (features & sky, 0) };
            let traversal = Traversal::new(seen | transport.features, depth.max(transport.stack_depth), kernels);
            (transport, traversal)
        });
        let mut features = features;
        if needs.contains(Needs::LIGHTMAP) {
            features |= Features::LIGHTMAP;
            features.set(Features::BAKED_SHADOWS, frame.lighting(scene) == Lighting::Baked);
        }
        Ok(Self {
            transport,
            is_baked: features.contains(Features::BAKED_SHADOWS),
            has_clear_sky: features.contains(Features::CLEAR_SKY),
            view,
            rays_per_path: if sends_rays_on { 1 + Vista::MAX_DEPTH } else { 1 },
            traversal: Traversal::new(features, stack_depth, kernels).for_gbuffer(),
            shadow_traversal: Traversal::new(shadow_features, stack_depth, kernels).for_shadows(),
            batches: lights.batches(stored.first_light, loop_budget, frame.show == Show::Color && !frame.is_console),
            is_batched: lights.are_batched(loop_budget),
            loop_budget,
            ids,
        })
    }

    /// # Panics
    ///
    /// Unless it was uploaded for [`Needs::SCATTERING`].
    pub fn scattering(&self) -> (&TransportScene, Traversal) {
        let (transport, traversal) = self.transport.as_ref().expect("it was uploaded for rays that scatter");
        (transport, *traversal)
    }
}

/// The tree of each group that has something to hit, and its ids.
fn store_groups(
    commands: &mut Commands<'_>,
    cache: &mut ResourceCache,
    scene: &Scene,
) -> Result<(Vec<StoredTlas>, Vec<InstanceIds>), RenderError> {
    scene.groups.iter().filter_map(|group| cache.group(commands, group).transpose()).collect()
}

/// The instances of the objects that are in no group. A mesh may be in both lists.
#[derive(Default)]
struct ObjectInstances {
    opaque: Vec<TlasInstance>,
    blended: Vec<TlasInstance>,
}

fn object_instances(
    gpu: &mut Gpu,
    cache: &mut ResourceCache,
    objects: &[Object],
    deformations: &mut DeformPlan<'_>,
    fluids: &mut Fluids<'_>,
    sees_through: bool,
    is_traced: bool,
) -> Result<ObjectInstances, RenderError> {
    let (mut instances, mut deformed) = (ObjectInstances::default(), deformations.meshes.drain(..).peekable());
    for (index, object) in objects.iter().enumerate() {
        if let Some(fluid) = object.fluid() {
            instances.opaque.extend(fluids.instance(gpu, cache, object, fluid)?);
            continue;
        }
        let mesh = deformed.next_if(|(of, _)| *of == index).map(|(_, mesh)| mesh);
        // What is simulated is in the world already.
        let in_world = object.simulation.as_ref().and(mesh.as_ref());
        let in_world = in_world.map(|_| Object { transform: Affine3A::IDENTITY, ..object.clone() });
        let Some(mut instance) = cache.instance(gpu, in_world.as_ref().unwrap_or(object), mesh)? else { continue };
        // A path meets a blended surface by chance, as an opaque one.
        if object.blends() && !is_traced {
            instances.blended.push(instance.blended());
            if object.own_materials().iter().all(Material::is_clear) {
                if sees_through {
                    continue;
                }
                // A debug view would show nothing of it.
                instance.record.flags &= !Instance::HAS_CUTOUT;
            }
        }
        instances.opaque.push(instance);
    }
    Ok(instances)
}

/// The features of those instances that shadow rays can hit.
fn shadow_features(instances: &[TlasInstance]) -> Features {
    let casters = instances.iter().filter(|instance| instance.record.flags & Instance::CASTS_SHADOWS != 0);
    casters.map(|instance| instance.features).collect()
}

/// The textures of the sky's six faces, if it has pictures.
fn store_sky(gpu: &mut Gpu, cache: &mut ResourceCache, sky: &Sky) -> Result<Vec<records::Texture>, RenderError> {
    let Sky::Pictures(pictures) = sky else { return Ok(Vec::new()) };
    let textures = pictures.iter().map(|picture| Texture::new(picture.clone()).with_wrap(Wrap::Clamp, Wrap::Clamp));
    textures.map(|texture| cache.texture(gpu, &texture)).collect()
}

/// The TLAS of what is opaque, and that of what is blended. The debug views do without the second.
fn build_trees(
    billboards: Vec<TlasInstance>,
    objects: ObjectInstances,
    groups: Vec<StoredTlas>,
    sees_through: bool,
    format: NodeFormat,
) -> [Option<Tlas>; 2] {
    let (mut blended, mut opaque): (Vec<_>, Vec<_>) =
        billboards.into_iter().partition(|instance| instance.features.contains(Features::BLENDS));
    opaque.extend(objects.opaque);
    blended.extend(objects.blended);
    [Tlas::build(opaque, groups, format), if sees_through { Tlas::build(blended, Vec::new(), format) } else { None }]
}

/// Where the records of one frame are in the scene buffer.
struct FrameRecords {
    /// `NONE` if the sky has no pictures.
    sky_faces: u32,
    first_light: u32,
    opaque: Option<StoredTlas>,
    blended: Option<StoredTlas>,
}

impl FrameRecords {
    /// Writes them in one piece, and adds the ids of the trees' instances to `ids`.
    fn write(
        commands: &mut Commands<'_>,
        scene_buffer: &mut SceneBuffer,
        sky_faces: &[records::Texture],
        lights: &[records::Light],
        trees: [Option<Tlas>; 2],
        ids: &mut Vec<InstanceIds>,
    ) -> Result<Self, RenderError> {
        let sky_texels: &[Texel] = bytemuck::cast_slice(sky_faces);
        let mut texels = [sky_texels, bytemuck::cast_slice(lights)].concat();
        let format = scene_buffer.node_format;
        let length =
            trees.iter().flatten().fold(texels.len(), |before, tree| format.align(before) + tree.texel_count());
        let start = scene_buffer.allocate_for_frame(commands.gpu, length)?;
        let [opaque, blended] = trees.map(|tree| {
            let tree = tree?;
            texels.resize(format.align(texels.len()), Texel::default());
            let address = start + texels.len() as u32;
            let (stored, records) = tree.pack(address);
            ids.push(tree.ids(address));
            texels.extend(records);
            Some(stored)
        });
        scene_buffer.write_for_frame(commands, start, &texels);
        let sky_faces = if sky_faces.is_empty() { NONE } else { start };
        Ok(Self { sky_faces, first_light: start + sky_texels.len() as u32, opaque, blended })
    }

    fn trees(&self) -> impl Iterator<Item = StoredTlas> {
        [self.opaque, self.blended].into_iter().flatten()
    }
}

/// Adds the features of the sky and the fog to those of the instances. The console look does without some.
fn with_environment(mut features: Features, view: &records::View, scene: &Scene, frame: &FrameParams) -> Features {
    features.set(Features::SKY_PICTURES, view.sky_faces != NONE);
    features.set(Features::PANORAMA, view.panorama != NONE);
    features.set(Features::PANORAMA_AMBIENT, view.panorama != NONE && scene.environment.lighting == Lighting::Direct);
    features.set(Features::STUDIO, view.panorama == NONE && scene.environment.soft_boxes.is_some());
    features.set(Features::STARS, view.stars > 0.0);
    features.set(Features::ORTHOGRAPHIC, view.apex > 0.0);
    features.set(Features::CLEAR_SKY, frame.has_clear_sky(scene));
    features.set(Features::FOG, view.fog > 0.0);
    // Whether or not the eye is in one, so that a dive compiles no kernel.
    features.set(Features::LIQUIDS, features.contains(Features::LIQUIDS) || scene.liquids().next().is_some());
    // A debug view stops at glass, but shows the normals of a map.
    if !frame.sees_through() {
        features -= Features::OF_PBR - (Features::PBR | Features::PBR_MAPS);
    }
    features.set(Features::INSPECTION, frame.inspection.is_on());
    features.set(Features::SECTION, frame.inspection.section.is_some());
    if frame.inspection.tint == Some(crate::scene::Tint::Uv) {
        features |= Features::TEXTURES;
    }
    if frame.inspection.tint.is_some() || frame.inspection.section.is_some() {
        features -= Features::SINGLE_SIDED;
    }
    if frame.is_console {
        features -= Features::OF_PBR | Features::LIQUIDS;
        features = (features | Features::CONSOLE) - (Features::STARS | Features::FOG | Features::FACING_RATIO);
    }
    features
}

/// The budget for shadow rays through the opaque tree.
fn loop_budget(gpu: &Gpu, tree: Option<StoredTlas>) -> LoopBudget {
    let Some(StoredTlas { summary, features, .. }) = tree else { return LoopBudget::UNLIMITED };
    LoopBudget::new(gpu, summary.iterations, features.contains(Features::CUTOUTS), MOST_IN_A_BATCH)
}

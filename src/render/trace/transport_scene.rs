//! The scene as the kernels that scatter rays see it: all the lights, the emitters, and a TLAS or a list of shapes.

use glam::{Mat3, Vec3};

use super::lights::{features_of, light_record};
use crate::render::build::{Emitters, StoredTlas, Tlas, TlasInstance};
use crate::render::device::{Commands, Gpu, RenderError};
use crate::render::shader::records::{self, FrustumShape, Instance, ListedShape, MOST_LISTED, NONE, Texel, texels};
use crate::render::shader::{Features, Kernels};
use crate::render::store::{ResourceCache, SceneBuffer};
use crate::scene::{Light, Scene};

pub(crate) struct TransportScene {
    pub params: records::TransportScene,
    pub listed: Vec<ListedShape>,
    pub features: Features,
    pub stack_depth: u32,
    /// The most loop iterations that a usual ray takes, with a pass over the lights.
    pub iterations: u64,
    address: u32,
    records: Vec<Texel>,
}

impl TransportScene {
    /// Builds the records, and finds room for them. `instances` are those of what is in none of the `groups`.
    pub(super) fn new(
        gpu: &mut Gpu,
        cache: &mut ResourceCache,
        scene: &Scene,
        eye: Vec3,
        lights: &[Light],
        mut instances: Vec<TlasInstance>,
        mut groups: Vec<StoredTlas>,
    ) -> Result<Self, RenderError> {
        let grouped = || scene.groups.iter().flat_map(|group| &group.0.objects);
        let mut listed = Vec::new();
        if gpu.target().kernels == Kernels::Cpu && grouped().count() + instances.len() <= MOST_LISTED {
            groups.clear();
            for group in &scene.groups {
                instances.extend(cache.instances_of(gpu, group)?.1);
            }
            (listed, instances) = instances.into_iter().partition(can_be_listed);
            listed.sort_by_key(|instance| instance.record.kind);
        }
        let emitters = Emitters::new(grouped().chain(&scene.objects), eye);
        let mut features: Features = lights.iter().map(features_of).collect();
        let lights = lights.iter().map(|light| light_record(light, eye, 1.0));
        let lights: Vec<_> = lights.filter(|light| light.source.is_finite() && light.power.is_finite()).collect();

        let format = cache.scene_buffer.node_format;
        let tree = Tlas::build(instances, groups, format);
        let listed_records: Vec<_> = listed.iter().map(|instance| instance.record).collect();
        let parts: [&[Texel]; 3] = [
            bytemuck::cast_slice(&lights),
            bytemuck::cast_slice(&emitters.records),
            bytemuck::cast_slice(&listed_records),
        ];
        let length = tree.as_ref().map_or(0, Tlas::texel_count) + parts.iter().map(|part| part.len()).sum::<usize>();
        let address = cache.scene_buffer.allocate_for_frame(gpu, length)?;
        let (tree, records) = tree.map(|tree| tree.pack(address)).unzip();
        let mut records = records.unwrap_or_default();
        let [first_light, first_emitter, first_listed] = parts.map(|part| {
            records.extend(part);
            address + (records.len() - part.len()) as u32
        });

        features.extend(tree.iter().map(|tree| tree.features).chain(listed.iter().map(|instance| instance.features)));
        features.set(Features::EMITTERS, !emitters.records.is_empty());
        features.set(Features::LISTS_SHAPES, !listed.is_empty());
        let params = records::TransportScene {
            root: tree.map_or(NONE, |tree| tree.root),
            first_light,
            end_of_lights: first_light + lights.len() as u32 * texels::<records::Light>(),
            first_emitter,
            emitter_count: emitters.records.len() as u32,
            inverse_emitter_power: emitters.power.recip().min(f32::MAX),
            listed_boxes: listed_records.iter().filter(|record| record.kind == Instance::FRUSTUM).count() as u32,
            listed_count: listed.len() as u32,
            first_listed,
            ..Default::default()
        };
        Ok(Self {
            params,
            listed: listed_records.iter().map(|record| listed_shape(record, eye)).collect(),
            features,
            stack_depth: tree.map_or(0, |tree| tree.summary.stack_depth),
            iterations: (lights.len() + listed.len()) as u64 + tree.map_or(0, |tree| tree.summary.iterations.min(200)),
            address,
            records,
        })
    }

    pub(super) fn write(&self, commands: &mut Commands<'_>, scene_buffer: &SceneBuffer) {
        scene_buffer.write_for_frame(commands, self.address, &self.records);
    }
}

/// Whether it is a box or a sphere that stops every ray.
fn can_be_listed(TlasInstance { record: instance, vista, .. }: &TlasInstance) -> bool {
    let is_box =
        instance.kind == Instance::FRUSTUM && bytemuck::cast::<_, FrustumShape>(instance.shape).top == glam::Vec2::ONE;
    let stops_rays = Instance::VISIBLE | Instance::CASTS_SHADOWS;
    let flags = instance.flags & !(Instance::SAMPLED_EMITTER | Instance::LIGHTMAPPED);
    (is_box || instance.kind == Instance::SPHERE) && flags == stops_rays && vista.is_none()
}

fn listed_shape(instance: &Instance, eye: Vec3) -> ListedShape {
    let matrix = Mat3::from_cols(instance.x_axis, instance.y_axis, instance.z_axis);
    let offset = matrix * (eye - instance.position);
    ListedShape { rows: [0, 1, 2].map(|row| matrix.row(row).extend(offset[row]).to_array()) }
}

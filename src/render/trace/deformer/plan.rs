//! Which meshes a frame deforms, and where their copies go.

use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;

use crate::render::build::{StoredRigging, StoredSpace, TreeSummary};
use crate::render::device::{Gpu, RenderError};
use crate::render::shader::records::{DeformParams, MorphWeight, NONE, Texel, texels};
use crate::render::store::{ResourceCache, StoredMesh};
use crate::scene::{Bounds, Deformed, Object, Shape};

/// A frame's deformations, with room found for them in the scene buffer.
#[derive(Default)]
pub(crate) struct DeformPlan {
    /// For each of the objects that is deformed, its index and what takes the place of its mesh.
    pub meshes: Vec<(usize, StoredMesh)>,
    /// The address of each one's `DeformParams`, and its rigging.
    pub(super) jobs: Vec<(u32, Arc<StoredRigging>)>,
    /// The `DeformParams`, each with its morph weights and joints, and their address.
    pub(super) records: Vec<Texel>,
    pub(super) first_record: u32,
    /// Where the copies go.
    pub(super) copies: Range<u32>,
    /// The length of the copies and of their vertices.
    pub(super) scratch_texels: u32,
}

impl DeformPlan {
    pub fn new(gpu: &mut Gpu, cache: &mut ResourceCache, objects: &[Object]) -> Result<Self, RenderError> {
        let mut wanted = Vec::new();
        for (index, object) in
            objects.iter().enumerate().filter(|(_, object)| object.is_visible || object.casts_shadows)
        {
            if let (Shape::Mesh(mesh), Some(deformed)) = (&object.shape, object.deformed())
                && let Some(bounds) = deformed.bounds().filter(|bounds| bounds.size().is_finite())
                && let Some(rest) = cache.mesh(gpu, mesh)?
                && let Some(rigging) = rest.rigging.clone()
            {
                wanted.push((index, deformed, bounds, rest, rigging));
            }
        }
        if wanted.is_empty() {
            return Ok(Self::default());
        }
        let total =
            |part: fn(&StoredRigging) -> u32| wanted.iter().map(|(.., rigging)| part(rigging) as usize).sum::<usize>();
        let (copy_texels, vertex_texels) = (total(|rigging| rigging.texels), total(|rigging| rigging.vertex_count));
        let copies = cache.scene_buffer.allocate_rows_for_frame(gpu, copy_texels)?;
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        if ((copies.len() + vertex_texels) * size_of::<Texel>()) as u64 > limit {
            let limit = limit >> 20;
            return Err(RenderError::Invalid(format!(
                "the meshes that bend need more than this adapter's {limit} MiB"
            )));
        }
        let record_texels =
            wanted.iter().map(|&(_, deformed, ..)| texels::<DeformParams>() as usize + pose(deformed).1.len());
        let first_record = cache.scene_buffer.allocate_for_frame(gpu, record_texels.sum())?;

        let mut plan = Self { first_record, scratch_texels: copies.len() as u32, copies, ..Self::default() };
        let mut copy = 0;
        for (index, deformed, bounds, rest, rigging) in wanted {
            let (space, address) = (StoredSpace::new(bounds), plan.copies.start + copy);
            let (morph_count, pose) = pose(deformed);
            let at = first_record + plan.records.len() as u32;
            let morphs = at + texels::<DeformParams>();
            plan.records.extend_from_slice(bytemuck::cast_slice(&[DeformParams {
                origin: space.origin,
                scale: space.unit.recip(),
                joints: if deformed.is_skinned() { morphs + morph_count } else { NONE },
                morphs,
                morph_count,
                address,
                copy,
                skinned_vertices: plan.scratch_texels,
                ..rigging.params
            }]));
            plan.records.extend(pose);

            // The margin is for the kernel's own rounding.
            let stored = Bounds { min: space.store(bounds.min) - 1e-4, max: space.store(bounds.max) + 1e-4 };
            let (root, summary) =
                (rest.root - rigging.params.rest + address, TreeSummary { bounds: stored, ..rest.summary });
            plan.meshes.push((index, StoredMesh { root, space, summary, ..rest }));
            copy += rigging.texels;
            plan.scratch_texels += rigging.vertex_count;
            plan.jobs.push((at, rigging));
        }
        Ok(plan)
    }
}

/// The number of active morph targets; and their records, followed by the joints' matrices.
fn pose(deformed: Deformed<'_>) -> (u32, Vec<Texel>) {
    let mut records: Vec<_> = deformed
        .morphs()
        .map(|(target, weight)| bytemuck::cast(MorphWeight { index: target as u32, weight, padding: [0; 2] }))
        .collect();
    let morph_count = records.len() as u32;
    for &joint in deformed.deformation.joints.iter().take(deformed.rigging.joint_count()) {
        records.extend((0..3).map(|row| Mat4::from(joint).row(row).to_array().map(f32::to_bits)));
    }
    (morph_count, records)
}

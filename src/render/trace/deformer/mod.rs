//! The deformer, for skins and morph targets: each frame, a deformed copy of the mesh, with its BVH refitted.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;

use crate::render::build::{StoredRigging, StoredSpace, TreeSummary};
use crate::render::device::{Commands, Gpu, RenderError, SWIZZLE_STRIDE};
use crate::render::shader::Kernel;
use crate::render::shader::records::{DeformParams, DeformTask, MorphWeight, NONE, Texel, WORKGROUP_SIZE, texels};
use crate::render::store::{ResourceCache, SceneBuffer, StoredMesh};
use crate::scene::{Bounds, Deformed, Object, Shape};

/// A frame's deformations, with room found for them in the scene buffer.
#[derive(Default)]
pub(super) struct DeformPlan {
    /// For each of the objects that is deformed, its index and what takes the place of its mesh.
    pub meshes: Vec<(usize, StoredMesh)>,
    /// The address of each one's `DeformParams`, and its rigging.
    jobs: Vec<(u32, Arc<StoredRigging>)>,
    /// The `DeformParams`, each with its morph weights and joints, and their address.
    records: Vec<Texel>,
    first_record: u32,
    /// Where the copies go.
    copies: Range<u32>,
    /// The length of the copies and of their vertices.
    scratch_texels: u32,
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

pub(super) struct Deformer {
    tasks: wgpu::Buffer,
    /// The copies, and after them each one's vertices.
    deformed: wgpu::Buffer,
}

impl Deformer {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            tasks: gpu.storage("tasks", size_of::<DeformTask>()),
            deformed: gpu.storage("deformed", size_of::<Texel>()),
        }
    }

    /// The scene buffer must have all the room that the frame's tracing needs.
    pub fn deform(&mut self, commands: &mut Commands<'_>, scene_buffer: &SceneBuffer, plan: &DeformPlan) {
        let Some(depth) = plan.jobs.iter().map(|(_, rigging)| rigging.levels.len()).max() else { return };
        let size = plan.scratch_texels as usize * size_of::<Texel>();
        if self.deformed.size() < size as u64 {
            self.deformed = commands.gpu.storage("deformed", size);
        }
        scene_buffer.write_for_frame(commands, plan.first_record, &plan.records);
        self.dispatch(commands, scene_buffer, plan, Kernel::Skin, |rigging| 0..rigging.vertex_count);
        self.dispatch(commands, scene_buffer, plan, Kernel::Assemble, |rigging| 0..rigging.triangle_count);
        for level in 0..depth {
            let nodes = |rigging: &StoredRigging| rigging.levels.get(level).cloned().unwrap_or_default();
            self.dispatch(commands, scene_buffer, plan, Kernel::Refit, nodes);
        }
        scene_buffer.copy_rows(commands, &self.deformed, plan.copies.clone());
    }

    /// Runs a kernel on the `items` of every mesh at once.
    fn dispatch(
        &mut self,
        commands: &mut Commands<'_>,
        scene_buffer: &SceneBuffer,
        plan: &DeformPlan,
        kernel: Kernel,
        items: impl Fn(&StoredRigging) -> Range<u32>,
    ) {
        let mut tasks = Vec::new();
        for &(params, ref rigging) in &plan.jobs {
            let items = items(rigging);
            tasks.extend(items.clone().step_by(WORKGROUP_SIZE as usize).map(|first| DeformTask {
                params,
                first,
                end: items.end,
            }));
        }
        tasks.resize(tasks.len().next_multiple_of(SWIZZLE_STRIDE as usize), DeformTask::default());
        commands.write_growing(&mut self.tasks, "tasks", &tasks);
        commands.dispatch_groups(
            kernel,
            tasks.len() as u32,
            &[("scene_buffer", &scene_buffer.texture), ("tasks", &self.tasks), ("deformed", &self.deformed)],
        );
    }
}

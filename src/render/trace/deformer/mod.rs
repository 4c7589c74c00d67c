//! The deformer, for skins, morph targets and cloth: each frame, a deformed copy of the mesh, with its BVH refitted.

mod plan;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use plan::DeformPlan;

use self::plan::{Job, Source};
use crate::render::device::{Commands, Gpu, SWIZZLE_STRIDE};
use crate::render::shader::Kernel;
use crate::render::shader::records::{DeformTask, Texel, WORKGROUP_SIZE};
use crate::render::store::SceneBuffer;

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
    pub fn deform(&mut self, commands: &mut Commands<'_>, scene_buffer: &SceneBuffer, plan: &DeformPlan<'_>) {
        let Some(depth) = plan.jobs.iter().map(|job| job.rigging.levels.len()).max() else { return };
        let size = plan.scratch_texels as usize * size_of::<Texel>();
        if self.deformed.size() < size as u64 {
            self.deformed = commands.gpu.storage("deformed", size);
        }
        scene_buffer.write_for_frame(commands, plan.first_record, &plan.records);
        for job in &plan.jobs {
            if let Source::Cloth(cloth) = job.source {
                let (vertices, offset) = (cloth.drape(commands), u64::from(job.vertices) * size_of::<Texel>() as u64);
                commands.encoder.copy_buffer_to_buffer(vertices, 0, &self.deformed, offset, vertices.size());
            }
        }
        let skinned = |job: &Job<'_>| if let Source::Rig(_) = job.source { 0..job.rigging.vertex_count } else { 0..0 };
        self.dispatch(commands, scene_buffer, plan, Kernel::Skin, skinned);
        self.dispatch(commands, scene_buffer, plan, Kernel::Assemble, |job| 0..job.rigging.triangle_count);
        for level in 0..depth {
            let nodes = |job: &Job<'_>| job.rigging.levels.get(level).cloned().unwrap_or_default();
            self.dispatch(commands, scene_buffer, plan, Kernel::Refit, nodes);
        }
        scene_buffer.texels.copy_rows(&mut commands.encoder, &self.deformed, plan.copies.clone());
    }

    /// Runs a kernel on the `items` of every mesh at once.
    fn dispatch(
        &mut self,
        commands: &mut Commands<'_>,
        scene_buffer: &SceneBuffer,
        plan: &DeformPlan<'_>,
        kernel: Kernel,
        items: impl Fn(&Job<'_>) -> Range<u32>,
    ) {
        let mut tasks = Vec::new();
        for job in &plan.jobs {
            let (params, items) = (job.params, items(job));
            tasks.extend(items.clone().step_by(WORKGROUP_SIZE as usize).map(|first| DeformTask {
                params,
                first,
                end: items.end,
            }));
        }
        if tasks.is_empty() {
            return;
        }
        tasks.resize(tasks.len().next_multiple_of(SWIZZLE_STRIDE as usize), DeformTask::default());
        commands.write_growing(&mut self.tasks, "tasks", &tasks);
        commands.dispatch_groups(
            kernel,
            tasks.len() as u32,
            &[("scene_buffer", &scene_buffer.texels), ("tasks", &self.tasks), ("deformed", &self.deformed)],
        );
    }
}

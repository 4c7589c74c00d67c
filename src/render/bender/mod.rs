//! Skins and morph targets: each frame, a bent copy of the mesh, with its BVH refitted.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;

use super::RenderError;
use super::bvh::Summary;
use super::commands::{Commands, HANDS, WORKGROUP_SIZE};
use super::gpu::Gpu;
use super::heap::Heap;
use super::kernel::Kernel;
use super::mesh_records::StoredSpace;
use super::meshes::StoredMesh;
use super::records::{self, NONE, Task, Texel, texels};
use super::residents::Residents;
use super::rigging_records::StoredRigging;
use crate::scene::{Bounds, Deformed, Object, Shape};

/// A frame's bending, with room found for it in the heap.
#[derive(Default)]
pub(super) struct Bends {
    /// For each of the objects that is bent, its index and what takes the place of its mesh.
    pub meshes: Vec<(usize, StoredMesh)>,
    /// The address of each one's `Bend`, and its rigging.
    jobs: Vec<(u32, Arc<StoredRigging>)>,
    /// The `Bend`s with their joints and morphs, and their address.
    records: (u32, Vec<Texel>),
    /// Where the copies go.
    copies: Range<u32>,
    /// The length of the copies and of their vertices.
    scratch_texels: u32,
}

impl Bends {
    pub fn plan(gpu: &mut Gpu, residents: &mut Residents, objects: &[Object]) -> Result<Self, RenderError> {
        let mut wanted = Vec::new();
        for (index, object) in
            objects.iter().enumerate().filter(|(_, object)| object.is_visible || object.casts_shadows)
        {
            if let (Shape::Mesh(mesh), Some(deformed)) = (&object.shape, object.deformed())
                && let Some(bounds) = deformed.bounds().filter(|bounds| bounds.size().is_finite())
                && let Some(rest) = residents.mesh(gpu, mesh)?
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
        let copies = residents.heap.allocate_rows_for_frame(gpu, copy_texels)?;
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        if ((copies.len() + vertex_texels) * size_of::<Texel>()) as u64 > limit {
            let limit = limit >> 20;
            return Err(RenderError::Invalid(format!(
                "the meshes that bend need more than this adapter's {limit} MiB"
            )));
        }
        let record_texels =
            wanted.iter().map(|&(_, deformed, ..)| texels::<records::Bend>() as usize + pose(deformed).1.len());
        let first_record = residents.heap.allocate_for_frame(gpu, record_texels.sum())?;

        let mut bends = Self {
            records: (first_record, Vec::new()),
            scratch_texels: copies.len() as u32,
            copies,
            ..Self::default()
        };
        let mut copy = 0;
        for (index, deformed, bounds, rest, rigging) in wanted {
            let (space, address) = (StoredSpace::new(bounds), bends.copies.start + copy);
            let (morph_count, pose) = pose(deformed);
            let at = first_record + bends.records.1.len() as u32;
            let morphs = at + texels::<records::Bend>();
            bends.records.1.extend_from_slice(bytemuck::cast_slice(&[records::Bend {
                origin: space.origin,
                scale: space.unit.recip(),
                joints: if deformed.is_skinned() { morphs + morph_count } else { NONE },
                morphs,
                morph_count,
                address,
                copy,
                corners: bends.scratch_texels,
                ..rigging.bend
            }]));
            bends.records.1.extend(pose);

            // The margin is for the kernel's own rounding.
            let stored = Bounds { min: space.store(bounds.min) - 1e-4, max: space.store(bounds.max) + 1e-4 };
            let (root, summary) = (rest.root - rigging.bend.rest + address, Summary { bounds: stored, ..rest.summary });
            bends.meshes.push((index, StoredMesh { root, space, summary, ..rest }));
            copy += rigging.texels;
            bends.scratch_texels += rigging.vertex_count;
            bends.jobs.push((at, rigging));
        }
        Ok(bends)
    }
}

/// How many morphs there are; and they, and then the joints.
fn pose(deformed: Deformed<'_>) -> (u32, Vec<Texel>) {
    let mut records: Vec<_> =
        deformed.morphs().map(|(target, weight)| [target as u32, 0, 0, weight.to_bits()]).collect();
    let morph_count = records.len() as u32;
    for &joint in deformed.deformation.joints.iter().take(deformed.rigging.joint_count()) {
        records.extend((0..3).map(|row| Mat4::from(joint).row(row).to_array().map(f32::to_bits)));
    }
    (morph_count, records)
}

pub(super) struct Bender {
    tasks: wgpu::Buffer,
    /// The copies, and after them each one's vertices.
    bent: wgpu::Buffer,
}

impl Bender {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self { tasks: gpu.storage("tasks", size_of::<Task>()), bent: gpu.storage("bent", size_of::<Texel>()) }
    }

    /// The heap must have all the room that the frame's tracing needs.
    pub fn bend(&mut self, commands: &mut Commands<'_>, heap: &Heap, bends: &Bends) {
        let Some(depth) = bends.jobs.iter().map(|(_, rigging)| rigging.levels.len()).max() else { return };
        let size = bends.scratch_texels as usize * size_of::<Texel>();
        if self.bent.size() < size as u64 {
            self.bent = commands.gpu.storage("bent", size);
        }
        heap.write_for_frame(commands, bends.records.0, &bends.records.1);
        self.dispatch(commands, heap, bends, Kernel::Skin, |rigging| 0..rigging.vertex_count);
        self.dispatch(commands, heap, bends, Kernel::Assemble, |rigging| 0..rigging.triangle_count);
        for level in 0..depth {
            let nodes = |rigging: &StoredRigging| rigging.levels.get(level).cloned().unwrap_or_default();
            self.dispatch(commands, heap, bends, Kernel::Refit, nodes);
        }
        heap.copy_rows(commands, &self.bent, bends.copies.clone());
    }

    /// Runs a kernel on the `items` of every mesh at once.
    fn dispatch(
        &mut self,
        commands: &mut Commands<'_>,
        heap: &Heap,
        bends: &Bends,
        kernel: Kernel,
        items: impl Fn(&StoredRigging) -> Range<u32>,
    ) {
        let mut tasks = Vec::new();
        for &(bend, ref rigging) in &bends.jobs {
            let items = items(rigging);
            tasks.extend(items.clone().step_by(WORKGROUP_SIZE as usize).map(|first| Task {
                bend,
                first,
                end: items.end,
            }));
        }
        tasks.resize(tasks.len().next_multiple_of(HANDS as usize), Task::default());
        commands.write_growing(&mut self.tasks, "tasks", &tasks);
        let [task_list, bent] = &[&self.tasks, &self.bent].map(wgpu::Buffer::as_entire_binding);
        commands.dispatch_groups(kernel, tasks.len() as u32, &[&heap.texture.binding(), task_list, bent]);
    }
}

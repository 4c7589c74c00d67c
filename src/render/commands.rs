//! Recording a frame's uploads and dispatches.

use bytemuck::Pod;
use glam::{UVec2, Vec4};

use super::RenderError;
use super::gpu::{Gpu, Submission, Texture, extent, rows_of};
use super::kernel::Kernel;
use super::profile::Profiler;

/// As in `invocation.wgsl`.
const WORKGROUP_SIDE: u32 = 8;
pub(super) const WORKGROUP_SIZE: u32 = WORKGROUP_SIDE * WORKGROUP_SIDE;
/// The number of hands into which workgroups are dealt: see `item_of` in `invocation.wgsl`.
pub(super) const HANDS: u32 = 32;
/// As in `loop_limit.wgsl`.
const LOOP_LIMIT_BINDING: u32 = 15;

pub(super) struct Commands<'a> {
    pub gpu: &'a mut Gpu,
    pub encoder: wgpu::CommandEncoder,
    pub profiler: Option<&'a mut Profiler>,
    last_submission: Option<Submission>,
}

impl<'a> Commands<'a> {
    pub fn new(gpu: &'a mut Gpu, profiler: Option<&'a mut Profiler>) -> Self {
        let encoder = gpu.device.create_command_encoder(&Default::default());
        Self { gpu, encoder, profiler, last_submission: None }
    }

    fn stage(&mut self, bytes: &[u8]) -> (wgpu::Buffer, u64) {
        // DX12 wants the source of a copy to a texture aligned to 512 bytes.
        let [size, alignment] = [bytes.len() as u64, 512].map(|n| wgpu::BufferSize::new(n).expect("no empty upload"));
        let slice = self.gpu.belt.allocate(size, alignment);
        // Mapping fails only on a lost device, which the next wait reports.
        if let Ok(mut mapped) = slice.get_mapped_range_mut() {
            mapped.copy_from_slice(bytes);
        }
        (slice.buffer().clone(), slice.offset())
    }

    /// Replaces the start of a buffer, for the dispatches that follow.
    pub fn write<T: Pod>(&mut self, buffer: &wgpu::Buffer, values: &[T]) {
        let (staged, offset) = self.stage(bytemuck::cast_slice(values));
        self.encoder.copy_buffer_to_buffer(&staged, offset, buffer, 0, size_of_val(values) as u64);
    }

    /// As [`Self::write`], for a storage buffer that is made anew, with room to spare, if it is too small.
    pub fn write_growing<T: Pod>(&mut self, buffer: &mut wgpu::Buffer, label: &str, values: &[T]) {
        if size_of_val(values) as u64 > buffer.size() {
            *buffer = self.gpu.storage(label, size_of_val(values).next_power_of_two());
        }
        if !values.is_empty() {
            self.write(buffer, values);
        }
    }

    /// Replaces part of a row of a table, for the dispatches that follow.
    pub fn write_texels(&mut self, table: &Texture, origin: UVec2, texels: &[[u32; 4]]) {
        let (buffer, offset) = self.stage(bytemuck::cast_slice(texels));
        let layout = wgpu::TexelCopyBufferLayout { offset, ..Default::default() };
        let source = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        self.encoder.copy_buffer_to_texture(source, table.at(origin), extent(UVec2::new(texels.len() as u32, 1)));
    }

    /// Fills a canvas with one colour, which on lavapipe is several times as fast as a kernel.
    pub fn clear(&mut self, canvas: &Texture, color: Vec4) {
        self.begin_cleared(&canvas.view, color);
    }

    fn begin_cleared(&mut self, view: &wgpu::TextureView, color: Vec4) -> wgpu::RenderPass<'_> {
        let [r, g, b, a] = color.to_array().map(f64::from);
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        self.encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() })
    }

    fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[&wgpu::BindingResource<'_>],
        checks_loop_limit: bool,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let flags = self.gpu.loop_limit_flags.as_ref().filter(|_| checks_loop_limit);
        let flags = flags.map(|flags| (LOOP_LIMIT_BINDING, flags.as_entire_binding()));
        let entries: Vec<_> = (0..).zip(resources.iter().copied().cloned()).chain(flags).map(entry).collect();
        self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Draws one triangle that covers the target. Few surfaces can be written by a kernel.
    #[cfg(feature = "window")]
    pub fn cover(
        &mut self,
        target: &wgpu::TextureView,
        pipeline: &wgpu::RenderPipeline,
        resources: &[&wgpu::BindingResource<'_>],
    ) {
        let bindings = self.bind(&pipeline.get_bind_group_layout(0), resources, false);
        let mut pass = self.begin_cleared(target, Vec4::W);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }

    /// Runs a kernel once for each of `items`, with resources in the order of its bindings.
    pub fn dispatch(&mut self, kernel: Kernel, items: UVec2, resources: &[&wgpu::BindingResource<'_>]) {
        self.dispatch_groups(kernel, items.x.div_ceil(WORKGROUP_SIDE) * items.y.div_ceil(WORKGROUP_SIDE), resources);
    }

    /// As [`Self::dispatch`], for a kernel that shares out its own work. It may get more workgroups than these.
    pub fn dispatch_groups(&mut self, kernel: Kernel, workgroups: u32, resources: &[&wgpu::BindingResource<'_>]) {
        self.begin(kernel, resources).dispatch_workgroups(workgroups.div_ceil(HANDS), HANDS, 1);
    }

    /// As [`Self::dispatch_groups`], with as many workgroups as a buffer says.
    pub fn dispatch_counted(
        &mut self,
        kernel: Kernel,
        counts: &wgpu::Buffer,
        resources: &[&wgpu::BindingResource<'_>],
    ) {
        self.begin(kernel, resources).dispatch_workgroups_indirect(counts, 0);
    }

    /// Moves the counts that a kernel has left at the start of a buffer to where [`Self::dispatch_counted`] can use them.
    pub fn take_workgroup_counts(&mut self, from: &wgpu::Buffer, counts: &wgpu::Buffer) {
        self.encoder.copy_buffer_to_buffer(from, 0, counts, 0, counts.size());
        self.encoder.clear_buffer(from, 0, Some(counts.size()));
    }

    fn begin(&mut self, kernel: Kernel, resources: &[&wgpu::BindingResource<'_>]) -> wgpu::ComputePass<'_> {
        if !self.gpu.pipelines.is_ready(kernel) {
            // lavapipe finishes compiling a kernel when it first runs, which can overlap with this.
            self.submit();
        }
        let pipeline = self.gpu.pipelines.get(kernel);
        let bindings = self.bind(&pipeline.get_bind_group_layout(0), resources, kernel.checks_loop_limit());

        let queries = self.profiler.as_mut().and_then(|profiler| profiler.time(kernel.stage()));
        let timestamp_writes = queries.as_ref().map(|(queries, indices)| self.timestamp_writes(queries, *indices));
        let mut pass = self
            .encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(kernel.stage()), timestamp_writes });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass
    }

    /// lavapipe 22 may stamp a pass's beginning only when the pass is over. So on a software adapter,
    /// the beginning is stamped by an empty pass, which is waited for.
    fn timestamp_writes<'q>(
        &mut self,
        query_set: &'q wgpu::QuerySet,
        [start, end]: [u32; 2],
    ) -> wgpu::ComputePassTimestampWrites<'q> {
        let writes = |start, end| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: start,
            end_of_pass_write_index: Some(end),
        };
        if !self.gpu.adapter.is_software {
            return writes(Some(start), end);
        }
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: None,
            timestamp_writes: Some(writes(None, start)),
        });
        let submission = self.submit();
        // A failure stays with the device, for the frame's last wait to report.
        let _ = self.gpu.wait(&submission);
        writes(None, end)
    }

    /// Copies a buffer to one that [`Gpu::read`] can read once this is submitted.
    pub fn download(&mut self, source: &wgpu::Buffer, readback: &wgpu::Buffer) {
        self.encoder.copy_buffer_to_buffer(source, 0, readback, 0, source.size());
        self.encoder.map_buffer_on_submit(readback, wgpu::MapMode::Read, .., drop);
    }

    /// As [`Self::download`], for a whole texture whose rows are to be `stride` bytes apart.
    pub fn download_texture(&mut self, source: &Texture, readback: &wgpu::Buffer, stride: u32) {
        let target = wgpu::TexelCopyBufferInfo { buffer: readback, layout: rows_of(stride) };
        self.encoder.copy_texture_to_buffer(source.at(UVec2::ZERO), target, extent(source.size()));
        self.encoder.map_buffer_on_submit(readback, wgpu::MapMode::Read, .., drop);
    }

    /// Sends what has been recorded. Recording may go on.
    pub fn submit(&mut self) -> Submission {
        let fresh = self.gpu.device.create_command_encoder(&Default::default());
        let encoder = std::mem::replace(&mut self.encoder, fresh);
        self.gpu.belt.finish_and_recall_on_submit(&encoder);
        self.gpu.queue.submit([encoder.finish()])
    }

    /// Sends a part of a long job, so that no submission runs long enough to lose the device.
    /// It waits for the part before, so that they do not pile up.
    pub fn submit_part(&mut self) -> Result<(), RenderError> {
        let submission = self.submit();
        self.last_submission.replace(submission).map_or(Ok(()), |earlier| self.gpu.wait(&earlier))
    }
}

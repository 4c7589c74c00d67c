//! Recording a frame's uploads and dispatches.

use std::collections::VecDeque;

use bytemuck::Pod;
use glam::{UVec2, Vec4};

use super::bindings::Resource;
use super::error::RenderError;
use super::gpu::{Gpu, Submission};
use super::pass_timer::PassTimer;
#[cfg(feature = "window")]
use super::pipelines::FullScreenPipeline;
use super::texture::{Texture, extent, rows_of};
use crate::render::shader::Kernel;
use crate::render::shader::records::WORKGROUP_SIDE;

/// The stride by which workgroups are interleaved: see `swizzled_workgroup` in `invocation.wgsl`.
pub(crate) const SWIZZLE_STRIDE: u32 = 32;

/// The parts of a long job that may be queued at once. The GPU has the next to hand while the CPU wakes and records another.
const PARTS_IN_FLIGHT: usize = 3;

/// A kernel with its resources.
pub(crate) struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: u32,
}

impl Dispatch {
    fn set_in(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
    }
}

pub(crate) struct Commands<'a> {
    pub gpu: &'a mut Gpu,
    pub encoder: wgpu::CommandEncoder,
    timer: Option<&'a mut PassTimer>,
    /// The work that has been recorded since the last submission.
    rays: u64,
    parts: VecDeque<Submission>,
}

impl<'a> Commands<'a> {
    pub fn new(gpu: &'a mut Gpu) -> Self {
        let encoder = gpu.device.create_command_encoder(&Default::default());
        Self { gpu, encoder, timer: None, rays: 0, parts: VecDeque::new() }
    }

    pub(super) fn timed(gpu: &'a mut Gpu, timer: &'a mut PassTimer) -> Self {
        Self { timer: Some(timer), ..Self::new(gpu) }
    }

    pub fn is_profiled(&self) -> bool {
        self.timer.is_some()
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
        self.write_at(buffer, 0, values);
    }

    /// As [`Self::write`], from `start` bytes in.
    pub fn write_at<T: Pod>(&mut self, buffer: &wgpu::Buffer, start: u64, values: &[T]) {
        let (staged, offset) = self.stage(bytemuck::cast_slice(values));
        self.encoder.copy_buffer_to_buffer(&staged, offset, buffer, start, size_of_val(values) as u64);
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

    #[cfg(feature = "window")]
    pub fn draw_full_screen(
        &mut self,
        target: &wgpu::TextureView,
        pipeline: &FullScreenPipeline,
        resources: &[Resource<'_>],
    ) {
        let bindings = pipeline.bindings.bind(&self.gpu.device, resources);
        let mut pass = self.begin_cleared(target, Vec4::W);
        pass.set_pipeline(&pipeline.pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
    }

    /// Runs a kernel once for each of `items`.
    pub fn dispatch(&mut self, kernel: Kernel, items: UVec2, resources: &[Resource<'_>]) {
        self.dispatch_groups(kernel, items.x.div_ceil(WORKGROUP_SIDE) * items.y.div_ceil(WORKGROUP_SIDE), resources);
    }

    /// As [`Self::dispatch`], for a kernel that shares out its own work. It may get more workgroups than these.
    pub fn dispatch_groups(&mut self, kernel: Kernel, workgroups: u32, resources: &[Resource<'_>]) {
        let dispatch = self.bind(kernel, workgroups, resources);
        self.dispatch_all(kernel.name(), [&dispatch]);
    }

    /// Runs dispatches in turn, in one pass of this name. Each sees what those before it wrote.
    pub fn dispatch_all<'d>(&mut self, name: &'static str, dispatches: impl IntoIterator<Item = &'d Dispatch>) {
        let mut pass = self.begin(name);
        for dispatch in dispatches {
            // With fewer, the empty workgroups would all go to some of a software adapter's threads.
            let stride = dispatch.workgroups.clamp(1, SWIZZLE_STRIDE);
            dispatch.set_in(&mut pass);
            pass.dispatch_workgroups(dispatch.workgroups.div_ceil(stride), stride, 1);
        }
    }

    /// As [`Self::dispatch_groups`], with as many workgroups as a buffer says.
    pub(super) fn dispatch_indirect(&mut self, kernel: Kernel, counts: &wgpu::Buffer, resources: &[Resource<'_>]) {
        let dispatch = self.bind(kernel, 0, resources);
        let mut pass = self.begin(kernel.name());
        dispatch.set_in(&mut pass);
        pass.dispatch_workgroups_indirect(counts, 0);
    }

    /// Makes a dispatch ready for [`Self::dispatch_all`], which may run it many times.
    pub fn bind(&mut self, kernel: Kernel, workgroups: u32, resources: &[Resource<'_>]) -> Dispatch {
        if !self.gpu.pipelines.is_ready(kernel) {
            // lavapipe finishes compiling a kernel when it first runs, which can overlap with this.
            self.submit();
        }
        let compiled = self.gpu.pipelines.get(kernel);
        let bindings = match &self.gpu.loop_limit_flags {
            // No pass has to know of this one.
            Some(flags) if compiled.bindings.declares("loop_limit_flags") => {
                compiled.bindings.bind(&self.gpu.device, &[resources, &[("loop_limit_flags", flags)]].concat())
            }
            _ => compiled.bindings.bind(&self.gpu.device, resources),
        };
        Dispatch { pipeline: compiled.pipeline.clone(), bindings, workgroups }
    }

    fn begin(&mut self, name: &'static str) -> wgpu::ComputePass<'_> {
        let queries = self.timer.as_mut().and_then(|timer| timer.next_queries(name));
        let timestamp_writes = queries.as_ref().map(|(queries, indices)| self.timestamp_writes(queries, *indices));
        self.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(name), timestamp_writes })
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
        if let rays @ 1.. = std::mem::take(&mut self.rays) {
            self.gpu.work_budget.time(&encoder, rays);
        }
        self.gpu.belt.finish_and_recall_on_submit(&encoder);
        self.gpu.queue.submit([encoder.finish()])
    }

    /// Makes room in the work budget for a dispatch that traces up to this many rays, by sending what has been
    /// recorded if it must.
    pub fn reserve(&mut self, rays: u64) -> Result<(), RenderError> {
        if self.rays > 0 && self.rays + rays > self.gpu.work_budget.rays() {
            let part = self.submit();
            self.parts.push_back(part);
            if self.parts.len() == PARTS_IN_FLIGHT
                && let Some(oldest) = self.parts.pop_front()
            {
                self.gpu.wait(&oldest)?;
            }
        }
        self.rays += rays;
        Ok(())
    }
}

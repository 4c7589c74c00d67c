//! The device, and the making and reading of its resources.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use wgpu::util::StagingBelt;

use super::adapter::{self, Adapter, Display, Opened, Origin};
use super::compiler::Compiler;
use super::error::RenderError;
use super::failure::Failure;
use super::pipelines::Pipelines;
use super::texture::{Texture, extent};
use super::work_budget::WorkBudget;
use crate::render::shader::{Kernels, Target};

/// Empty if the queue refused the work, which the next wait reports.
pub(crate) type Submission = Option<wgpu::SubmissionIndex>;

pub(crate) struct Gpu {
    pub adapter: Adapter,
    pub origin: Origin,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Carries each frame's data in buffers that are reused, where the queue would make new ones.
    pub belt: StagingBelt,
    /// How many buffers and textures have been made.
    pub made: usize,
    pub pipelines: Pipelines,
    pub work_budget: WorkBudget,
    /// On an adapter that has a loop limit: see `loop_budget.wgsl`.
    pub loop_limit_flags: Option<wgpu::Buffer>,
    /// The adapter that was asked for.
    wanted: Option<String>,
    failure: Arc<Failure>,
}

impl Gpu {
    pub fn new(wanted: Option<&str>) -> Result<Self, RenderError> {
        Ok(Self::on(adapter::open(wanted)?, wanted))
    }

    /// A new device on an adapter that `is_fit`: on `preferred` if it can be.
    pub fn reopened(
        &self,
        preferred: &Adapter,
        display: Option<&Display>,
        is_fit: impl Fn(&Origin) -> bool,
    ) -> Result<Self, RenderError> {
        let wanted = self.wanted.as_deref();
        Ok(Self::on(adapter::reopen(preferred, wanted, display.or(self.origin.display.as_ref()), is_fit)?, wanted))
    }

    fn on((origin, device, queue): Opened, wanted: Option<&str>) -> Self {
        let failure = Failure::of(&device);
        let belt = StagingBelt::new(device.clone(), 1 << 16);
        let adapter = Adapter::of(&origin.adapter);
        let has_loop_limit = adapter.loop_limit().is_some();
        let target = target_for(&adapter, if adapter.is_software { Kernels::Cpu } else { Kernels::Gpu });
        let compiler =
            Compiler { device: device.clone(), target, failure: failure.clone(), shaders: Default::default() };
        // GL has one context, and wgpu panics if a thread waits six seconds for it.
        let compiles_one_at_a_time = adapter.backend == wgpu::Backend::Gl.to_str();
        let mut gpu = Self {
            adapter,
            work_budget: WorkBudget::new(origin.adapter.get_info().device_type),
            origin,
            pipelines: Pipelines::new(compiler, compiles_one_at_a_time),
            device,
            queue,
            belt,
            made: 0,
            loop_limit_flags: None,
            wanted: wanted.map(str::to_owned),
            failure,
        };
        gpu.loop_limit_flags = has_loop_limit.then(|| gpu.storage("loop limit flags", size_of::<[u32; 8]>()));
        gpu
    }

    pub fn target(&self) -> Target {
        self.pipelines.compiler.target
    }

    /// Forgets the kernels that are compiled.
    pub fn set_target(&mut self, target: Target) {
        self.pipelines.set_target(target);
    }

    pub fn set_kernels(&mut self, kernels: Kernels) {
        self.set_target(target_for(&self.adapter, kernels));
    }

    pub fn check(&self) -> Result<(), RenderError> {
        self.failure.check()
    }

    /// Whether the device is lost, so that a new one would help. It waits for the queue: only then is that known.
    pub fn is_lost(&self) -> bool {
        let _ = self.poll(&None, None);
        self.failure.is_lost()
    }

    /// Waits for a submission, or for the last if it is empty.
    pub fn wait(&self, submission: &Submission) -> Result<(), RenderError> {
        let watch = &self.pipelines.watch;
        let outcome = self.check().and_then(|()| {
            watch.end_with(&self.queue);
            watch.tell_unless(|patience| self.poll(submission, Some(patience)).is_ok());
            loop {
                let start = Instant::now();
                match self.poll(submission, None) {
                    // GL waits for two seconds at most. A timeout that comes at once is its word for a failure.
                    Err(wgpu::PollError::Timeout) if start.elapsed() > Duration::from_secs(1) => {}
                    outcome => return outcome.map_err(|error| RenderError::Device(error.to_string())),
                }
            }
        });
        watch.tell(false);
        self.check().and(outcome)
    }

    fn poll(&self, submission: &Submission, timeout: Option<Duration>) -> Result<(), wgpu::PollError> {
        self.failure.poll(&self.device, wgpu::PollType::Wait { submission_index: submission.clone(), timeout })
    }

    /// Waits for what has been written through the queue, which holds a copy until then.
    pub fn flush(&self) -> Result<(), RenderError> {
        self.wait(&self.queue.submit([]))
    }

    /// Hands over a buffer that `submission` mapped, once that has run.
    pub fn read<T>(
        &self,
        buffer: &wgpu::Buffer,
        submission: &Submission,
        reader: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, RenderError> {
        self.wait(submission)?;
        let value = reader(&buffer.get_mapped_range(..).map_err(|error| RenderError::Device(error.to_string()))?);
        buffer.unmap();
        Ok(value)
    }

    fn buffer(&mut self, label: &str, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.made += 1;
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size: size as u64, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    pub fn uniform<T>(&mut self, label: &str) -> wgpu::Buffer {
        self.buffer(label, size_of::<T>().next_multiple_of(16), wgpu::BufferUsages::UNIFORM)
    }

    pub fn storage(&mut self, label: &str, size: usize) -> wgpu::Buffer {
        self.buffer(label, size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
    }

    pub fn workgroup_counts(&mut self, label: &str) -> wgpu::Buffer {
        self.buffer(label, size_of::<[u32; 3]>(), wgpu::BufferUsages::INDIRECT)
    }

    pub fn readback(&mut self, label: &str, size: usize) -> wgpu::Buffer {
        self.buffer(label, size, wgpu::BufferUsages::MAP_READ)
    }

    pub fn query_results(&mut self, label: &str, size: usize) -> wgpu::Buffer {
        self.buffer(label, size, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC)
    }

    /// A texture of four words a texel.
    pub fn table(&mut self, label: &str, size: UVec2) -> Texture {
        self.texture(label, size, wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::TEXTURE_BINDING)
    }

    /// A texture of sRGB pixels.
    pub fn picture(&mut self, label: &str, size: UVec2) -> Texture {
        self.texture(label, size, wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureUsages::TEXTURE_BINDING)
    }

    /// A picture that can be cleared to a colour: the one in `slot`, unless that is of another size.
    pub fn canvas_in<'a>(&mut self, slot: &'a mut Option<Texture>, size: UVec2) -> &'a Texture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        slot.take_if(|texture| texture.size() != size);
        slot.get_or_insert_with(|| self.texture("canvas", size, wgpu::TextureFormat::Rgba8Unorm, usage))
    }

    fn texture(
        &mut self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> Texture {
        self.made += 1;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage
                | wgpu::TextureUsages::STORAGE_BINDING
                | wgpu::TextureUsages::COPY_SRC
                | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Texture { view: texture.create_view(&Default::default()), texture }
    }
}

fn target_for(adapter: &Adapter, kernels: Kernels) -> Target {
    Target::new(kernels, adapter.loop_limit().is_some(), adapter.backend == wgpu::Backend::Dx12.to_str())
}

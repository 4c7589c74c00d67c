//! Compiling kernels, several at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use super::bindings::BindingLayout;
use crate::render::shader::{Kernel, Source};

pub(super) struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: BindingLayout,
}

impl Pipeline {
    fn new(device: &wgpu::Device, kernel: Kernel, has_loop_limit: bool) -> Self {
        let (module, bindings) = compile(device, kernel, has_loop_limit, wgpu::ShaderStages::COMPUTE);
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(kernel.name()),
            layout: Some(&bindings.pipeline_layout(device)),
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { pipeline, bindings }
    }
}

/// A fragment shader on one triangle that covers its target. Few surfaces can be written by a kernel.
#[cfg(feature = "window")]
pub(crate) struct FullScreenPipeline {
    pub(super) pipeline: wgpu::RenderPipeline,
    pub(super) bindings: BindingLayout,
}

#[cfg(feature = "window")]
impl FullScreenPipeline {
    pub fn new(device: &wgpu::Device, kernel: Kernel, format: wgpu::TextureFormat) -> Self {
        let (module, bindings) = compile(device, kernel, false, wgpu::ShaderStages::FRAGMENT);
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(kernel.name()),
            layout: Some(&bindings.pipeline_layout(device)),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, bindings }
    }
}

fn compile(
    device: &wgpu::Device,
    kernel: Kernel,
    has_loop_limit: bool,
    stage: wgpu::ShaderStages,
) -> (wgpu::ShaderModule, BindingLayout) {
    let Source { text, bindings } = kernel.source(has_loop_limit);
    let source = wgpu::ShaderSource::Wgsl(text.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(kernel.name()), source });
    (module, BindingLayout::new(device, kernel.name(), &bindings, stage))
}

/// The kernels that are compiled, and those on their way.
pub(crate) struct Pipelines {
    device: wgpu::Device,
    has_loop_limit: bool,
    ready: HashMap<Kernel, Arc<Pipeline>>,
    compiling: HashMap<Kernel, JoinHandle<Pipeline>>,
}

impl Pipelines {
    pub(super) fn new(device: wgpu::Device, has_loop_limit: bool) -> Self {
        Self { device, has_loop_limit, ready: HashMap::new(), compiling: HashMap::new() }
    }

    /// Starts compiling a kernel in a thread of its own. Even from a driver's cache, one takes a tenth of a second.
    pub fn prepare(&mut self, kernel: Kernel) {
        if self.is_ready(kernel) || self.compiling.contains_key(&kernel) {
            return;
        }
        let (device, has_loop_limit) = (self.device.clone(), self.has_loop_limit);
        // Shader compilers recurse deeply.
        let builder = std::thread::Builder::new().stack_size(16 << 20);
        // Without a thread, `get` compiles it.
        if let Ok(thread) = builder.spawn(move || Pipeline::new(&device, kernel, has_loop_limit)) {
            self.compiling.insert(kernel, thread);
        }
    }

    pub(super) fn is_ready(&self, kernel: Kernel) -> bool {
        self.ready.contains_key(&kernel)
    }

    /// Waits for a kernel, or compiles it now.
    pub(super) fn get(&mut self, kernel: Kernel) -> Arc<Pipeline> {
        let finish = || match self.compiling.remove(&kernel) {
            Some(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).into(),
            None => Pipeline::new(&self.device, kernel, self.has_loop_limit).into(),
        };
        self.ready.entry(kernel).or_insert_with(finish).clone()
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.ready.len() + self.compiling.len()
    }
}

/// A thread that is still in the driver when the program ends would crash it.
impl Drop for Pipelines {
    fn drop(&mut self) {
        self.compiling.drain().for_each(|(_, thread)| drop(thread.join()));
    }
}

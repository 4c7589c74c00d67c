//! Compiling kernels, several at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::JoinHandle;

use super::bindings::BindingLayout;
use super::compiler::Compiler;
use crate::render::shader::Kernel;

pub(super) struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: BindingLayout,
}

impl Pipeline {
    fn new(compiler: &Compiler, kernel: Kernel) -> Self {
        let device = &compiler.device;
        let (module, bindings) = compiler.compile(kernel, wgpu::ShaderStages::COMPUTE);
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(kernel.name()),
            layout: Some(&bindings.pipeline_layout(device)),
            module: &module,
            entry_point: None,
            // Workgroup memory holds only stacks, which are written before they are read.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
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
    pub fn new(pipelines: &Pipelines, kernel: Kernel, format: wgpu::TextureFormat) -> Self {
        let device = &pipelines.compiler.device;
        let (module, bindings) = pipelines.compiler.compile(kernel, wgpu::ShaderStages::FRAGMENT);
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

/// The kernels that are compiled, and those on their way.
pub(crate) struct Pipelines {
    pub(super) compiler: Compiler,
    ready: HashMap<Kernel, Arc<Pipeline>>,
    compiling: HashMap<Kernel, JoinHandle<Pipeline>>,
}

impl Pipelines {
    pub(super) fn new(compiler: Compiler) -> Self {
        Self { compiler, ready: HashMap::new(), compiling: HashMap::new() }
    }

    /// Starts compiling a kernel in a thread of its own. Even from a driver's cache, one takes a tenth of a second.
    pub fn prepare(&mut self, kernel: Kernel) {
        if self.is_ready(kernel) || self.compiling.contains_key(&kernel) {
            return;
        }
        let compiler = self.compiler.clone();
        // Shader compilers recurse deeply.
        let builder = std::thread::Builder::new().stack_size(16 << 20);
        // Without a thread, `get` compiles it.
        if let Ok(thread) = builder.spawn(move || Pipeline::new(&compiler, kernel)) {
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
            None => Pipeline::new(&self.compiler, kernel).into(),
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

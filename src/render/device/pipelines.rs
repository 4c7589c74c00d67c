//! Compiling kernels, several at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::bindings::BindingLayout;
use super::compile_watch::CompileWatch;
use super::compiler::{Compiled, Compiler};
use crate::render::shader::{Kernel, Target};
use crate::scene::ShaderCode;

pub(super) struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: BindingLayout,
    has_shaders: bool,
}

impl Pipeline {
    fn new(compiler: &Compiler, kernel: Kernel) -> Self {
        let device = &compiler.device;
        let Compiled { module, bindings, has_shaders } = compiler.compile(kernel, wgpu::ShaderStages::COMPUTE);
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
        Self { pipeline, bindings, has_shaders }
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
        let Compiled { module, bindings, .. } = pipelines.compiler.compile(kernel, wgpu::ShaderStages::FRAGMENT);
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
    pub watch: CompileWatch,
    /// Whether the device must be left alone while a kernel compiles.
    is_serial: bool,
    ready: HashMap<Kernel, Arc<Pipeline>>,
    compiling: HashMap<Kernel, JoinHandle<Pipeline>>,
}

impl Pipelines {
    pub(super) fn new(compiler: Compiler, is_serial: bool) -> Self {
        Self { compiler, watch: CompileWatch::default(), is_serial, ready: HashMap::new(), compiling: HashMap::new() }
    }

    pub(super) fn set_target(&mut self, target: Target) {
        self.forget();
        self.compiler.target = target;
    }

    /// Sets the users' shaders of every kernel that runs them. The kernels that were made with others are dropped.
    pub fn set_shaders(&mut self, shaders: impl Iterator<Item = Arc<ShaderCode>>) {
        let Some(changed) = self.compiler.shaders.changed_to(shaders) else { return };
        self.compiler.shaders = Arc::new(changed);
        let finished = self.compiling.drain().filter_map(|(kernel, thread)| Some((kernel, thread.join().ok()?)));
        self.ready.extend(finished.map(|(kernel, pipeline)| (kernel, Arc::new(pipeline))));
        self.ready.retain(|_, pipeline| !pipeline.has_shaders);
    }

    fn forget(&mut self) {
        self.ready.clear();
        self.compiling.drain().for_each(|(_, thread)| drop(thread.join()));
    }

    /// Starts compiling a kernel ahead of its use. Even from a driver's cache, one takes a tenth of a second.
    pub fn prepare(&mut self, kernel: Kernel) {
        if !self.is_serial {
            self.start(kernel);
        }
    }

    /// Compiles a kernel in a thread of its own.
    fn start(&mut self, kernel: Kernel) {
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
        if let Some(pipeline) = self.ready.get(&kernel) {
            return pipeline.clone();
        }
        self.watch.begin();
        self.start(kernel);
        let pipeline = Arc::new(match self.compiling.remove(&kernel) {
            Some(thread) => {
                self.watch.tell_unless(|patience| ends_within(&thread, patience));
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }
            None => Pipeline::new(&self.compiler, kernel),
        });
        // lavapipe holds up the next submission until the last has run, and there is no telling from inside that.
        let Compiler { device, failure, .. } = &self.compiler;
        self.watch.tell_unless(|patience| {
            failure.poll(device, wgpu::PollType::Wait { submission_index: None, timeout: Some(patience) }).is_ok()
        });
        self.ready.insert(kernel, pipeline.clone());
        pipeline
    }

    #[cfg(test)]
    pub fn compiled(&self) -> Vec<wgpu::ComputePipeline> {
        self.ready.values().map(|ready| ready.pipeline.clone()).collect()
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.ready.len() + self.compiling.len()
    }
}

fn ends_within<T>(thread: &JoinHandle<T>, patience: Duration) -> bool {
    let start = Instant::now();
    while !thread.is_finished() && start.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(1));
    }
    thread.is_finished()
}

/// A thread that is still in the driver when the program ends would crash it.
impl Drop for Pipelines {
    fn drop(&mut self) {
        self.forget();
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::render::device::Gpu;

    #[test]
    fn on_gl_no_kernel_compiles_while_the_device_is_in_use() {
        let mut gpu = Gpu::new(Some("gl")).expect("scripts/test installs Mesa's EGL");
        gpu.pipelines.prepare(Kernel::Paint);
        gpu.pipelines.get(Kernel::Resample);
        assert!(gpu.pipelines.compiling.is_empty() && gpu.pipelines.is_ready(Kernel::Resample));
        gpu.check().unwrap();
    }
}

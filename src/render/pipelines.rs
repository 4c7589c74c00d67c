//! Compiling kernels, several at once.

use std::collections::HashMap;
use std::thread::JoinHandle;

use super::kernel::Kernel;

pub(super) struct Pipelines {
    device: wgpu::Device,
    has_loop_limit: bool,
    ready: HashMap<Kernel, wgpu::ComputePipeline>,
    compiling: HashMap<Kernel, JoinHandle<wgpu::ComputePipeline>>,
}

impl Pipelines {
    pub fn new(device: wgpu::Device, has_loop_limit: bool) -> Self {
        Self { device, has_loop_limit, ready: HashMap::new(), compiling: HashMap::new() }
    }

    /// Starts on kernels that will be needed, each in a thread of its own. Even from a driver's cache, one takes a tenth of a second.
    pub fn prepare(&mut self, kernels: impl IntoIterator<Item = Kernel>) {
        for kernel in kernels.into_iter().filter(|kernel| !self.ready.contains_key(kernel)) {
            let (device, has_loop_limit) = (self.device.clone(), self.has_loop_limit);
            // Shader compilers recurse deeply.
            let spawn = || {
                std::thread::Builder::new().stack_size(16 << 20).spawn(move || compile(&device, kernel, has_loop_limit))
            };
            if !self.compiling.contains_key(&kernel) {
                self.compiling.extend(spawn().ok().map(|thread| (kernel, thread)));
            }
        }
    }

    pub fn is_ready(&self, kernel: Kernel) -> bool {
        self.ready.contains_key(&kernel)
    }

    /// Waits for a kernel, or compiles it now.
    pub fn get(&mut self, kernel: Kernel) -> wgpu::ComputePipeline {
        let finish = || match self.compiling.remove(&kernel) {
            Some(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            None => compile(&self.device, kernel, self.has_loop_limit),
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

pub(super) fn module(device: &wgpu::Device, kernel: Kernel, has_loop_limit: bool) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(kernel.source(has_loop_limit).into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(kernel.stage()), source })
}

fn compile(device: &wgpu::Device, kernel: Kernel, has_loop_limit: bool) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(kernel.stage()),
        layout: None,
        module: &module(device, kernel, has_loop_limit),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

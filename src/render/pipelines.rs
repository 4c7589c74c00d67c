//! Compiling kernels, several at once.

use std::collections::HashMap;
use std::thread::JoinHandle;

use super::kernel::Kernel;

pub(super) struct Pipelines {
    device: wgpu::Device,
    ready: HashMap<Kernel, wgpu::ComputePipeline>,
    compiling: HashMap<Kernel, JoinHandle<wgpu::ComputePipeline>>,
}

impl Pipelines {
    pub fn new(device: wgpu::Device) -> Self {
        Self { device, ready: HashMap::new(), compiling: HashMap::new() }
    }

    /// Starts on kernels that will be needed, each in a thread of its own. Even from a driver's cache, one takes a tenth of a second.
    pub fn prepare(&mut self, kernels: impl IntoIterator<Item = Kernel>) {
        for kernel in kernels.into_iter().filter(|kernel| !self.ready.contains_key(kernel)) {
            let device = self.device.clone();
            // Shader compilers recurse deeply.
            let spawn = || std::thread::Builder::new().stack_size(16 << 20).spawn(move || compile(&device, kernel));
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
            None => compile(&self.device, kernel),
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

pub(super) fn module(device: &wgpu::Device, kernel: Kernel) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl(kernel.source().into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(kernel.stage()), source })
}

fn compile(device: &wgpu::Device, kernel: Kernel) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(kernel.stage()),
        layout: None,
        module: &module(device, kernel),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}

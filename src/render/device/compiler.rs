//! From a kernel to a shader module.

use std::borrow::Cow;
use std::sync::Arc;

use super::bindings::BindingLayout;
use super::failure::Failure;
use crate::render::shader::{Kernel, LinkedShaders, Target, prune};

/// Clones are cheap, and may go to other threads.
#[derive(Clone)]
pub(super) struct Compiler {
    pub device: wgpu::Device,
    pub target: Target,
    pub failure: Arc<Failure>,
    pub shaders: Arc<LinkedShaders>,
}

pub(super) struct Compiled {
    pub module: wgpu::ShaderModule,
    pub bindings: BindingLayout,
    /// Whether users' shaders are in it.
    pub has_shaders: bool,
}

impl Compiler {
    pub fn compile(&self, kernel: Kernel, stage: wgpu::ShaderStages) -> Compiled {
        let mut source = kernel.source(self.target);
        self.shaders.add_to(&mut source);
        Compiled {
            module: self.module(kernel.name(), &source.text),
            bindings: BindingLayout::new(&self.device, kernel.name(), &source.bindings, stage),
            has_shaders: source.slot.is_some(),
        }
    }

    /// An error in the WGSL becomes the device's failure. It quotes the line, which names the file that it came from.
    pub fn module(&self, name: &str, text: &str) -> wgpu::ShaderModule {
        let pruned = naga::front::wgsl::parse_str(text).ok().map(prune);
        if let Some((module, None)) =
            pruned.map(|pruned| self.create(name, wgpu::ShaderSource::Naga(Cow::Owned(pruned))))
        {
            return module;
        }
        // Only from the text can wgpu tell where the fault is.
        let (module, error) = self.create(name, wgpu::ShaderSource::Wgsl(text.into()));
        if let Some(error) = error {
            // wgpu's own error leaves out the compiler's messages.
            let messages = pollster::block_on(module.get_compilation_info()).messages;
            let details: Vec<_> = messages.into_iter().map(|message| message.message).collect();
            self.failure.note(format!("{error}{}", details.join("\n")));
        }
        module
    }

    fn create(&self, name: &str, source: wgpu::ShaderSource<'_>) -> (wgpu::ShaderModule, Option<wgpu::Error>) {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source });
        (module, pollster::block_on(scope.pop()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::device::Gpu;

    #[test]
    fn an_error_in_wgsl_is_reported_with_its_file_and_line() {
        // One that the parser finds, and one that only validation does.
        for (right, wrong) in [("atlas[byte", "atlus[byte"), ("cell_rgb(cell.bg)", "cell_rgb(coverage)")] {
            let gpu = Gpu::new(None).unwrap();
            gpu.pipelines.compiler.module("paint", &Kernel::Paint.source(gpu.target()).text.replace(right, wrong));
            let message = gpu.check().unwrap_err().to_string();
            assert!(message.contains(wrong) && message.contains("// shaders/cells/atlas.wgsl:"), "{message}");
        }
    }
}

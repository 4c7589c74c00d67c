//! Binding resources by the names that a shader gives them.

use super::texture::Texture;
use crate::render::shader::{Binding, BindingKind};

/// A buffer or a texture, and the name of its variable in WGSL.
pub(crate) type Resource<'a> = (&'static str, &'a dyn Bindable);

pub(crate) trait Bindable {
    fn binding(&self) -> wgpu::BindingResource<'_>;
}

impl Bindable for wgpu::Buffer {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Bindable for Texture {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }
}

/// The bindings that a kernel declares. All of them must be given, whether or not this variant reads them.
pub(super) struct BindingLayout {
    kernel: &'static str,
    names: Vec<&'static str>,
    layout: wgpu::BindGroupLayout,
}

impl BindingLayout {
    pub fn new(
        device: &wgpu::Device,
        kernel: &'static str,
        bindings: &[Binding],
        visibility: wgpu::ShaderStages,
    ) -> Self {
        let entries: Vec<_> = (0..)
            .zip(bindings)
            .map(|(binding, declared)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty: binding_type(declared.kind),
                count: None,
            })
            .collect();
        let layout = device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(kernel), entries: &entries });
        Self { kernel, names: bindings.iter().map(|binding| binding.name).collect(), layout }
    }

    pub fn pipeline_layout(&self, device: &wgpu::Device) -> wgpu::PipelineLayout {
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(self.kernel),
            bind_group_layouts: &[Some(&self.layout)],
            immediate_size: 0,
        })
    }

    pub fn declares(&self, name: &str) -> bool {
        self.names.contains(&name)
    }

    /// # Panics
    ///
    /// Unless `resources` has each declared name once, and no other.
    pub fn bind(&self, device: &wgpu::Device, resources: &[Resource<'_>]) -> wgpu::BindGroup {
        let numbers = binding_numbers(&self.names, resources.iter().map(|(name, _)| *name))
            .unwrap_or_else(|error| panic!("the kernel `{}` {error}", self.kernel));
        let entries: Vec<_> = numbers
            .into_iter()
            .zip(resources)
            .map(|(binding, (_, resource))| wgpu::BindGroupEntry { binding, resource: resource.binding() })
            .collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries })
    }
}

fn binding_type(kind: BindingKind) -> wgpu::BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    match kind {
        BindingKind::Buffer(ty) => wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        BindingKind::StorageTexture(format, access) => {
            wgpu::BindingType::StorageTexture { access, format, view_dimension }
        }
        BindingKind::Texture(sample_type) => {
            wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
        }
    }
}

/// The binding number of each of the `given` names.
fn binding_numbers<'a>(declared: &[&str], given: impl Iterator<Item = &'a str>) -> Result<Vec<u32>, String> {
    let mut numbers = Vec::with_capacity(declared.len());
    for name in given {
        let Some(number) = declared.iter().position(|known| *known == name) else {
            return Err(format!("has no binding `{name}`; it has {}", declared.join(", ")));
        };
        if numbers.contains(&(number as u32)) {
            return Err(format!("was given `{name}` twice"));
        }
        numbers.push(number as u32);
    }
    match (0..).zip(declared).find(|(number, _)| !numbers.contains(number)) {
        Some((_, missing)) => Err(format!("was not given `{missing}`")),
        None => Ok(numbers),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(given: &[&str]) -> Result<Vec<u32>, String> {
        binding_numbers(&["view", "picture"], given.iter().copied())
    }

    #[test]
    fn resources_may_come_in_any_order() {
        assert_eq!(numbers(&["picture", "view"]).unwrap(), [1, 0]);
    }

    #[test]
    fn a_missing_unknown_or_repeated_name_is_an_error() {
        assert_eq!(numbers(&["view"]).unwrap_err(), "was not given `picture`");
        assert_eq!(numbers(&["view", "image"]).unwrap_err(), "has no binding `image`; it has view, picture");
        assert_eq!(numbers(&["view", "view"]).unwrap_err(), "was given `view` twice");
    }
}

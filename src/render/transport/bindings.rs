//! The uniforms that every kernel that scatters rays has.

use crate::render::device::{Commands, Gpu, Resource};
use crate::render::shader::records::{self, ListedShape, MOST_LISTED};
use crate::render::store::SceneBuffer;
use crate::render::trace::TransportScene;

pub(super) struct SceneBindings {
    pub view: wgpu::Buffer,
    pub tile: wgpu::Buffer,
    transport: wgpu::Buffer,
    listed_shapes: wgpu::Buffer,
}

impl SceneBindings {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            view: gpu.uniform::<records::View>("view"),
            tile: gpu.uniform::<records::TileParams>("tile"),
            transport: gpu.uniform::<records::TransportScene>("transport"),
            listed_shapes: gpu.uniform::<[ListedShape; MOST_LISTED]>("listed shapes"),
        }
    }

    pub fn write(&self, commands: &mut Commands<'_>, scene: &TransportScene) {
        commands.write(&self.transport, &[scene.params]);
        if !scene.listed.is_empty() {
            commands.write(&self.listed_shapes, &scene.listed);
        }
    }

    /// These, and a kernel's `own`.
    pub fn with<'a>(&'a self, scene_buffer: &'a SceneBuffer, own: &[Resource<'a>]) -> Vec<Resource<'a>> {
        let shared: [Resource<'a>; 5] = [
            ("view", &self.view),
            ("tile", &self.tile),
            ("transport", &self.transport),
            ("listed_shapes", &self.listed_shapes),
            ("scene_buffer", &scene_buffer.texels),
        ];
        [&shared, own].concat()
    }
}

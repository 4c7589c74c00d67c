//! Plain data for what a frame shows.
//!
//! Pictures, materials, meshes and groups are shared values: cloning one is cheap, a renderer
//! uploads it the first time it is seen, and frees it when the last clone is dropped.

mod bounds;
mod camera;
mod color;
mod environment;
mod light;
mod material;
mod mesh;
mod object;
mod picture;
mod texture;

pub use bounds::Bounds;
pub use camera::{Camera, Show, View};
pub use color::Color;
pub use environment::{Environment, Sky};
pub use light::Light;
pub use material::Material;
pub use mesh::{Mesh, MeshBuilder, Vertex};
pub use object::{Group, Object, Shape};
pub use picture::Picture;
pub use texture::{Filter, Texture, Wrap};

pub(crate) use color::{linear_from_srgb, srgb_from_linear};
pub(crate) use light::Source;
pub(crate) use material::MaterialData;
pub(crate) use mesh::MeshData;
pub(crate) use object::GroupData;
pub(crate) use picture::PictureData;

/// Everything in one frame. Clear it and add to it again for the next.
///
/// The world is right-handed, and Y is up.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The sky, the ambient light, the fog and the exposure.
    pub environment: Environment,
    pub(crate) objects: Vec<Object>,
    pub(crate) groups: Vec<Group>,
    pub(crate) lights: Vec<Light>,
}

impl Scene {
    /// An empty scene under the default sky.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes the objects, groups and lights. The environment stays.
    pub fn clear(&mut self) {
        self.objects.clear();
        self.groups.clear();
        self.lights.clear();
    }

    /// Adds a thing that may be elsewhere in the next frame.
    pub fn add(&mut self, object: Object) {
        self.objects.push(object);
    }

    /// Adds things that stand still. However many they are, they cost as much as one object.
    pub fn add_group(&mut self, group: &Group) {
        self.groups.push(group.clone());
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) {
        self.lights.push(light);
    }
}

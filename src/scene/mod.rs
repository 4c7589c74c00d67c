//! Plain data for what a frame shows. Fill a [`Scene`], and a [`Renderer`](crate::Renderer) draws it from a [`View`].
//!
//! | For | See |
//! |---|---|
//! | Geometry | [`Object`], [`Shape`], [`Mesh`]; a [`Group`] for what stands still; a [`Liquid`] to fill one with |
//! | Surfaces | [`Material`], [`MaterialMap`], [`Texture`], [`Picture`], [`Color`]; a [`Shader`] for one that WGSL makes; a [`Vista`] for a mirror, a portal or a screen |
//! | Light and sky | [`Light`], [`Environment`], [`Lighting`], [`Lightmap`]; an [`HdrPicture`] for a panorama |
//! | Pixel art | [`Stencil`], [`Palette`], [`Sprite`]; a [`Billboard`] to stand it in the world |
//! | Effects | [`Flame`], [`Smoke`], [`Storm`] |
//! | Cloth | [`Cloth`], [`Pin`], [`Wind`] |
//! | Fluid | [`Fluid`], [`FluidSource`], [`FluidDrain`] |
//! | Animated models | [`Node`], [`Track`], [`MorphDelta`], which a [`RigBuilder`](crate::level::RigBuilder) puts together |
//!
//! Pictures, materials, meshes, groups, stencils and palettes are shared values: cloning one is cheap, a renderer
//! uploads it the first time it is seen, and frees it when the last clone is dropped.

mod animation;
mod art;
mod bounds;
mod camera;
mod color;
mod deformed;
mod effects;
mod environment;
mod hdr_picture;
mod inspection;
mod light;
mod lighting;
mod lightmap;
mod liquid;
mod material;
mod mesh;
mod object;
mod picture;
pub(crate) mod random;
mod shader;
mod simulation;
mod texture;
mod transform;
mod vertex;
mod vista;

use std::sync::Arc;

pub use animation::{MorphDelta, Node, RigError, Track};
pub use art::{Billboard, Flame, Font, Palette, Pose, Sprite, State, Stencil, StencilError};
pub use bounds::Bounds;
pub(crate) use camera::Drawing;
pub use camera::{Camera, Fade, Show, View};
pub use color::Color;
pub use effects::{Smoke, Storm};
pub use environment::{Environment, Sky};
pub use hdr_picture::HdrPicture;
pub use light::Light;
pub use lighting::Lighting;
pub use lightmap::Lightmap;
pub use liquid::Liquid;
pub use material::{Material, MaterialMap};
pub use mesh::{Mesh, MeshBuilder};
pub use object::{Group, Object, Shape};
pub use picture::Picture;
pub use shader::{Shader, ShaderKeyError, ShaderValue};
pub use simulation::{
    Cloth, ClothBuilder, ClothError, Fluid, FluidBuilder, FluidDrain, FluidError, FluidSource, Pin, Wind,
};
pub use texture::{Filter, Texture, Wrap};
pub use vertex::Vertex;
pub use vista::Vista;

pub(crate) use animation::{
    Binding, Clip, Deformation, Influence, Interpolation, Playback, Property, Rig, Rigging, SkeletonPose,
};
pub(crate) use art::{Art, Facing, Ink, Paint, PaletteData, Part, PoseData, StencilData};
pub(crate) use color::{linear_from_srgb, srgb_from_linear};
pub(crate) use deformed::Deformed;
pub(crate) use environment::SoftBoxes;
pub(crate) use hdr_picture::HdrPictureData;
#[cfg(feature = "cli")]
pub(crate) use inspection::{GroundGrid, Section};
pub(crate) use inspection::{Inspection, Stroke, Tint};
pub(crate) use light::{Cone, Source};
pub(crate) use lightmap::{Lattice, LightmapData, Texels};
pub(crate) use liquid::{Haze, Plane, Volume, WATER_COLOR, water};
pub(crate) use material::{MaterialData, Pbr};
pub(crate) use mesh::Lines;
pub(crate) use mesh::{MeshData, Triangle};
pub(crate) use object::{FaceLayout, GroupData};
pub(crate) use picture::PictureData;
pub(crate) use shader::ShaderCode;
#[cfg(feature = "collision")]
pub(crate) use simulation::HeldPin;
pub(crate) use simulation::{
    ClothData, Collider, ColliderShape, Description, FluidData, Run, Simulation, SimulationKey, SimulationStep,
    points_along,
};
pub(crate) use transform::thickened;
pub(crate) use vertex::Vertices;

/// Everything in one frame. Clear it and add to it again for the next.
///
/// The world is right-handed, and Y is up.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The sky, the ambient light, the fog and the exposure.
    pub environment: Environment,
    /// If there is one, the scene is flat: its sprites are drawn on this colour, and nothing is traced.
    pub background: Option<Color>,
    /// If there is one, it is shown in place of the world, under the sprites. Where it is clear, so are the cells.
    pub picture: Option<Picture>,
    /// The moment that is shown, in seconds. Poses, flames and blinking states go by it.
    pub time: f64,
    pub(crate) sprites: Vec<Sprite>,
    /// Sprites in the screen's own pixels, from back to front. The view does not scroll, zoom or fade them.
    pub(crate) interface: Vec<Sprite>,
    pub(crate) strokes: Vec<Stroke>,
    pub(crate) billboards: Vec<Billboard>,
    pub(crate) objects: Vec<Object>,
    pub(crate) groups: Vec<Group>,
    pub(crate) lights: Vec<Light>,
    /// The last few of each cloth and fluid, in order.
    pub(crate) steps: Vec<Arc<SimulationStep>>,
}

impl Scene {
    /// An empty scene under the default sky.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty scene for flat sprites alone.
    pub fn flat(background: Color) -> Self {
        Self { background: Some(background), ..Self::default() }
    }

    /// A picture alone, such as a frame of a video.
    ///
    /// ```
    /// use glyphray::{GridFormat, Picture, Renderer, Scene, View};
    ///
    /// let frame = Picture::from_fn(320, 200, |x, y| [x as u8, y as u8, 128, 255]);
    /// let grid = Renderer::new()?.render(&Scene::of_picture(frame), &View::flat(), GridFormat::new(64, 20))?;
    /// # Ok::<(), glyphray::RenderError>(())
    /// ```
    pub fn of_picture(picture: Picture) -> Self {
        Self { picture: Some(picture), ..Self::default() }
    }

    pub(crate) fn is_traced(&self) -> bool {
        self.background.is_none() && self.picture.is_none()
    }

    /// With those that billboards carry.
    pub(crate) fn all_lights(&self) -> impl Iterator<Item = Light> {
        self.lights.iter().copied().chain(self.billboards.iter().filter_map(|billboard| billboard.light_at(self.time)))
    }

    /// The same, with no flicker.
    pub(crate) fn steady_lights(&self) -> impl Iterator<Item = Light> {
        self.lights.iter().copied().chain(self.billboards.iter().filter_map(Billboard::steady_light))
    }

    /// The objects that are filled with a liquid.
    pub(crate) fn liquids(&self) -> impl Iterator<Item = &Object> {
        let grouped = self.groups.iter().flat_map(|group| group.0.liquids.iter().map(|&index| &group.0.objects[index]));
        grouped.chain(self.objects.iter().filter(|object| object.is_liquid()))
    }

    /// The groups that lightmaps cover.
    pub(crate) fn scenery(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| group.0.is_scenery)
    }

    /// Removes all that was added. The environment, the background, the picture and the time stay.
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.interface.clear();
        self.strokes.clear();
        self.billboards.clear();
        self.objects.clear();
        self.groups.clear();
        self.lights.clear();
        self.steps.clear();
    }

    /// Adds a thing that may be elsewhere in the next frame.
    pub fn add(&mut self, object: Object) {
        self.objects.push(object);
    }

    /// Adds things that stand still. However many they are, they cost as much as one object.
    pub fn add_group(&mut self, group: &Group) {
        self.objects.extend(group.0.apart.iter().cloned());
        self.groups.push(group.clone());
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) {
        self.lights.push(light);
    }

    /// Adds flat art, over the background or over the traced picture.
    pub fn add_sprite(&mut self, sprite: Sprite) {
        self.sprites.push(sprite);
    }

    /// The flat sprites, from back to front.
    pub fn sprites(&self) -> impl DoubleEndedIterator<Item = &Sprite> + ExactSizeIterator {
        let mut sprites: Vec<_> = self.sprites.iter().collect();
        sprites.sort_by_key(|sprite| sprite.layer);
        sprites.into_iter()
    }

    /// Adds art that stands in the traced world.
    pub fn add_billboard(&mut self, billboard: Billboard) {
        self.billboards.push(billboard);
    }
}

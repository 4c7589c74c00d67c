mod pbr;

use std::sync::Arc;

pub use self::pbr::MaterialMap;
pub(crate) use self::pbr::Pbr;
use super::{Color, Shader, Texture};

/// How a surface looks. Clones are cheap, and share one copy on the GPU.
///
/// ```
/// use glyphray::{Color, Material};
///
/// let lacquer = Material::new(Color::hex(0xb02020)).with_highlight(0.3, 0.25);
/// ```
///
/// # Physically based materials
///
/// [`Self::with_metallic`], and each method after it up to [`Self::with_map`], makes a material physically based, as
/// glTF's are. It then mirrors the environment, and has no use for a highlight. Shares go from 0 to 1, and are clamped.
///
/// ```
/// use glyphray::{Color, Material};
///
/// let gold = Material::new(Color::hex(0xffd27a)).with_metallic(1.0).with_roughness(0.2);
/// let glass = Material::new(Color::WHITE).with_transmission(1.0).with_roughness(0.0);
/// let wine = glass.with_ior(1.34).with_attenuation(Color::hex(0x901030), 0.05);
/// ```
#[derive(Clone, Debug)]
pub struct Material(pub(crate) Arc<MaterialData>);

#[derive(Clone, Debug)]
pub(crate) struct MaterialData {
    pub color: Color,
    pub texture: Option<Texture>,
    pub tile_size: Option<f32>,
    pub emission: Color,
    pub emission_texture: Option<Texture>,
    pub highlight: f32,
    pub roughness: f32,
    pub unlit: bool,
    pub relief: f32,
    pub shader: Option<Shader>,
    pub cutout: Option<f32>,
    /// Multiplies the alpha of the texture and of the vertices.
    pub opacity: f32,
    /// Whether what the cutout takes from a mesh is blended, rather than gone.
    pub blends: bool,
    pub pbr: Option<Pbr>,
    /// What the file that it came from calls it.
    pub name: Option<String>,
}

impl Material {
    /// Exporters mark whole models as blended. From this alpha up, a surface is lit and shadowed as a solid one.
    pub(crate) const NEARLY_OPAQUE: f32 = 0.88;

    /// A matt surface of one colour.
    pub fn new(color: Color) -> Self {
        Self(Arc::new(MaterialData {
            color,
            texture: None,
            tile_size: None,
            emission: Color::BLACK,
            emission_texture: None,
            highlight: 0.0,
            roughness: 0.5,
            unlit: false,
            relief: 0.0,
            shader: None,
            cutout: None,
            opacity: 1.0,
            blends: false,
            pbr: None,
            name: None,
        }))
    }

    /// Multiplies the colour by a texture.
    #[must_use]
    pub fn with_texture(self, texture: Texture) -> Self {
        self.with(|data| data.texture = Some(texture))
    }

    /// Repeats textures every `size` world units on built-in shapes, whatever their size.
    ///
    /// Without it, a texture covers each face once. Meshes follow their own coordinates.
    #[must_use]
    pub fn with_tile_size(self, size: f32) -> Self {
        self.with(|data| data.tile_size = Some(size))
    }

    /// Adds a specular highlight. Both numbers go from 0 to 1: a rough surface has a wide, dim one.
    #[must_use]
    pub fn with_highlight(self, strength: f32, roughness: f32) -> Self {
        self.with(|data| (data.highlight, data.roughness) = (strength, roughness))
    }

    /// Sets the roughness: 0 is polished, and 1 is matt. It starts at 0.5.
    #[must_use]
    pub fn with_roughness(self, roughness: f32) -> Self {
        self.with(|data| data.roughness = roughness)
    }

    /// Sets the share of the surface that is metal, and reflects in the material's colour. At 0 it is plastic.
    #[must_use]
    pub fn with_metallic(self, metallic: f32) -> Self {
        self.with_pbr(|pbr| pbr.metallic = metallic)
    }

    /// Sets the index of refraction, from 1 to 100, and with it how much the surface reflects. It starts at 1.5.
    #[must_use]
    pub fn with_ior(self, ior: f32) -> Self {
        self.with_pbr(|pbr| pbr.ior = ior)
    }

    /// Scales the reflection of what is not metal, and tints it where it is seen head-on.
    #[must_use]
    pub fn with_specular(self, strength: f32, color: Color) -> Self {
        self.with_pbr(|pbr| (pbr.specular, pbr.specular_color) = (strength, color))
    }

    /// Lets this share of the light through, in the material's colour. The shape is taken to be closed, and refracts.
    #[doc(alias = "glass")]
    #[must_use]
    pub fn with_transmission(self, transmission: f32) -> Self {
        self.with_pbr(|pbr| pbr.transmission = transmission)
    }

    /// Makes what transmits a thin wall, such as a pane or a bubble, which neither refracts nor absorbs.
    #[must_use]
    pub fn thin_walled(self) -> Self {
        self.with_pbr(|pbr| pbr.is_thin = true)
    }

    /// Makes the inside absorb, so that white light has this colour after this distance in the world.
    #[doc(alias = "absorption", alias = "volume")]
    #[must_use]
    pub fn with_attenuation(self, color: Color, distance: f32) -> Self {
        self.with_pbr(|pbr| (pbr.attenuation_color, pbr.attenuation_distance) = (color, distance))
    }

    /// Adds a layer of clear varnish.
    #[must_use]
    pub fn with_clearcoat(self, strength: f32, roughness: f32) -> Self {
        self.with_pbr(|pbr| (pbr.clearcoat, pbr.clearcoat_roughness) = (strength, roughness))
    }

    /// Adds the soft rim of cloth.
    #[must_use]
    pub fn with_sheen(self, color: Color, roughness: f32) -> Self {
        self.with_pbr(|pbr| (pbr.sheen, pbr.sheen_roughness) = (color, roughness))
    }

    /// Varies one property by a texture.
    #[must_use]
    pub fn with_map(self, map: MaterialMap, texture: Texture) -> Self {
        self.with_pbr(|pbr| drop(pbr.maps.insert(map, texture)))
    }

    pub(crate) fn with_pbr(self, change: impl FnOnce(&mut Pbr)) -> Self {
        self.with(|data| change(data.pbr.get_or_insert_default()))
    }

    /// Makes the surface emissive. Outside [`Lighting::Direct`](super::Lighting::Direct), it lights the scene.
    #[must_use]
    pub fn with_emission(self, emission: Color) -> Self {
        self.with(|data| data.emission = emission)
    }

    /// Multiplies the emission by a texture.
    #[must_use]
    pub fn with_emission_texture(self, texture: Texture) -> Self {
        self.with(|data| data.emission_texture = Some(texture))
    }

    /// Cuts the surface away, for view and shadow rays, where its texture's alpha is below this.
    #[must_use]
    pub fn with_cutout(self, threshold: f32) -> Self {
        self.with(|data| data.cutout = Some(threshold))
    }

    /// Has a shader make the surface, from what the rest of the material gives. That makes it physically based.
    ///
    /// If the shader names `transmission` and the material has none, the material's becomes 1.
    #[must_use]
    pub fn with_shader(self, shader: Shader) -> Self {
        let is_opaque = self.0.pbr.as_ref().is_none_or(|pbr| pbr.transmission <= 0.0);
        let material = if shader.code.sets_transmission && is_opaque { self.with_transmission(1.0) } else { self };
        material.with_pbr(|_| ()).with(|data| data.shader = Some(shader))
    }

    pub(crate) fn has_glowing_shader(&self) -> bool {
        self.0.shader.as_ref().is_some_and(|shader| shader.code.sets_emission)
    }

    pub(crate) fn named(self, name: impl Into<String>) -> Self {
        self.with(|data| data.name = Some(name.into()))
    }

    pub(crate) fn with_opacity(self, opacity: f32) -> Self {
        self.with(|data| data.opacity = opacity)
    }

    /// Blends a mesh by its alpha. From `solid_from` up it is solid instead, and so takes light and casts shadows.
    pub(crate) fn blended(self, solid_from: f32) -> Self {
        self.with_cutout(solid_from).with(|data| data.blends = true)
    }

    /// Whether all of a surface gives off just its `emission`.
    pub(crate) fn has_even_emission(&self) -> bool {
        self.0.emission_texture.is_none() && self.0.cutout.is_none() && !self.0.unlit && !self.has_glowing_shader()
    }

    /// Whether no part of it is solid.
    pub(crate) fn is_clear(&self) -> bool {
        self.0.cutout > Some(self.0.opacity)
    }

    /// Shows the colour exactly as it is, without lights or tone mapping.
    #[must_use]
    pub fn unlit(self) -> Self {
        self.with(|data| data.unlit = true)
    }

    /// Facing-ratio shading: darkens an unlit surface by up to this share as it turns from the eye, so that its shape shows.
    #[doc(alias = "facing ratio")]
    #[must_use]
    pub fn with_relief(self, relief: f32) -> Self {
        self.with(|data| data.relief = relief)
    }

    fn with(mut self, change: impl FnOnce(&mut MaterialData)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }
}

impl Default for Material {
    /// Pale clay with a soft highlight.
    fn default() -> Self {
        Self::new(Color::linear(0.72, 0.69, 0.64)).with_highlight(0.08, 0.5)
    }
}

use std::sync::Arc;

use super::{Color, Texture};

/// How a surface looks. Clones are cheap, and share one copy on the GPU.
///
/// ```
/// use glyphray::{Color, Material};
///
/// let lacquer = Material::new(Color::hex(0xb02020)).with_highlight(0.3, 0.25);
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
    pub cutout: Option<f32>,
    /// Multiplies the alpha of the texture and of the vertices.
    pub opacity: f32,
    /// Whether what the cutout takes from a mesh is blended, rather than gone.
    pub blends: bool,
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
            cutout: None,
            opacity: 1.0,
            blends: false,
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
    #[doc(alias = "specular")]
    #[must_use]
    pub fn with_highlight(self, strength: f32, roughness: f32) -> Self {
        self.with(|data| (data.highlight, data.roughness) = (strength, roughness))
    }

    /// Makes the surface emissive. It lights nothing else.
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

    pub(crate) fn with_opacity(self, opacity: f32) -> Self {
        self.with(|data| data.opacity = opacity)
    }

    /// Blends a mesh by its alpha. From `solid_from` up it is solid instead, and so takes light and casts shadows.
    pub(crate) fn blended(self, solid_from: f32) -> Self {
        self.with_cutout(solid_from).with(|data| data.blends = true)
    }

    /// Whether all of a surface gives off just its `emission`.
    pub(crate) fn has_even_emission(&self) -> bool {
        self.0.emission_texture.is_none() && self.0.cutout.is_none() && !self.0.unlit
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

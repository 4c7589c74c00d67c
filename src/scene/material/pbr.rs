//! What a physically based material has besides its colours.

use std::collections::BTreeMap;

use crate::scene::{Color, Texture};

/// What a texture varies over a [physically based](super::Material#physically-based-materials) surface.
///
/// The channels are glTF's. A map multiplies the material's own value. Those of colours are sRGB, and the rest are linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MaterialMap {
    /// The normal: red is toward the picture's right, and green toward its top.
    Normal,
    /// In red, the share of the ambient light that reaches the surface.
    Occlusion,
    /// The roughness in green, and how metallic it is in blue.
    MetallicRoughness,
    /// The transmission, in red.
    Transmission,
    /// The strength of the clearcoat, in red.
    Clearcoat,
    /// The roughness of the clearcoat, in green.
    ClearcoatRoughness,
    /// The specular strength, in alpha.
    Specular,
    /// The specular colour.
    SpecularColor,
    /// 1 less the roughness, in alpha.
    Glossiness,
    /// The colour of the sheen.
    Sheen,
    /// The roughness of the sheen, in alpha.
    SheenRoughness,
}

#[derive(Clone, Debug)]
pub(crate) struct Pbr {
    pub metallic: f32,
    pub ior: f32,
    pub specular: f32,
    pub specular_color: Color,
    pub transmission: f32,
    pub is_thin: bool,
    /// What is left of white light after `attenuation_distance`.
    pub attenuation_color: Color,
    pub attenuation_distance: f32,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub sheen: Color,
    pub sheen_roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub maps: BTreeMap<MaterialMap, Texture>,
    /// Whether it ripples as water does. The longest wave is as long as the material's tile.
    pub has_ripples: bool,
}

impl Default for Pbr {
    /// Plastic.
    fn default() -> Self {
        Self {
            metallic: 0.0,
            ior: 1.5,
            specular: 1.0,
            specular_color: Color::WHITE,
            transmission: 0.0,
            is_thin: false,
            attenuation_color: Color::WHITE,
            attenuation_distance: 1.0,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            sheen: Color::BLACK,
            sheen_roughness: 0.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            maps: BTreeMap::new(),
            has_ripples: false,
        }
    }
}

impl Pbr {
    pub const MOST_IOR: f32 = 100.0;

    /// The share of the light that a dielectric of this index reflects head-on.
    pub fn reflectance_of(ior: f32) -> f32 {
        ((ior - 1.0) / (ior + 1.0)).powi(2)
    }

    /// Whether rays go into it, and so have to meet its far side.
    pub fn is_solid(&self) -> bool {
        self.transmission > 0.0 && !self.is_thin
    }
}

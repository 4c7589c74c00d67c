//! The records of materials and textures.

use glam::{UVec2, Vec3};

use crate::render::shader::Features;
use crate::render::shader::records::{self, pack_flags};
use crate::scene::{Filter, MaterialData, Texture, Wrap};

/// A picture's mipmaps in the scene buffer.
#[derive(Clone, Copy)]
pub(super) struct StoredPicture {
    pub address: u32,
    pub size: UVec2,
}

#[derive(Clone, Copy)]
pub(super) struct StoredMaterial {
    pub address: u32,
    pub features: Features,
}

pub(super) fn texture_record(texture: &Texture, picture: StoredPicture) -> records::Texture {
    let wrap = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => records::Texture::WRAP_REPEAT,
        Wrap::Clamp => records::Texture::WRAP_CLAMP,
        Wrap::Mirror => records::Texture::WRAP_MIRROR,
    });
    let [u_axis, v_axis, offset] = texture.picture_from_surface.to_cols_array_2d().map(Into::into);
    let mode = records::Texture::pack_mode(picture.size, wrap, texture.filter == Filter::Nearest);
    records::Texture { u_axis, v_axis, offset, mips: picture.address, mode }
}

/// The textures are given by their addresses, or `NONE`.
pub(super) fn material_record(material: &MaterialData, color_texture: u32, emission_texture: u32) -> records::Material {
    // A specular lobe any sharper would fall between the rays, and sparkle.
    let factors = [material.highlight, material.roughness.max(0.2), facing_ratio(material), material.opacity];
    records::Material {
        color: material.color.0.clamp(Vec3::ZERO, Vec3::ONE),
        factors: u32::from_le_bytes(factors.map(|share| (share.min(1.0) * 255.0).round() as u8)),
        emission: material.emission.0.max(Vec3::ZERO),
        flags: pack_flags([(records::Material::UNLIT, material.unlit), (records::Material::BLENDED, material.blends)]),
        color_texture,
        emission_texture,
        tile_size: material.tile_size.unwrap_or(0.0),
        cutout: material.cutout.unwrap_or(0.0),
    }
}

pub(super) fn material_features(material: &MaterialData) -> Features {
    let mut features = Features::empty();
    features.set(Features::TEXTURES, material.texture.is_some() || material.emission_texture.is_some());
    features.set(Features::EMISSION_TEXTURES, material.emission_texture.is_some());
    features.set(Features::CUTOUTS, material.cutout.is_some());
    features.set(Features::FACING_RATIO, facing_ratio(material) > 0.0);
    features
}

/// A lit material gets its shape from the lights instead.
fn facing_ratio(material: &MaterialData) -> f32 {
    if material.unlit { material.relief } else { 0.0 }
}

//! The records of materials and textures.

use glam::{UVec2, Vec3};

use crate::render::build::Encoding;
use crate::render::shader::Features;
use crate::render::shader::records::{self, pack_flags};
use crate::scene::{Filter, MaterialData, MaterialMap, Pbr, Texture, Wrap};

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
    /// Whether rays go into it, and so have to meet its back faces.
    pub is_solid: bool,
}

pub(super) fn texture_record(texture: &Texture, picture: StoredPicture) -> records::Texture {
    let wrap = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => records::Texture::WRAP_REPEAT,
        Wrap::Clamp => records::Texture::WRAP_CLAMP,
        Wrap::Mirror => records::Texture::WRAP_MIRROR,
    });
    let [u_axis, v_axis, offset] = texture.picture_from_surface.to_cols_array_2d().map(Into::into);
    let mode = records::Texture::pack_mode(picture.size, wrap, texture.filter == Filter::Nearest)
        | pack_flags([(records::Texture::USES_SECOND_UVS, texture.uses_second_uvs)]);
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
        flags: material_flags(material),
        color_texture,
        emission_texture,
        tile_size: material.tile_size.unwrap_or(0.0),
        cutout: material.cutout.unwrap_or(0.0),
    }
}

fn material_flags(material: &MaterialData) -> u32 {
    let pbr = pbr_of(material);
    // A map may take the metal away.
    let metallic =
        |pbr: &Pbr| if pbr.maps.contains_key(&MaterialMap::MetallicRoughness) { 0.0 } else { share(pbr.metallic) };
    let transmission = pbr.map_or(0.0, |pbr| share(pbr.transmission) * (1.0 - metallic(pbr)));
    let unreflected = pbr.map_or(0.0, |pbr| 1.0 - Pbr::reflectance_of(ior_of(pbr)));
    // Each of the two faces of a volume lets by its root.
    let tint = share(material.color.0.element_sum() / 3.0).powf(if is_solid(material) { 0.5 } else { 1.0 });
    let flags = pack_flags([
        (records::Material::UNLIT, material.unlit),
        (records::Material::BLENDED, material.blends),
        (records::Material::PBR, pbr.is_some()),
        (records::Material::SOLID, is_solid(material)),
        (records::Material::SHADER, material.shader.is_some()),
        (records::Material::RIPPLES, pbr.is_some_and(|pbr| pbr.has_ripples)),
        (records::Material::GLASS, transmission >= 0.5),
    ]);
    flags | ((transmission * unreflected * tint * 255.0).round() as u32) << records::Material::TRANSMITTANCE_SHIFT
}

/// An unlit material scatters nothing.
pub(super) fn pbr_of(material: &MaterialData) -> Option<&Pbr> {
    material.pbr.as_ref().filter(|_| !material.unlit)
}

pub(super) fn is_solid(material: &MaterialData) -> bool {
    pbr_of(material).is_some_and(Pbr::is_solid)
}

/// NaN becomes `min`.
fn within(value: f32, min: f32, max: f32) -> f32 {
    if value >= min { value.min(max) } else { min }
}

fn share(value: f32) -> f32 {
    within(value, 0.0, 1.0)
}

fn ior_of(pbr: &Pbr) -> f32 {
    within(pbr.ior, 1.0, Pbr::MOST_IOR)
}

pub(super) fn pbr_record(pbr: &Pbr, roughness: f32, map_count: usize) -> records::PbrMaterial {
    let absorption = |left: f32| -within(left, 1e-6, 1.0).ln() / within(pbr.attenuation_distance, 1e-12, f32::MAX);
    records::PbrMaterial {
        specular_color: pbr.specular_color.0.map(|tint| within(tint, 0.0, 1e6)) * Pbr::reflectance_of(ior_of(pbr)),
        specular: share(pbr.specular),
        absorption: if pbr.is_solid() { pbr.attenuation_color.0.map(absorption) } else { Vec3::ZERO },
        transmission: share(pbr.transmission),
        sheen: pbr.sheen.0.map(share),
        sheen_roughness: share(pbr.sheen_roughness),
        metallic: share(pbr.metallic),
        roughness: share(roughness),
        clearcoat: share(pbr.clearcoat),
        clearcoat_roughness: share(pbr.clearcoat_roughness),
        ior: ior_of(pbr),
        normal_scale: within(pbr.normal_scale, -1e3, 1e3),
        occlusion_strength: share(pbr.occlusion_strength),
        map_count: map_count as u32,
    }
}

/// A texture of a PBR material, with a bit for each of the maps that it is.
pub(super) struct SharedMap<'a> {
    pub texture: &'a Texture,
    pub encoding: Encoding,
    pub roles: u32,
}

pub(super) fn shared_maps(pbr: &Pbr) -> Vec<SharedMap<'_>> {
    let mut shared: Vec<SharedMap<'_>> = Vec::new();
    for (&map, texture) in &pbr.maps {
        // Alpha is linear in both, so a map in alpha goes with the colour that it shares a picture with.
        let encoding = if map >= MaterialMap::Specular { Encoding::Srgb } else { Encoding::Linear };
        let role = records::PbrMap::role(map);
        match shared.iter_mut().find(|known| known.encoding == encoding && known.texture.is_same_as(texture)) {
            Some(known) => known.roles |= role,
            None => shared.push(SharedMap { texture, encoding, roles: role }),
        }
    }
    shared
}

pub(super) fn material_features(material: &MaterialData) -> Features {
    let mut features = Features::empty();
    features.set(Features::TEXTURES, material.texture.is_some() || material.emission_texture.is_some());
    features.set(Features::EMISSION_TEXTURES, material.emission_texture.is_some());
    if material.shader.is_some() {
        features |= Features::CUSTOM_SHADERS | Features::TEXTURES;
    }
    features.set(Features::CUTOUTS, material.cutout.is_some());
    features.set(Features::FACING_RATIO, facing_ratio(material) > 0.0);
    let pbr = pbr_of(material);
    let mut textures = material.emission_texture.iter().chain(pbr.into_iter().flat_map(|pbr| pbr.maps.values()));
    features.set(Features::SECOND_UVS, textures.any(|texture| texture.uses_second_uvs));
    match pbr {
        Some(pbr) => features |= pbr_features(pbr, material.blends),
        None => features.set(Features::HIGHLIGHTS, material.highlight > 0.0 && !material.unlit),
    }
    features
}

fn pbr_features(pbr: &Pbr, blends: bool) -> Features {
    let mut features = Features::PBR;
    features.set(Features::PBR_MAPS | Features::TEXTURES, !pbr.maps.is_empty());
    features.set(Features::PBR_BLENDS, blends);
    features.set(Features::TRANSMISSION, pbr.transmission > 0.0);
    features.set(Features::CLEARCOAT, pbr.clearcoat > 0.0);
    features.set(Features::LIQUIDS, pbr.has_ripples);
    features.set(Features::SHEEN, pbr.sheen.0.max_element() > 0.0);
    features
}

/// A lit material gets its shape from the lights instead.
fn facing_ratio(material: &MaterialData) -> f32 {
    if material.unlit { material.relief } else { 0.0 }
}

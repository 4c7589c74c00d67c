//! glTF's materials and textures, as far as ours can show them.

use std::collections::HashMap;

use glam::{Affine2, Vec3, Vec4};
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Image, Index};

use super::document::{Document, read_uri};
use crate::formats::files::Files;
use crate::scene::{Color, Filter, Material, Picture, Texture, Wrap};

/// Exporters mark whole models as blended. From this alpha up, a surface is lit and shadowed as a solid one.
const NEARLY_OPAQUE: f32 = 0.88;

#[derive(Clone, Default)]
pub(super) struct Look {
    pub material: Material,
    /// The `TEXCOORD` set that its textures use, if it has any.
    pub uv_set: Option<u32>,
}

/// Reads each material and picture once, when it is first used.
#[derive(Default)]
pub(super) struct Materials {
    looks: HashMap<usize, Look>,
    pictures: HashMap<usize, Option<Picture>>,
}

impl Materials {
    pub fn get(
        &mut self,
        document: &Document<'_>,
        index: Index<gltf_json::Material>,
        files: &mut Files,
    ) -> Result<Look, String> {
        if !self.looks.contains_key(&index.value()) {
            let look = self.read(document, document.get("materials", index)?, files);
            self.looks.insert(index.value(), look.map_err(|cause| format!("materials[{index}]: {cause}"))?);
        }
        Ok(self.looks[&index.value()].clone())
    }

    fn read(&mut self, document: &Document<'_>, json: &gltf_json::Material, files: &mut Files) -> Result<Look, String> {
        let extensions = json.extensions.clone().unwrap_or_default();
        let pbr = &json.pbr_metallic_roughness;
        let (color, base, roughness, metallic) = match &extensions.pbr_specular_glossiness {
            Some(old) => (old.diffuse_factor.0, &old.diffuse_texture, 1.0 - old.glossiness_factor.0, 0.0),
            // The factors only scale this texture, which we do not read: take the middle way.
            None if pbr.metallic_roughness_texture.is_some() => {
                (pbr.base_color_factor.0, &pbr.base_color_texture, pbr.roughness_factor.0 * 0.6, 0.0)
            }
            None => (pbr.base_color_factor.0, &pbr.base_color_texture, pbr.roughness_factor.0, pbr.metallic_factor.0),
        };
        let color = Vec4::from(color);
        // With no surroundings to mirror, a metal keeps its colour and gets a stronger highlight.
        let highlight = 0.04 + 0.25 * metallic * (1.0 - roughness);
        let mut material = Material::new(Color(color.truncate())).with_highlight(highlight, roughness);
        if extensions.unlit.is_some() {
            material = material.unlit();
        }

        let texture = self.texture(document, base, files)?;
        // Glass lets light through by another way than alpha. What is left of it here shows its shape.
        let transmission = extensions.transmission.map_or(0.0, |glass| glass.transmission_factor.0.clamp(0.0, 1.0));
        let opacity =
            (1.0 - 0.8 * transmission) * if json.alpha_mode == Valid(AlphaMode::Opaque) { 1.0 } else { color.w };
        material = match json.alpha_mode {
            Valid(AlphaMode::Mask) => {
                material.with_opacity(color.w).with_cutout(json.alpha_cutoff.unwrap_or_default().0)
            }
            Valid(AlphaMode::Blend) => material.with_opacity(opacity).blended(solid_from(texture.as_ref(), opacity)),
            _ if transmission > 0.0 => material.with_opacity(opacity).blended(NEARLY_OPAQUE),
            _ => material,
        };
        material = texture.into_iter().fold(material, Material::with_texture);
        let strength = extensions.emissive_strength.map_or(1.0, |strength| strength.emissive_strength.0);
        let emission = Color(Vec3::from(json.emissive_factor.0) * strength);
        let glow = if emission == Color::BLACK { &None } else { &json.emissive_texture };
        match self.texture(document, glow, files)? {
            Some(texture) => material = material.with_emission(emission).with_emission_texture(texture),
            None if glow.is_none() => material = material.with_emission(emission),
            None => {}
        }

        let uv_set = base
            .as_ref()
            .or(glow.as_ref())
            .map(|info| transform_of(info).and_then(|t| t.tex_coord).unwrap_or(info.tex_coord));
        Ok(Look { material, uv_set })
    }

    fn texture(
        &mut self,
        document: &Document<'_>,
        info: &Option<Info>,
        files: &mut Files,
    ) -> Result<Option<Texture>, String> {
        let Some(info) = info else { return Ok(None) };
        let json = document.get("textures", info.index)?;
        let webp = json.extensions.as_ref().and_then(|all| all.others.get("EXT_texture_webp")?.get("source")?.as_u64());
        let source = webp.map_or(json.source, |index| Index::new(index as u32));
        let picture = self.pictures.entry(source.value()).or_insert_with(|| {
            let warn = |files: &mut Files, cause| {
                files.warn(format_args!(
                    "{}: textures[{}]: {cause}; it is left out",
                    document.path.display(),
                    info.index
                ));
            };
            read_picture(document, source, files).map_err(|cause| warn(files, cause)).ok()
        });
        let Some(mut texture) = picture.clone().map(Texture::new) else { return Ok(None) };

        if let Some(sampler) = json.sampler {
            let sampler = document.get("samplers", sampler)?;
            let filter =
                if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { Filter::Nearest } else { Filter::Linear };
            texture = texture.with_filter(filter).with_wrap(wrap(sampler.wrap_s), wrap(sampler.wrap_t));
        }
        if let Some(transform) = transform_of(info) {
            // glTF's angle is anticlockwise as seen, where v runs downward.
            let (scale, angle, offset) = (transform.scale.0.into(), -transform.rotation.0, transform.offset.0.into());
            texture = texture.with_transform(Affine2::from_scale_angle_translation(scale, angle, offset));
        }
        Ok(Some(texture))
    }
}

/// In a picture with solid parts, such as leaves or hair, only the fringe blends.
fn solid_from(texture: Option<&Texture>, opacity: f32) -> f32 {
    let has_solid_parts = |texture: &Texture| texture.picture.pixels().iter().any(|pixel| pixel[3] > 250);
    if opacity > NEARLY_OPAQUE && texture.is_some_and(has_solid_parts) { 0.7 } else { NEARLY_OPAQUE }
}

fn transform_of(info: &Info) -> Option<&gltf_json::extensions::texture::TextureTransform> {
    info.extensions.as_ref()?.texture_transform.as_ref()
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn read_picture(document: &Document<'_>, index: Index<Image>, files: &mut Files) -> Result<Picture, String> {
    let image = document.root.get(index).ok_or("it has no PNG, JPEG or WebP source")?;
    match (&image.uri, image.buffer_view) {
        (_, Some(view)) => files.decode_picture(document.view(view)?.0),
        (Some(uri), None) => read_uri(uri, document.path, files).and_then(|bytes| files.decode_picture(&bytes)),
        (None, None) => Err(format!("images[{index}] has neither a uri nor a buffer view")),
    }
}

//! glTF's materials and textures, as far as ours can show them.

use std::collections::HashMap;

use glam::{Affine2, Vec3, Vec4};
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Image, Index};

use super::document::{Document, read_uri};
use crate::formats::files::Files;
use crate::formats::picture::{cutout_for_blending, decode};
use crate::scene::{Color, Filter, Material, Picture, Texture, Wrap};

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

        if let Some(texture) = self.texture(document, base, files)? {
            let cutout = match json.alpha_mode {
                Valid(AlphaMode::Mask) => Some(json.alpha_cutoff.unwrap_or_default().0 / color.w.max(1e-6)),
                Valid(AlphaMode::Blend) => cutout_for_blending(&texture.picture),
                _ => None,
            };
            material = cutout.into_iter().fold(material.with_texture(texture), Material::with_cutout);
        }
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
        let picture = self.pictures.entry(json.source.value()).or_insert_with(|| {
            let warn = |files: &mut Files, cause| {
                files.warn(format_args!(
                    "{}: textures[{}]: {cause}; it is left out",
                    document.path.display(),
                    info.index
                ));
            };
            read_picture(document, json.source, files).map_err(|cause| warn(files, cause)).ok()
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
    let image = document.root.get(index).ok_or("it has no PNG or JPEG source")?;
    match (&image.uri, image.buffer_view) {
        (_, Some(view)) => decode(document.view(view)?.0),
        (Some(uri), None) => decode(&read_uri(uri, document.path, files)?),
        (None, None) => Err(format!("images[{index}] has neither a uri nor a buffer view")),
    }
}

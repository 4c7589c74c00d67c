//! glTF's materials and textures, as far as ours can show them.

use std::collections::HashMap;

use glam::{Affine2, Vec3, Vec4};
use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, MagFilter, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Image, Index};

use super::document::{Document, read_uri};
use crate::formats::io::files::Files;
use crate::scene::{Color, Filter, Material, Picture, Texture, Wrap};

#[derive(Clone, Default)]
pub(super) struct Surface {
    pub material: Material,
    /// The `TEXCOORD` set that its textures use, if it has any.
    pub uv_set: Option<u32>,
    pub is_single_sided: bool,
}

#[derive(Clone)]
struct Decoded {
    picture: Picture,
    has_solid_parts: bool,
}

/// Reads each material and picture once, when it is first used.
#[derive(Default)]
pub(super) struct Materials {
    surfaces: HashMap<usize, Surface>,
    images: HashMap<String, Result<Decoded, String>>,
}

impl Materials {
    /// One that is not there is plain.
    pub fn get(&mut self, document: &Document<'_>, index: Index<gltf_json::Material>, files: &mut Files) -> Surface {
        if !self.surfaces.contains_key(&index.value()) {
            let surface = document.get("materials", index).map(|json| self.read(document, json, files));
            let surface = surface.map_err(|cause| document.leave_out(files, "a primitive's material", cause));
            self.surfaces.insert(index.value(), surface.unwrap_or_default());
        }
        self.surfaces[&index.value()].clone()
    }

    fn read(&mut self, document: &Document<'_>, json: &gltf_json::Material, files: &mut Files) -> Surface {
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

        let (texture, has_solid_parts) = self.texture(document, base, files).unzip();
        // Glass lets light through by another way than alpha. What is left of it here shows its shape.
        let transmission = extensions.transmission.map_or(0.0, |glass| glass.transmission_factor.0.clamp(0.0, 1.0));
        let opacity =
            (1.0 - 0.8 * transmission) * if json.alpha_mode == Valid(AlphaMode::Opaque) { 1.0 } else { color.w };
        material = match json.alpha_mode {
            Valid(AlphaMode::Mask) => {
                material.with_opacity(color.w).with_cutout(json.alpha_cutoff.unwrap_or_default().0)
            }
            Valid(AlphaMode::Blend) => {
                material.with_opacity(opacity).blended(solid_from(has_solid_parts == Some(true), opacity))
            }
            _ if transmission > 0.0 => material.with_opacity(opacity).blended(Material::NEARLY_OPAQUE),
            _ => material,
        };
        if let Some(texture) = texture {
            material = material.with_texture(texture);
        }
        let strength = extensions.emissive_strength.map_or(1.0, |strength| strength.emissive_strength.0);
        let emission = Color(Vec3::from(json.emissive_factor.0) * strength);
        let glow = if emission == Color::BLACK { &None } else { &json.emissive_texture };
        match self.texture(document, glow, files) {
            Some((texture, _)) => material = material.with_emission(emission).with_emission_texture(texture),
            None if glow.is_none() => material = material.with_emission(emission),
            None => {}
        }

        let uv_set = base
            .as_ref()
            .or(glow.as_ref())
            .map(|info| transform_of(info).and_then(|t| t.tex_coord).unwrap_or(info.tex_coord));
        Surface { material, uv_set, is_single_sided: !json.double_sided }
    }

    fn image(&mut self, document: &Document<'_>, index: Index<Image>, files: &mut Files) -> Result<Decoded, String> {
        let image = document.root.get(index).ok_or("it has no PNG, JPEG or WebP source")?;
        let decode = || {
            let picture = read_picture(document, index, image, files)?;
            Ok(Decoded { has_solid_parts: picture.pixels().iter().any(|pixel| pixel[3] > 250), picture })
        };
        // Several images may name the same bytes. A data URI is too long for a key, and is paid for each time.
        let name = match (image.buffer_view, &image.uri) {
            (Some(view), _) => format!("view {view}"),
            (None, Some(uri)) if !uri.starts_with("data:") => format!("file {uri}"),
            _ => format!("image {index}"),
        };
        self.images.entry(name).or_insert_with(decode).clone()
    }

    /// With whether its picture has solid parts. One that is at fault is left out.
    fn texture(&mut self, document: &Document<'_>, info: &Option<Info>, files: &mut Files) -> Option<(Texture, bool)> {
        let info = info.as_ref()?;
        let part = format!("textures[{}]", info.index);
        let json =
            document.get("textures", info.index).map_err(|cause| document.leave_out(files, &part, cause)).ok()?;
        let webp = json.extensions.as_ref().and_then(|all| all.others.get("EXT_texture_webp")?.get("source")?.as_u64());
        let image = self.image(document, webp.map_or(json.source, |index| Index::new(index as u32)), files);
        let Decoded { picture, has_solid_parts } =
            image.map_err(|cause| document.leave_out(files, &part, cause)).ok()?;
        let mut texture = Texture::new(picture);

        let sampler = json.sampler.map(|sampler| document.get("samplers", sampler)).transpose();
        if let Ok(Some(sampler)) =
            sampler.map_err(|cause| document.leave_out(files, format_args!("{part}.sampler"), cause))
        {
            let filter =
                if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { Filter::Nearest } else { Filter::Linear };
            texture = texture.with_filter(filter).with_wrap(wrap(sampler.wrap_s), wrap(sampler.wrap_t));
        }
        if let Some(transform) = transform_of(info) {
            // glTF's angle is anticlockwise as seen, where v runs downward.
            let (scale, angle, offset) = (transform.scale.0.into(), -transform.rotation.0, transform.offset.0.into());
            texture = texture.with_transform(Affine2::from_scale_angle_translation(scale, angle, offset));
        }
        Some((texture, has_solid_parts))
    }
}

/// In a picture with solid parts, such as leaves or hair, only the fringe blends.
fn solid_from(has_solid_parts: bool, opacity: f32) -> f32 {
    if opacity > Material::NEARLY_OPAQUE && has_solid_parts { 0.7 } else { Material::NEARLY_OPAQUE }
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

fn read_picture(
    document: &Document<'_>,
    index: Index<Image>,
    image: &Image,
    files: &mut Files,
) -> Result<Picture, String> {
    match (&image.uri, image.buffer_view) {
        (_, Some(view)) => files.decode_picture(document.view(view)?.0),
        (Some(uri), None) => read_uri(uri, document.path, files).and_then(|bytes| files.decode_picture(&bytes)),
        (None, None) => Err(format!("images[{index}] has neither a uri nor a buffer view")),
    }
}

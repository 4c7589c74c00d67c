//! FBX's materials and textures. ufbx brings each program's own kind to one set of maps.

use std::collections::HashMap;
use std::path::Path;

use glam::{Affine2, DVec3, Vec2, Vec3};
use ufbx::WrapMode;

use super::values::affine;
use crate::formats::io::files::Files;
use crate::formats::io::picture::cutout_for_blending;
use crate::scene::{Color, Material, MaterialMap, Picture, Texture, Wrap};

/// Reads each material and picture once.
pub(super) struct Materials<'a> {
    path: &'a Path,
    materials: HashMap<u32, Material>,
    /// By their index among the scene's texture files.
    pictures: HashMap<u32, Option<Picture>>,
}

/// A map's value, if it has a finite one.
fn value_of(map: &ufbx::MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let value = if map.value_components == 1 { DVec3::splat(x) } else { DVec3::new(x, y, z) }.as_vec3();
    (map.has_value && value.is_finite()).then_some(value)
}

impl<'a> Materials<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, materials: HashMap::new(), pictures: HashMap::new() }
    }

    pub fn get(&mut self, source: &ufbx::Material, files: &mut Files) -> Material {
        if !self.materials.contains_key(&source.element.typed_id) {
            let material = self.read(source, files).named(&*source.element.name);
            self.materials.insert(source.element.typed_id, material);
        }
        self.materials[&source.element.typed_id].clone()
    }

    fn read(&mut self, source: &ufbx::Material, files: &mut Files) -> Material {
        let (maps, number) = (&source.pbr, |map, usual| value_of(map).map_or(usual, |value| value.x));
        // A texture takes the place of a colour. One that is missing leaves a colour that may never have been set.
        let texture = self.texture(&maps.base_color, files);
        let color = match (&texture, &maps.base_color.texture) {
            (Some(_), _) => Vec3::ONE,
            (None, Some(_)) => {
                value_of(&maps.base_color).filter(|&color| color != Vec3::ZERO).unwrap_or(Vec3::splat(0.7))
            }
            (None, None) => value_of(&maps.base_color).unwrap_or(Vec3::splat(0.7)),
        };
        let mut material = Material::new(Color(color * number(&maps.base_factor, 1.0)))
            .with_highlight(0.04, number(&maps.roughness, 0.5).clamp(0.0, 1.0));
        if let Some(texture) = texture {
            let file_of = |map: &ufbx::MaterialMap| map.texture.as_ref().map(|texture| texture.file_index);
            let alphas = [&maps.opacity, &source.fbx.transparency_color, &source.fbx.transparency_factor];
            let has_holes = alphas.iter().any(|map| file_of(map) == file_of(&maps.base_color));
            if let Some(threshold) = has_holes.then(|| cutout_for_blending(&texture.picture)).flatten() {
                material = material.with_cutout(threshold);
            }
            material = material.with_texture(texture);
        }
        let opacity = number(&maps.opacity, 1.0);
        if opacity > 0.0 && opacity < Material::NEARLY_OPAQUE && maps.opacity.texture.is_none() {
            material = material.with_opacity(opacity).blended(Material::NEARLY_OPAQUE);
        }
        let glow = number(&maps.emission_factor, 1.0);
        material = match self.texture(&maps.emission_color, files) {
            Some(texture) => material.with_emission(Color::WHITE * glow).with_emission_texture(texture),
            None => material.with_emission(Color(value_of(&maps.emission_color).unwrap_or_default() * glow)),
        };
        if number(&maps.metalness, 0.0) > 0.0 && maps.metalness.texture.is_none() {
            material = material.with_metallic(number(&maps.metalness, 0.0));
        }
        // Some programs put a map of heights here.
        let is_blue = |texture: &Texture| texture.picture.mean_color().0.z > 2.0 * texture.picture.mean_color().0.x;
        match self.texture(&maps.normal_map, files).filter(is_blue) {
            Some(texture) => material.with_map(MaterialMap::Normal, texture),
            None => material,
        }
    }

    fn texture(&mut self, map: &ufbx::MaterialMap, files: &mut Files) -> Option<Texture> {
        let source = map.texture.as_ref()?.file_textures.first()?;
        let picture = self.pictures.entry(source.file_index).or_insert_with(|| read_picture(source, self.path, files));
        let wrap = |mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
        let texture = Texture::new(picture.clone()?).with_wrap(wrap(source.wrap_u), wrap(source.wrap_v));
        // FBX measures v from the bottom.
        let (flip, placed) = (Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y), affine(&source.texture_to_uv));
        let placed = Affine2::from_cols(placed.x_axis.truncate(), placed.y_axis.truncate(), placed.w_axis.truncate());
        Some(if source.has_uv_transform && placed.is_finite() {
            texture.with_transform(flip * placed * flip)
        } else {
            texture
        })
    }
}

/// From the file itself, or else from beside it. One that is at fault costs a warning.
fn read_picture(source: &ufbx::Texture, path: &Path, files: &mut Files) -> Option<Picture> {
    let names = [&source.relative_filename, &source.absolute_filename, &source.filename];
    let name = names.into_iter().find(|name| !name.is_empty()).map_or("", |name| name);
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let picture = if source.content.is_empty() {
        let located = files.folders.locate(path, name);
        files.read_picture(&located).map_err(|error| error.headline())
    } else {
        let picture = files.decode_picture(&source.content).map(|picture| picture.named(file_name));
        picture.map_err(|cause| format!("{}: {file_name}: {cause}", path.display()))
    };
    picture.map_err(|cause| files.warn(format_args!("{cause}; the texture is left out"))).ok()
}
